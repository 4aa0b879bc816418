import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { dirname } from 'node:path';
import { after, before, test } from 'node:test';
import { ToolCatalog } from 'mcp-web-components';
import { fetchAdapter } from 'mcp-web-components/fetch';
import { OWN_SERVER, startDemo, writeConfig } from '../e2e/support/demo.js';

const SIGN_IN_PATHS = [
  '/protected/mcp',
  '/oauth/authorize',
  '/.well-known/oauth-authorization-server',
];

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
  for (const path of ['/', '/api/mcp/servers', '/mcp', '/sandbox.html', ...SIGN_IN_PATHS]) {
    assert.equal(await status('example.test', path), 403);
    assert.equal(await status('localhost.example.test', path), 403);
    assert.equal(await status('a.localhost', path), path === '/sandbox.html' ? 200 : 404);
  }
});

test('other origins are refused, and the sandbox page is sandboxed', async () => {
  for (const origin of ['http://example.test', 'null']) {
    for (const path of ['/mcp', '/api/mcp/servers', ...SIGN_IN_PATHS]) {
      assert.equal((await head(path, { origin })).statusCode, 403, path);
    }
  }
  const { headers } = await head('/assets/mcp/sandbox.html');
  assert.equal(headers['content-security-policy'], 'sandbox allow-scripts allow-forms');
  assert.equal((await head('/assets/mcp/..%2f..%2fpackage.json')).statusCode, 404);
});

test('bad entries are named, and the rest start under their policy', async () => {
  await demo.printed(/"malformed" is left out/);
  await demo.printed(/"missing" did not start.*ENOENT/);
  const adapter = fetchAdapter(`${demo.url}api/mcp`);
  await assert.rejects(adapter.listTools({ server: 'missing' }), {
    message: /^The command ".+" of server "missing" was not found/,
  });
  assert.doesNotMatch(demo.output(), /^\s+at /m);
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

test('a server from a file can ask, and is offered neither sampling nor roots', async (t) => {
  const args = ['node_modules/@modelcontextprotocol/server-everything/dist/index.js', 'stdio'];
  const file = writeConfig({ mcpServers: { everything: { ...OWN_SERVER, args } } });
  const second = await startDemo(['--config', file]);
  t.after(() => second.stop());
  const { tools } = await fetchAdapter(`${second.url}api/mcp`).listTools({ server: 'everything' });
  assert.deepEqual(
    tools.map(({ name }) => name).filter((name) => /elicitation|sampling|roots/.test(name)),
    ['trigger-elicitation-request', 'trigger-url-elicitation'],
  );
});

test("the demo's own server asks and backs up on the older protocol too", async (t) => {
  const catalog = new ToolCatalog(fetchAdapter(`${demo.url}api/mcp`));
  t.after(() => catalog.close());
  await catalog.refresh();
  const onElicit = () => ({ action: 'accept', content: { start: 'Tonight' } });
  const asked = await catalog.call('schedule_maintenance', {}, { onElicit });
  assert.match(asked.result.content[0].text, /tonight, for 30 minutes/);
  const backup = await catalog.call('run_backup', { seconds: 1 });
  assert.match(backup.result.content[0].text, /is complete/);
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
