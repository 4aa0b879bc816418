// What `build` keeps out of the docs, and what it must leave as it is.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectSettings } from '../../../src/cli/build/connect-text.ts';
import { Redactor } from '../../../src/cli/build/redact.ts';
import { newFolder } from '../../support/command.js';

const command = (rest) => ({
  id: 'shop',
  target: { type: 'stdio', command: 'node', args: [], env: {}, cwd: '/srv/my shop', ...rest },
});
const remote = (url, headers = {}) => ({ id: 'shop', target: { type: 'http', url, headers } });

function published(server) {
  const settings = connectSettings([server], { servers: [{ id: 'shop' }] });
  return new Redactor([server]).redact(settings).mcpServers.shop;
}

Object.assign(process.env, {
  SHOP_HOST: 'db7.corp.internal',
  SHOP_REGION: 'us-east-1',
  SHOP_TOKEN: 'swordfish',
  GITHUB_SERVER_URL: 'https://github.com',
  GITHUB_TOKEN: 'ghs_abcdef',
});
const inheriting = command({ inheritsEnv: true });

for (const [what, server, said, expected = 'HIDDEN'] of [
  ["a config file's variable", command({ env: { TENANT: 'acme-corp' } }), 'acme-corp'],
  ['an inherited variable', inheriting, 'db7.corp.internal'],
  ['inherited secrets', inheriting, 'swordfish ghs_abcdef', 'HIDDEN HIDDEN'],
  ["the password in a variable's URL", command({ env: { DB: 'pg://u:sesame42@db' } }), 'sesame42'],
  ["a launcher's variable", command({ args: ['-e', 'API_KEY=sesame42'] }), 'sesame42'],
  ['a token', remote('https://a.test', { Authorization: 'Bearer sesame42' }), 'sesame42'],
  ['a key in a path', remote('https://a.test/s/k3y0123456789abcd/mcp'), 'k3y0123456789abcd'],
  ['an encoded key', remote('https://a.test/?key=a%2Bb%2Fc%3D1234'), 'a%2Bb%2Fc%3D1234'],
  ['a key in JSON text', command({ env: { KEY: 'back\\slash' } }), 'back\\\\slash'],
  ['a file URL', command(), 'file:///srv/my%20shop/a.db', 'file:///project/a.db'],
])
  test(`the docs do not repeat ${what}`, () => {
    const redactor = new Redactor([server]);
    assert.deepEqual(redactor.redact({ [said]: [said] }), { [expected]: [expected] });
    assert.ok(redactor.replaced.size);
  });

test('the docs do not repeat a folder that the command names', (t) => {
  const folder = newFolder(t);
  const redactor = new Redactor([command({ args: [`--root=${folder}/`] })]);
  assert.equal(redactor.redact(`${folder}/a.txt`), '/project/a.txt');
  assert.deepEqual([...redactor.replaced], [folder]);
});

test('a value that is also ordinary text stays', () => {
  const redactor = new Redactor([
    inheriting,
    command({ env: { NODE_ENV: 'production', AUTH_MODE: 'disabled', KEYWORDS: 'postgresql' } }),
    remote('https://a.test/streamable-http-server?mode=readonly', { Accept: 'application/json' }),
  ]);
  const text = `us-east-1 https://github.com production disabled postgresql readonly application/json
    streamable-http-server`;
  assert.deepEqual([redactor.redact(text), redactor.replaced.size], [text, 0]);
});

test('the settings to connect with have a placeholder for a secret of any length', () => {
  const args = [
    ['/srv/my shop/main.js', 'main.js'],
    ['--data=/mnt/private/orders', '--data=orders'],
    ['--password', '--password'],
    ['a=b', 'YOUR_PASSWORD'],
    ['--api-key=abc', '--api-key=YOUR_API_KEY'],
    ['--header', '--header'],
    ['Authorization: Bearer abc', 'Authorization: YOUR_AUTHORIZATION'],
    ['pg://me:abc@db:5432/shop', 'pg://me:YOUR_PASSWORD@db:5432/shop'],
  ];
  const env = { SHOP_TOKEN: process.env.SHOP_TOKEN, HTTPS_PROXY: 'http://proxy.test' };
  assert.deepEqual(published(command({ args: args.map(([given]) => given), env })), {
    command: 'node',
    args: args.map(([, shown]) => shown),
    env: { SHOP_TOKEN: 'YOUR_SHOP_TOKEN' },
  });
  // A config file can fill a variable in anywhere.
  assert.deepEqual(published(command({ args: [process.env.SHOP_TOKEN] })).args, ['HIDDEN']);
  assert.equal(published(remote('https://a.test/swordfish')).url, 'https://a.test/HIDDEN');
  assert.equal(
    published(remote('https://a.test/s/k3y0123456789abcd/mcp')).url,
    'https://a.test/s/HIDDEN/mcp',
  );
});
