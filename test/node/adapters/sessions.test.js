// A session on an older server is deleted, however its connection ends.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectAdapter } from '../../../src/entries/client.ts';
import { listenGateway } from '../support/http.js';
import { sessionServer } from '../support/mcp-servers.js';
import { Scenario } from '../support/scenario.js';
import { deferred, until } from '../support/until.js';

/** `intercept(forward)` handles the requests for one method. */
async function setUp(t, method, intercept) {
  const remote = await sessionServer(t, new Scenario());
  const { url } = await listenGateway(t, remote.url, (_, message, forward) =>
    message.method === method ? intercept(forward) : undefined,
  );
  const adapter = connectAdapter(url, { id: 'a' });
  t.after(() => adapter.close());
  const isDeleted = () =>
    remote.sessions.size === 1 && [...remote.sessions.values()].every((each) => !each.transport);
  return { adapter, isDeleted };
}

for (const method of ['initialize', 'notifications/initialized'])
  test(`a session is deleted if its only request is aborted during ${method}`, async (t) => {
    const user = new AbortController();
    const aborted = deferred();
    const { adapter, isDeleted } = await setUp(t, method, async (forward) => {
      const answer = await forward();
      user.abort();
      return aborted.promise.then(() => answer);
    });
    await assert.rejects(adapter.listTools({ server: 'a' }, { signal: user.signal }), {
      name: 'AbortError',
    });
    aborted.resolve();
    await until(isDeleted);
  });

test('a session is deleted if the rest of its handshake fails', async (t) => {
  const refuse = () => new Response(null, { status: 429 });
  const { adapter, isDeleted } = await setUp(t, 'notifications/initialized', refuse);
  await assert.rejects(adapter.listTools({ server: 'a' }), { reason: 'rate-limited' });
  await until(isDeleted);
});
