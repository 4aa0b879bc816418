// These are pure functions. Nothing here sends a request.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  addressIn,
  isPublicAddress,
  nameFor,
  readUrl,
} from '../../../src/server/connections/address.ts';

test('only addresses on the internet are public', () => {
  const closed = `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 100.127.255.255 127.0.0.1 127.255.0.1
    169.254.169.254 172.16.0.1 172.31.255.255 192.0.0.8 192.0.2.1 192.168.1.1 198.18.0.1
    198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:127.0.0.1
    ::ffff:a9fe:a9fe 64:ff9b::a00:1 64:ff9b:1::1 100::1 2001::1 2001:db8::1 2002:a00:1:: 4000::1
    fc00::1 fd00:ec2::254 fe80::1 fe80::1%eth0 fec0::1 ff02::1 localhost`;
  assert.deepEqual(closed.split(/\s+/).filter(isPublicAddress), []);
  const open = ['1.1.1.1', '100.128.0.1', '172.15.255.255', '172.32.0.1', '2606:4700::1111'];
  assert.deepEqual(open.filter(isPublicAddress), open);
});

test('an IP address is found in a URL, however it is spelled', () => {
  for (const host of ['2130706433', '0x7f.1', '0177.0.0.1', '127.1', '①②⑦.0.0.1', '127.0.0.1.'])
    assert.equal(addressIn(readUrl(`https://${host}/mcp`)), '127.0.0.1');
  assert.equal(addressIn(readUrl('https://[::ffff:10.0.0.1]')), '::ffff:a00:1');
  assert.equal(addressIn(readUrl('https://10.0.0.1.example.com')), undefined);
});

test('an address is read as people paste it', () => {
  for (const pasted of [
    '  https://mcp.example.com/mcp\n',
    'mcp.example.com/mcp',
    '"https://mcp.example.com/mcp",',
    '(https://mcp.example.com/mcp).',
    '<HTTPS://MCP.example.com:443/mcp#setup>',
    '\u200b`mcp.example.com/mcp`\u00a0',
  ])
    assert.equal(readUrl(pasted).href, 'https://mcp.example.com/mcp');
  assert.equal(readUrl('example.com:8443/a?b=c').href, 'https://example.com:8443/a?b=c');
  assert.equal(readUrl('пример.рф/mcp').host, readUrl('xn--e1afmkfd.xn--p1ai').host);
  assert.equal(readUrl('localhost:3000/mcp').href, 'http://localhost:3000/mcp');
});

test('what is no address is refused, with advice', () => {
  const long = `https://example.com/${'a'.repeat(5000)}`;
  const words = ['', 7, '/mcp', './a.js', 'npx -y server', 'ghp_aToken', 'https:/example.com'];
  for (const pasted of [...words, 'file:///a.js', 'ws://example.com', 'javascript:alert(1)', long])
    assert.throws(() => readUrl(pasted), { reason: 'bad-address' });
  for (const token of [
    'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln-bmF0dXJl_0123',
    'ya29.a0AfH6SMBx',
  ])
    assert.throws(() => readUrl(token), { reason: 'bad-address' });
  assert.throws(() => readUrl('https://me:word@example.com'), /add a token instead/);
});

test("a server's name comes from its host", () => {
  const names = ['mcp.notion.com', 'api.my_tools.dev', '10.0.0.1', '[::1]', 'mcp'].map((host) =>
    nameFor(new URL(`https://${host}`)),
  );
  assert.deepEqual(names, ['notion', 'my-tools', 'server', 'server', 'server']);
});
