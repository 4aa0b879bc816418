import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, describe, test } from 'node:test';
import { readConfig } from '../../../src/cli/config/read.ts';
import { withPolicy } from '../../../src/entries/index.ts';

const root = mkdtempSync(join(tmpdir(), 'mcp-programs-'));
after(() => rmSync(root, { recursive: true }));

const NODE = { command: 'node' };
const URL = 'https://example.test/mcp';
const TOOLS = ['read', 'read_all', 'drop'];

function save(name, content) {
  const file = join(root, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  return file;
}

const read = (content, { name = 'copy.json', env = {}, ...folders } = {}) =>
  readConfig(save(name, content), env, folders);

function only(content, options) {
  const { servers, problems } = read(content, options);
  assert.deepEqual(problems, []);
  assert.equal(servers.length, 1);
  return servers[0];
}

const targetOf = (entry, options) => only({ mcpServers: { db: entry } }, options).target;
const idsOf = ({ servers }) => servers.map(({ id }) => id);
const toolsOf = (content, tools = TOOLS) => tools.filter(only(content).allowsTool ?? Boolean);

function assertLeftOut(content, reason) {
  const { servers, problems } = read(content);
  assert.deepEqual(servers, []);
  assert.equal(problems.length, 1);
  assert.match(problems[0], /^Server "db" is left out: /);
  assert.match(problems[0], reason);
  assert.doesNotMatch(problems[0], /s3cret/);
}

describe('any program', () => {
  test('~/ is the home folder, unless a shell or another system will expand it', () => {
    const home = homedir();
    const entry = { command: '~/run', args: ['~/a', '~b', 'c~/'], env: { D: '~/d' }, cwd: '~' };
    assert.deepEqual(targetOf(entry), {
      type: 'stdio',
      command: `${home}/run`,
      args: [`${home}/a`, '~b', 'c~/'],
      env: { D: `${home}/d` },
      cwd: home,
    });
    assert.deepEqual(targetOf({ command: 'ssh', args: ['box', '~/a'] }).args, ['box', '~/a']);
    assert.deepEqual(targetOf({ command: 'bash', args: ['-lc', '~/a'] }).args, ['-lc', '~/a']);
    assert.deepEqual(targetOf({ command: 'bash', args: ['~/a'] }).args, [`${home}/a`]);
  });

  test('proxy and certificate variables are inherited, unless the entry has its own', () => {
    const env = { http_proxy: 'a', https_proxy: 'b', NO_PROXY: 'c', SSL_CERT_FILE: 'd', KEY: 'e' };
    const entry = { ...NODE, env: { HTTPS_PROXY: 'own', NO_PROXY: null } };
    assert.deepEqual(targetOf(entry, { env }).env, {
      http_proxy: 'a',
      SSL_CERT_FILE: 'd',
      HTTPS_PROXY: 'own',
    });
  });

  test('enabledTools and disabledTools mean what they do in withPolicy', async () => {
    for (const [rules, expected] of [
      [{ enabledTools: ['*'], disabledTools: ['read_*'] }, ['read', 'drop']],
      [{ enabledTools: [] }, []],
      [{ disabledTools: [] }, TOOLS],
    ]) {
      const { policy } = only({ mcpServers: { db: { ...NODE, ...rules } } });
      const listTools = async () => ({ tools: TOOLS.map((name) => ({ name })) });
      const { tools } = await withPolicy({ listTools }, { servers: { db: policy } }).listTools({
        server: 'db',
      });
      assert.deepEqual(
        tools.map(({ name }) => name),
        expected,
      );
    }
  });

  test('keys that restrict nothing are accepted', () => {
    targetOf({ ...NODE, tools: ['*'], blockedTools: [], autoApproveTools: ['read'] });
  });

  for (const [entry, reason] of [
    [{ ...NODE, tools: [] }, /cannot apply its "tools"/],
    [{ ...NODE, allowedTools: ['read'] }, /cannot apply its "allowedTools"/],
    [{ ...NODE, disabled_tools: ['drop'] }, /cannot apply its "disabled_tools"/],
    [{ ...NODE, sandboxEnabled: true }, /no sandbox/],
    [{ ...NODE, excludeTools: 'drop' }, /excludeTools: expected array/],
    [{ ...NODE, enabled: 'false' }, /enabled: expected boolean/],
    [{ ...NODE, env: { KEY: 's3cret\0' } }, /null character/],
    [{ url: 'https://me:s3cret@example.test' }, /user name or password/],
    [{ url: URL, headers: { key: 's3cret\nmore' } }, /header "key"/],
    [{ url: URL, headers: { 'key: s3cret': '' } }, /invalid name/],
    [{ serverUrl: URL, headers: { key: '${file:gone}' } }, /gone cannot be read \(ENOENT\)/],
  ]) {
    test(`leaves out ${JSON.stringify(entry)}`, () =>
      assertLeftOut({ mcpServers: { db: entry } }, reason));
  }
});

describe('Gemini CLI', () => {
  for (const [rules, expected] of [
    [{ excludeTools: ['drop'] }, ['read', 'read_all']],
    [{ includeTools: ['read', 'drop'], excludeTools: ['drop'] }, ['read']],
    [{ includeTools: ['drop'], excludeTools: ['drop'] }, []],
    [{ includeTools: [] }, []],
    [{ includeTools: ['read*', 'drop(table)'] }, ['drop']],
    [{ excludeTools: ['read*'] }, TOOLS],
  ]) {
    test(`${JSON.stringify(rules)} keeps [${expected}]`, () =>
      assert.deepEqual(toolsOf({ mcpServers: { db: { ...NODE, ...rules } } }), expected));
  }

  test('the file-wide list excludes a tool under each of its names', () => {
    const mcpServers = { 'my db': NODE };
    const kept = (name, tools) => toolsOf({ mcpServers, tools: { exclude: [name] } }, tools);
    for (const name of ['drop', 'my_db__drop', 'mcp_my_db_drop', 'mcp_*_drop']) {
      assert.deepEqual(kept(name), ['read', 'read_all']);
      assert.deepEqual(toolsOf({ mcpServers, excludeTools: [name] }), ['read', 'read_all']);
    }
    for (const name of ['my db__*', 'mcp_my_db_*', 'mcp_*']) assert.deepEqual(kept(name), []);
    assert.deepEqual(kept('mcp_other_drop'), TOOLS);
    assert.deepEqual(kept(`${'a'.repeat(28)}___${'a'.repeat(32)}`, ['a'.repeat(70)]), []);
  });

  test('servers are allowed and excluded by name', () => {
    const ids = (settings) =>
      idsOf(read({ mcpServers: { a: NODE, b: NODE, c: NODE }, ...settings }));
    assert.deepEqual(ids({ mcp: { allowed: ['a', 'b'], excluded: ['b'] } }), ['a']);
    assert.deepEqual(ids({ allowMCPServers: ['a', 'b'], excludeMCPServers: ['b'] }), ['a']);
    assert.deepEqual(ids({ mcp: { excluded: ['B'] } }), ['a', 'c']);
    assertLeftOut({ mcpServers: { db: NODE }, mcp: { allowed: [] } }, /allowed servers is empty/);
  });

  test('file-wide rules that cannot be applied leave the server out', () => {
    const mcpServers = { db: NODE };
    assertLeftOut({ mcpServers, mcp: { excluded: 'db' } }, /mcp\.excluded: expected array/);
    assertLeftOut({ mcpServers, policyPaths: ['rules'] }, /"policyPaths"/);
  });

  test('httpUrl wins over url, and is never SSE', () => {
    const target = targetOf({ httpUrl: URL, url: `${URL}/old` });
    assert.deepEqual(target, { type: 'http', url: URL, headers: {} });
  });

  test('$NAME is filled in once, and only in its files', () => {
    const args = ['$A/x', '${A}', '$NONE', '${EMPTY:-d}', '${NONE:-d}', '$constructor'];
    const env = { A: '$B', B: 'no', EMPTY: '' };
    const target = targetOf({ ...NODE, args }, { name: '.gemini/settings.json', env });
    assert.deepEqual(target.args, ['$B/x', '$B', '$NONE', '', 'd', '$constructor']);
    assert.equal(target.cwd, root);
    assert.equal(targetOf({ ...NODE, args, trust: false }, { env }).args[0], '$B/x');
    assert.equal(targetOf({ ...NODE, args }, { name: '.cursor/mcp.json', env }).args[0], '$A/x');
  });
});

test('Windsurf: serverUrl, disabledTools and variables', () => {
  save('token.txt', '\uFEFFabc\r\n');
  const headers = { a: '${file:token.txt}', b: '${env:B}', c: '${env:NONE}' };
  const db = { serverUrl: URL, headers, disabledTools: ['drop'] };
  const { target, policy } = only({ mcpServers: { db } }, { env: { B: 'b' } });
  assert.deepEqual(target, {
    type: 'http',
    url: URL,
    headers: { a: 'abc', b: 'b', c: '' },
    sseFallback: true,
  });
  assert.deepEqual(policy.disabledTools, ['drop']);
});

describe('Claude Code', () => {
  const shop = join(root, 'shop');
  save('shop/.git/HEAD', '');
  const content = {
    mcpServers: { db: { ...NODE, args: ['user'] }, notes: NODE },
    projects: {
      [shop]: { mcpServers: { db: { command: 'own' }, cart: NODE }, disabledMcpServers: ['notes'] },
      [join(root, 'blog')]: { mcpServers: { posts: NODE } },
    },
  };

  test("a project's servers replace, add to and turn off the user's", () => {
    const config = read(content, { project: shop });
    assert.deepEqual(idsOf(config), ['db', 'cart']);
    const { command, args, cwd } = config.servers[0].target;
    assert.deepEqual([command, args, cwd], ['own', [], shop]);
    assert.equal(config.problems.length, 1);
    assert.match(config.problems[0], /"posts".*--project ".*blog"/);
  });

  test('the project is found from a folder in its repository, or through a link', () => {
    symlinkSync(shop, join(root, 'link'), 'junction');
    for (const current of [join(shop, 'src'), join(root, 'link')]) {
      assert.deepEqual(idsOf(read(content, { current })), ['db', 'cart']);
    }
    assert.deepEqual(idsOf(read(content, { current: root })), ['db', 'notes']);
  });

  test('a file can have only projects', () => {
    assert.deepEqual(idsOf(read({ projects: content.projects }, { current: shop })), [
      'db',
      'cart',
    ]);
  });
});

describe('opencode', () => {
  const db = { type: 'local', command: ['node'] };

  test('local and remote servers, in both versions', () => {
    save('key.txt', 'abc\n');
    const servers = {
      db: { ...db, command: ['node', '{env:A}', '${A}'], environment: { B: '{env:NONE}' } },
      web: { type: 'remote', url: URL, headers: { key: '{file:./key.txt}' } },
      off: { enabled: false },
      alsoOff: { ...db, disabled: true },
    };
    for (const mcp of [servers, { servers }]) {
      const config = read({ mcp }, { env: { A: 'a' } });
      assert.deepEqual(config.problems, []);
      assert.deepEqual(
        config.servers.map(({ target }) => target),
        [
          { type: 'stdio', command: 'node', args: ['a', '${A}'], env: { B: '' }, cwd: root },
          { type: 'http', url: URL, headers: { key: 'abc' }, sseFallback: true },
        ],
      );
    }
    assert.equal(only({ mcp: { servers: db } }).id, 'servers');
  });

  for (const [rules, expected] of [
    [{ tools: { 'my_db*': false } }, []],
    [{ tools: { 'my_db_*': false, 'my_db_rea?': true } }, ['read']],
    [{ permission: 'deny' }, []],
    [{ permission: { '*': 'deny', 'my_db_read*': 'ask', my_db_read_all: 'deny' } }, ['read']],
    [{ permission: { my_db_drop: { '*': 'deny' }, '*': { '*.env': 'deny' } } }, TOOLS.slice(0, 2)],
    [{ permissions: [{ action: '*_read*', resource: '*', effect: 'deny' }] }, ['drop']],
    [{ tools: { '*': false }, agent: { build: { tools: { '*drop': true } } } }, ['drop']],
    [{ agent: { review: { permission: 'deny' } } }, TOOLS],
    [{ default_agent: 'review', agent: { review: { permission: 'deny' } } }, []],
  ]) {
    test(`${JSON.stringify(rules)} keeps [${expected}]`, () =>
      assert.deepEqual(toolsOf({ mcp: { 'my.db': db }, ...rules }), expected));
  }

  test('says what is wrong', () => {
    assertLeftOut({ mcp: { db: { ...db, command: 'node a.js' } } }, /command: expected array/);
    assertLeftOut({ mcp: { db }, permission: { '*': 'never' } }, /permission.*"deny"/);
    assertLeftOut({ mcp: { db: { command: ['node'] } } }, /type: .*"local" or "remote"/);
    assertLeftOut({ $schema: 'opencode', mcp: { db: NODE } }, /type: .*"local" or "remote"/);
  });
});

describe('Zed', () => {
  test('flat and nested commands, and URLs', () => {
    const rest = { args: ['${A}'], env: { B: 'b' } };
    const context_servers = {
      flat: { source: 'custom', command: 'node', ...rest },
      nested: { command: { path: 'node', ...rest }, settings: {} },
      web: { url: URL },
      off: { enabled: false, settings: {} },
    };
    const config = read({ context_servers }, { name: '.zed/settings.json', env: { A: 'a' } });
    assert.deepEqual(config.problems, []);
    const local = { type: 'stdio', command: 'node', ...rest, cwd: root };
    assert.deepEqual(
      config.servers.map(({ target }) => target.url ?? target),
      [local, local, URL],
    );
  });

  const profile = (tools) => ({ context_servers: { db: { tools } } });
  const permit = (value) => ({ 'mcp:db:drop': { default: value } });
  for (const [agent, expected] of [
    [{ profiles: { write: profile({ drop: false }) } }, ['read', 'read_all']],
    [{ default_profile: 'mine', profiles: { mine: profile({ read: true }) } }, ['read']],
    [{ default_profile: 'minimal' }, []],
    [{ tool_permissions: { tools: permit('deny') } }, ['read', 'read_all']],
    [{ tool_permissions: { default: 'deny', tools: permit('confirm') } }, ['drop']],
  ]) {
    test(`${JSON.stringify(agent)} keeps [${expected}]`, () =>
      assert.deepEqual(toolsOf({ context_servers: { db: NODE }, agent }), expected));
  }

  test('an extension, or a rule with patterns, is left out', () => {
    assertLeftOut({ context_servers: { db: { settings: { key: 's3cret' } } } }, /extension/);
    const tools = { 'mcp:db:drop': { always_deny: [{ pattern: '.*' }] } };
    const agent = { tool_permissions: { tools } };
    assertLeftOut({ context_servers: { db: NODE }, agent }, /"always_deny"/);
  });
});
