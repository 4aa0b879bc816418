// Users' servers and sign-ins are stored, so a record of version 1 must keep opening, in its file.
import assert from 'node:assert/strict';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileStore } from 'mcp-web-components/connections';
import { instance } from '../../e2e/support/own-servers.js';
import { tempFolder } from '../../support/temp-folder.js';
import { protectedServer } from '../../e2e/support/protected-server.js';
import { until } from '../support/until.js';

const FILE = 'lasting/5f8c422835712e0be89d847f4023080a87b4944d357b94743db23e7873610771.json';
const ACCOUNTS = { 'renewed-access-token': 'oauth', 'stored-pasted-token': 'pasted' };

test('a stored record of version 1 opens whole', async (t) => {
  const folder = tempFolder();
  cpSync(new URL('../../release/user-record-v1.json', import.meta.url), join(folder, FILE));
  const accessOf = (token) => ACCOUNTS[token] && { accountId: ACCOUNTS[token], scope: 'read' };
  const mcp = await protectedServer(t, { accessOf });
  // The record's hosts do not exist. This answers for the login server, and `mcp` for the others.
  const renewals = [];
  const { fetch } = globalThis;
  t.mock.method(globalThis, 'fetch', async (url, init) => {
    if (String(url) !== 'https://login.example.com/token')
      return fetch(new URL(url).hostname === '127.0.0.1' ? url : mcp.url, init);
    renewals.push(Object.fromEntries(init.body));
    return Response.json({ access_token: 'renewed-access-token', token_type: 'Bearer' });
  });
  const alice = instance(t, {
    store: fileStore(folder),
    secret: 'the secret of the record in the release test',
    allowUrl: () => true,
  }).connections.of('alice');

  assert.deepEqual((await alice.list()).map(Object.values), [
    ['notes', 'https://notes.example.com/mcp', 'Notes', true, ['admin'], 'ready'],
    ['files', 'https://files.example.com/mcp', 'Files', false, [], 'off'],
  ]);
  assert.deepEqual(renewals, [
    {
      grant_type: 'refresh_token',
      refresh_token: 'stored-refresh-token',
      client_id: 'stored-client',
      scope: 'read',
      resource: 'https://notes.example.com/mcp',
    },
  ]);
  await alice.update('files', { enabled: true });
  for (const server of ['notes', 'files']) await alice.adapter.callTool({ server, name: 'note' });
  assert.deepEqual(mcp.runs, ['oauth note', 'pasted note']);
  assert.equal((await alice.add({ url: 'old.example.com/other' })).id, 'old-2');
  assert.equal((await alice.add({ url: 'old.example.com/mcp' })).id, 'old');
});

test('a folder that the fileStore of b6d3cc0 wrote opens whole, and takes changes', async (t) => {
  const folder = tempFolder();
  cpSync(new URL('../../release/file-store-v1', import.meta.url), folder, { recursive: true });
  const store = fileStore(folder);
  const secret = 'the secret of the record in the release test';
  const { connections, as } = instance(t, { store, secret });
  const bob = connections.of('bob');
  await bob.reseal();
  assert.deepEqual((await bob.list()).map(Object.values), [
    ['server-2', 'http://127.0.0.1/kept', 'Café', false, ['delete_*'], 'off'],
  ]);
  assert.equal((await as('bob')('connection?server=server-2')).hasToken, true);
  assert.equal(await store.add('mcp-approval:used', 'again', 60_000), false);
  // The other file holds a call's result, which has expired.
  await until(() => readdirSync(join(folder, 'expiring')).length === 1);
});
