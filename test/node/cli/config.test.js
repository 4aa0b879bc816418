import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { environmentOf } from '../../../src/cli/config/environment.ts';
import { readConfig } from '../../../src/cli/config/read.ts';

const workspace = mkdtempSync(join(tmpdir(), 'mcp-config-'));
mkdirSync(join(workspace, '.vscode'));
after(() => rmSync(workspace, { recursive: true }));

function read(content, env = {}) {
  const file = join(workspace, '.vscode', 'mcp.json');
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  return readConfig(file, env);
}

test('reads a file with a byte-order mark, comments, trailing commas and CRLF', () => {
  const lines = [
    '\uFEFF{ // mine',
    '"mcpServers": { /* one */ "café": {',
    '"command": "node", "args": ["a.js", 80,], "env": { "DEBUG": true, "GONE": null },',
    '"enabledTools": ["read_*"], }, }, }',
  ];
  const { servers, problems } = read(lines.join('\r\n'));
  assert.deepEqual(problems, []);
  assert.deepEqual(servers, [
    {
      id: 'café',
      target: {
        type: 'stdio',
        command: 'node',
        args: ['a.js', '80'],
        env: { DEBUG: 'true' },
        cwd: workspace,
      },
      policy: { enabledTools: ['read_*'], disabledTools: undefined },
    },
  ]);
});

test('finds the servers of VS Code, in mcp.json and in settings', () => {
  const servers = {
    a: { url: 'https://example.test/mcp' },
    b: { type: 'sse', url: 'https://example.test/sse' },
    c: { type: 'streamable-http', url: 'https://example.test/mcp' },
    off: { disabled: true, command: '${input:never}' },
  };
  for (const content of [{ servers }, { mcp: { servers } }, { 'mcp.servers': servers }]) {
    const config = read(content);
    assert.deepEqual(config.problems, []);
    assert.deepEqual(
      config.servers.map(({ target }) => target.type),
      ['http', 'sse', 'http'],
    );
  }
});

test('fills in variables, once', () => {
  const args = ['${workspaceFolder}', '${userHome}', '${KEY}', '${NONE:-x}', '${NONE}'];
  const servers = {
    local: { command: 'node', args, cwd: 'sub' },
    remote: { url: 'https://example.test', headers: { authorization: 'Bearer ${env:KEY}' } },
  };
  const [local, remote] = read({ servers }, { KEY: '${userHome}' }).servers;
  assert.deepEqual(local.target.args, [workspace, homedir(), '${userHome}', 'x', '${NONE}']);
  assert.equal(local.target.cwd, join(workspace, 'sub'));
  assert.deepEqual(remote.target.headers, { authorization: 'Bearer ${userHome}' });
});

test('splits a whole command line, but not the path of a program', () => {
  const program = join(workspace, 'my server');
  writeFileSync(program, '');
  for (const [entry, words] of [
    [{ command: 'npx -y pkg' }, ['npx', '-y', 'pkg']],
    [{ command: `node "a b.js" --name='c d' \${KEY}` }, ['node', 'a b.js', '--name=c d', 'e f']],
    [{ command: 'npx -y', args: ['a b'] }, ['npx', '-y', 'a b']],
    [{ command: 'node C:\\mcp\\a.js', args: [] }, ['node', 'C:\\mcp\\a.js']],
    [{ command: program }, [program]],
    [{ command: 'C:\\Program Files\\npx', args: ['a'] }, ['C:\\Program Files\\npx', 'a']],
  ]) {
    const { command, args } = read({ servers: { a: entry } }, { KEY: 'e f' }).servers[0].target;
    assert.deepEqual([command, ...args], words);
  }
});

test("takes VS Code's inputs from the environment, and reads its envFile", () => {
  writeFileSync(
    join(workspace, '.env'),
    '\uFEFFA=1\r\n  \r\n  # C=2\r\n\texport B="two words"\r\nKEY=old\r\n# D=3',
  );
  const env = { KEY: '${input:api-key}', ZONE: '${input:zone}' };
  const servers = { a: { command: 'node', envFile: '${workspaceFolder}/.env', env } };
  const inputs = [{ id: 'api-key' }, { id: 'zone', default: 'eu' }];
  const [{ target }] = read({ inputs, servers }, { INPUT_API_KEY: 'new' }).servers;
  assert.deepEqual(environmentOf(target), { A: '1', B: 'two words', KEY: 'new', ZONE: 'eu' });
});

for (const [entry, reason] of [
  [{}, /"command" or a "url"/],
  ['node', /expected object/],
  [{ command: 'node', args: 'a.js' }, /args: expected array/],
  [{ command: 'node', disabledTools: 'purge' }, /disabledTools: expected array/],
  [{ command: 'node', env: { KEY: '${input:key}' } }, /set the variable INPUT_KEY/],
  [{ command: 'node', envFile: 'none.env' }, /"envFile" .*none.env cannot be read/],
  [{ command: 'node', disabledTools: ['drop_?'] }, /"\?" is no wildcard/],
  [{ command: 'node', enabledTools: ['*'], disabledTools: ['drop_?'] }, /"\?" is no wildcard/],
  [{ command: '${env:NONE}' }, /NONE is not set/],
  [{ url: 'localhost:3000' }, /http:\/\//],
  [{ type: 'ws', url: 'https://example.test' }, /"ws"/],
]) {
  test(`names the bad entry ${JSON.stringify(entry)} and keeps the rest`, () => {
    const { servers, problems } = read({ mcpServers: { bad: entry, good: { command: 'node' } } });
    assert.deepEqual(
      servers.map(({ id }) => id),
      ['good'],
    );
    assert.equal(problems.length, 1);
    assert.match(problems[0], /^Server "bad"/);
    assert.match(problems[0], reason);
  });
}

test('says why a whole file is unusable', () => {
  assert.throws(() => read('{\r\n  "a": 1\r\n  "b": 2 }'), /line 3, column 3: comma expected/);
  assert.throws(() => read({ servers: [] }), /no "mcpServers" or "servers" object/);
  assert.throws(() => readConfig(join(workspace, 'none.json')), /Cannot read/);
});
