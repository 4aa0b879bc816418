// An app's `_meta` and resource templates, where they meet the handler and the policy.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fetchAdapter } from '../../../src/entries/fetch.ts';
import { createHandler } from '../../../src/entries/server.ts';
import { withPolicy } from '../../../src/entries/index.ts';

const BASE = 'http://localhost/api';
const server = 'main';
const through = (handler) =>
  fetchAdapter(BASE, { fetch: (url, init) => handler(new Request(url, init)) });

test('the handler strips reserved keys from what a browser posts, and shows authorize the rest', async () => {
  const seen = [];
  const handler = createHandler({
    adapter: { callTool: async ({ _meta }) => (seen.push(_meta), { content: [] }) },
    authorize: (_, { _meta }) => (seen.push(_meta), true),
  });
  const post = (_meta) =>
    handler(
      new Request(`${BASE}/tool-call`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ server, name: 'a', _meta }),
      }),
    );
  await post({ own: 1, progressToken: 2, 'io.modelcontextprotocol/clientInfo': {} });
  assert.equal((await post('text')).status, 400);
  assert.deepEqual(seen, [{ own: 1 }, { own: 1 }]);
});

test('authorize is asked about templates, and an adapter without them has none', async () => {
  const actions = [];
  const authorize = (_, action) => (actions.push(action), action.server === server);
  const adapter = through(createHandler({ adapter: {}, authorize }));
  assert.deepEqual(await adapter.listResourceTemplates({ server }), { resourceTemplates: [] });
  await assert.rejects(adapter.listResourceTemplates({ server: 'other' }), { code: 'denied' });
  assert.deepEqual(actions[0], { type: 'resource-templates', server });
});

test('a backend without the route has no templates, and its other failures stay failures', async () => {
  const error = { code: 'adapter-failed', message: 'No such route.' };
  for (const body of [JSON.stringify({ error }), 'Not found']) {
    const adapter = through(async () => new Response(body, { status: 404 }));
    assert.deepEqual(await adapter.listResourceTemplates({ server }), { resourceTemplates: [] });
    await assert.rejects(adapter.readResource({ server, uri: 'a:b' }), { code: 'adapter-failed' });
  }
  const broken = through(async () => new Response('', { status: 500 }));
  await assert.rejects(broken.listResourceTemplates({ server }), { reason: 'server-error' });
});

test('a policy without apps hides the templates of apps', async () => {
  const resourceTemplates = [{ uriTemplate: 'ui://{view}' }, { uriTemplate: 'doc://{id}' }];
  const adapter = { listResourceTemplates: async () => ({ resourceTemplates }) };
  const listed = async (policy) =>
    (await withPolicy(adapter, policy).listResourceTemplates({ server })).resourceTemplates;
  assert.deepEqual(await listed({}), resourceTemplates);
  assert.deepEqual(await listed({ apps: false }), resourceTemplates.slice(1));
});
