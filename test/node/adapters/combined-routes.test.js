// An app and the first lists in one round trip, and what a browser may keep of them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createHandler } from '../../../src/entries/server.ts';

const URI = 'ui://app';
const CSP = { csp: { connectDomains: ['https://a.test'] } };
const htmlFor = (user) => `<p>${user}</p>`.repeat(500);

const adapterFor = (user) => ({
  listServers: async () => [{ id: 'a' }],
  listTools: async () => ({
    tools: [{ name: 'view', _meta: { ui: { resourceUri: URI } } }, { name: 'plain' }],
  }),
  listResources: async () => ({ resources: [{ uri: URI, _meta: { ui: CSP } }] }),
  readResource: async ({ uri }) => ({
    contents: [{ uri, mimeType: 'text/html;profile=mcp-app', text: htmlFor(user) }],
  }),
});

function setUp(authorize = () => true) {
  const adapter = (request) => adapterFor(request.headers.get('cookie'));
  const handler = createHandler({ adapter, authorize });
  return (path, headers) =>
    handler(new Request(`http://localhost/${path}`, { headers: { cookie: 'one', ...headers } }));
}

test('the app route finds the server, the URI and the metadata, and authorizes each', async () => {
  const actions = [];
  const ask = setUp((_, action) => actions.push(Object.values(action).join(' ')) > 0);
  const { server, uri, result } = await (await ask('app?tool=view')).json();
  assert.deepEqual([server, uri], ['a', URI]);
  assert.deepEqual([result.contents[0].text, result.contents[0]._meta.ui], [htmlFor('one'), CSP]);
  assert.deepEqual(actions, [
    'servers',
    'servers a',
    'tools a',
    `resource a ${URI}`,
    'resources a',
  ]);
  assert.deepEqual(await (await ask('app?tool=plain')).json(), { server: 'a' });
  assert.equal((await ask('app?server=a')).status, 400);
});

test('the app route gives nothing that authorize refuses', async () => {
  const refusing = (refused) => setUp((_, { type }) => type !== refused)('app?tool=view');
  for (const type of ['servers', 'tools', 'resource'])
    assert.equal((await refusing(type)).status, 403, type);
  assert.deepEqual((await (await refusing('resources')).json()).result.contents[0]._meta.ui, {});
});

for (const path of ['app?server=a&tool=view', `resource?server=a&uri=${URI}`]) {
  test(`${path} confirms a copy only to a user who may have those bytes`, async () => {
    const ask = setUp((request) => request.headers.get('cookie') !== 'none' || 'signed-out');
    const held = { 'if-none-match': (await ask(path)).headers.get('etag') };
    const again = await ask(path, held);
    assert.deepEqual([again.status, await again.text()], [304, '']);
    assert.match(await (await ask(path, { ...held, cookie: 'two' })).text(), /<p>two</);
    const refused = await ask(path, { ...held, cookie: 'none' });
    assert.deepEqual([refused.status, refused.headers.get('etag')], [401, null]);
  });

  test(`${path} leaves compression to the host`, async () => {
    const answer = await setUp()(path, { 'accept-encoding': 'gzip, deflate' });
    assert.equal(answer.headers.get('content-encoding'), null);
    assert.ok((await answer.text()).includes(htmlFor('one')));
  });
}

test('nothing but an app may be stored', async () => {
  const ask = setUp();
  for (const path of ['resource?server=a&uri=file:///x', 'tools?server=a', 'lists?kinds=tools']) {
    const response = await ask(path, { 'accept-encoding': 'gzip' });
    const isStream = path.startsWith('lists');
    assert.equal(
      response.headers.get('cache-control'),
      isStream ? 'no-store, no-transform' : 'no-store',
    );
    assert.match(await response.text(), isStream ? /^event: list$/m : /^\{"/);
  }
});
