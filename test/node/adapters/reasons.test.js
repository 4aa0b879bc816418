// Each failure names its cause, and says whether the tool may have run.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fetchAdapter } from '../../../src/entries/fetch.ts';
import { createHandler } from '../../../src/entries/server.ts';
import { connectAdapter } from '../../../src/entries/client.ts';
import { McpUiError, ToolCatalog } from '../../../src/entries/index.ts';
import { fakeAdapter, tool } from '../support/fake-adapter.js';
import { listen, listenFetch } from '../support/http.js';
import { sessionlessServer } from '../support/mcp-servers.js';
import { Scenario } from '../support/scenario.js';

const CALL = { server: 'main', name: 'pay' };
const HTML = { 'content-type': 'text/html' };
const ADAPTERS = { fetchAdapter, connectAdapter: (url) => connectAdapter(url, { id: 'main' }) };

for (const [name, adapterFor] of Object.entries(ADAPTERS)) {
  for (const [status, headers, code, reason, message] of [
    [401, {}, 'denied', 'signed-out', /Sign in/],
    [403, {}, 'denied', 'forbidden', /Ask for access/],
    [404, {}, 'adapter-failed', 'not-mcp', /HTTP 404. Check that/],
    [200, HTML, 'adapter-failed', 'not-mcp', /an HTML page, such as a login page/],
    [499, {}, 'adapter-failed', 'not-mcp', /HTTP 499/],
    [429, {}, 'adapter-failed', 'rate-limited', /Wait/],
    [500, {}, 'adapter-failed', 'server-error', /HTTP 500/],
    [504, {}, 'adapter-failed', 'timeout', /proxy's timeout/],
  ]) {
    test(`${name}: HTTP ${status} is ${reason}`, async (t) => {
      const { url } = await listen(t, (_, response) =>
        response.writeHead(status, headers).end('<p>'),
      );
      await assert.rejects(adapterFor(url).callTool(CALL), { code, reason, message });
      // The SDK adapter meets the failure while it connects, before it has sent the call. For a
      // backend, a status alone proves nothing.
      await assert.rejects(adapterFor(url).callTool(CALL), {
        effect: name === 'fetchAdapter' ? 'may-have-run' : 'not-sent',
      });
    });
  }

  test(`${name}: a port that nobody listens on is unreachable, and the tool did not run`, async (t) => {
    const { url, stop } = await listen(t, () => {});
    stop();
    await assert.rejects(adapterFor(url).callTool(CALL), {
      reason: 'unreachable',
      effect: 'not-sent',
    });
  });

  test(`${name}: a gateway's error with HTTP 200 is a failure`, async (t) => {
    const { url } = await listenFetch(t, () => Response.json({ error: 'expired' }));
    await assert.rejects(adapterFor(url).callTool(CALL), { reason: 'not-mcp' });
  });
}

test("a gateway's error that a page's own adapter passes on is a failure, and an empty result is not", async () => {
  let answer = { message: 'expired' };
  const catalog = new ToolCatalog(
    fakeAdapter({ a: [tool('x')] }, { callTool: async () => answer }),
  );
  await catalog.refresh();
  await assert.rejects(catalog.call('x'), { reason: 'not-mcp', message: /expired/ });
  answer = { _meta: {} };
  assert.deepEqual((await catalog.call('x')).result.content, []);
});

test("a server's internal error is shown only where the server is the user's own", async (t) => {
  const { url } = await sessionlessServer(t, new Scenario());
  for (const singleUser of [true, false]) {
    const adapter = connectAdapter(url, { id: 'main', singleUser });
    t.after(() => adapter.close());
    await assert.rejects(adapter.callTool({ server: 'main', name: 'crashes' }), {
      message: singleUser
        ? /had an internal error: \S/
        : /had an internal error. Its log has the cause.$/,
    });
  }
});

test('a missing scope is named', async (t) => {
  const headers = { 'www-authenticate': 'Bearer error="insufficient_scope", scope="files:write"' };
  const { url } = await listen(t, (_, response) => response.writeHead(403, headers).end());
  await assert.rejects(ADAPTERS.connectAdapter(url).callTool(CALL), {
    reason: 'forbidden',
    message: /"files:write"/,
  });
});

test("mcp-url aimed at the handler's routes is told to use api-url", async (t) => {
  const { url } = await listenFetch(
    t,
    createHandler({ adapter: fakeAdapter(), authorize: () => true }),
  );
  await assert.rejects(ADAPTERS.connectAdapter(`${url}/api`).callTool(CALL), {
    reason: 'not-mcp',
    message: /use api-url/,
  });
});

test('a redirect to a login page is a sign-out', async (t) => {
  const { url } = await listen(t, (request, response) =>
    request.url === '/login'
      ? response.writeHead(200, HTML).end('<form>')
      : response.writeHead(302, { location: '/login' }).end(),
  );
  await assert.rejects(fetchAdapter(url).listServers(), {
    reason: 'signed-out',
    message: /login page/,
  });
});

test('a reason crosses the routes, and one from a later release is left out', async (t) => {
  const callTool = ({ name: reason }) =>
    Promise.reject(new McpUiError('adapter-failed', 'Why.', { reason }));
  const handler = createHandler({
    adapter: fakeAdapter({}, { callTool }),
    authorize: () => true,
    onError() {},
  });
  const adapter = fetchAdapter((await listenFetch(t, handler)).url);
  await assert.rejects(adapter.callTool({ ...CALL, name: 'rate-limited' }), {
    reason: 'rate-limited',
  });
  await assert.rejects(adapter.callTool({ ...CALL, name: 'new' }), {
    reason: undefined,
    message: 'Why.',
  });
});
