import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { dirname } from 'node:path';
import { after, before, test } from 'node:test';
import { fetchAdapter } from 'mcp-web-components/fetch';
import { OWN_SERVER, startDemo, writeConfig } from './support/demo.js';

let demo;
before(async () => {
  const file = writeConfig({
    mcpServers: {
      good: { ...OWN_SERVER, disabledTools: ['purge_*'] },
      malformed: { args: [] },
      missing: { command: './no-such-program' },
    },
  });
  demo = await startDemo(['--config', 'mcp.json'], { INIT_CWD: dirname(file) });
});
after(() => demo?.stop());

async function head(path, headers) {
  const [response] = await once(get(new URL(path, demo.url), { headers }), 'response');
  return response.resume();
}

test('only loopback names are served, and the sandbox origin has one page', async () => {
  const status = async (host, path) => (await head(path, { host })).statusCode;
  assert.equal(await status('localhost', '/'), 200);
  for (const path of ['/', '/api/mcp/servers', '/mcp', '/sandbox.html']) {
    assert.equal(await status('example.test', path), 403);
    assert.equal(await status('localhost.example.test', path), 403);
    assert.equal(await status('a.localhost', path), path === '/sandbox.html' ? 200 : 404);
  }
});

test('other origins are refused, and the sandbox page is sandboxed', async () => {
  for (const origin of ['http://example.test', 'null']) {
    assert.equal((await head('/mcp', { origin })).statusCode, 403);
    assert.equal((await head('/api/mcp/servers', { origin })).statusCode, 403);
  }
  const { headers } = await head('/assets/mcp/sandbox.html');
  assert.equal(headers['content-security-policy'], 'sandbox allow-scripts allow-forms');
  assert.equal((await head('/assets/mcp/..%2f..%2fpackage.json')).statusCode, 404);
});

test('bad entries are named, and the rest start under their policy', async () => {
  await demo.printed(/"malformed" is left out/);
  await demo.printed(/"missing" did not start.*ENOENT/);
  const adapter = fetchAdapter(`${demo.url}api/mcp`);
  const names = (await adapter.listTools({ server: 'good' })).tools.map(({ name }) => name);
  assert.ok(names.includes('dashboard') && !names.includes('purge_cache'));
  await assert.rejects(adapter.callTool({ server: 'good', name: 'purge_cache', arguments: {} }), {
    code: 'tool-not-allowed',
  });
});

test('a server at a URL joins, and its progress arrives', async (t) => {
  const file = writeConfig({ servers: { remote: { type: 'http', url: `${demo.url}mcp` } } });
  const second = await startDemo(['--config', file]);
  t.after(() => second.stop());
  const steps = [];
  const result = await fetchAdapter(`${second.url}api/mcp`).callTool(
    { server: 'remote', name: 'run_load_test', arguments: { seconds: 1 } },
    { onProgress: ({ progress }) => steps.push(progress) },
  );
  assert.match(result.content[0].text, /passed/);
  assert.deepEqual(steps.slice(0, 3), [1, 2, 3]);
});

test('a syntax error stops the demo with its place', async () => {
  await assert.rejects(startDemo(['--config', writeConfig('{\n  "servers" {}')]), /line 2, col/);
});

/** A zombie has ended: it only waits for a parent to notice. */
function isRunning(pid) {
  try {
    if (process.platform === 'linux') return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`));
    return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout);
  } catch {
    return false;
  }
}

for (const signal of ['SIGINT', 'SIGHUP']) {
  const options = { skip: process.platform === 'win32', timeout: 30_000 };
  test(
    `${signal} ends a grandchild that never connects and ignores SIGTERM`,
    options,
    async (t) => {
      const script = `process.on('SIGTERM', () => {}); setTimeout(() => {}, 60000);
      console.error('pids', process.pid, process.ppid)`;
      const args = ['-c', '"$0" -e "$1"; true', process.execPath, script];
      const file = writeConfig({ mcpServers: { stubborn: { command: 'sh', args } } });
      const second = await startDemo(['--config', file]);
      t.after(() => second.stop());
      const [, ...pids] = await second.printed(/pids (\d+) (\d+)/);
      assert.deepEqual(pids.filter(isRunning), pids);
      assert.equal(await second.stop(signal), 0);
      assert.deepEqual(pids.filter(isRunning), []);
    },
  );
}
