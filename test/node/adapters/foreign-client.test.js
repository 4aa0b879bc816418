import assert from 'node:assert/strict';
import { test } from 'node:test';
import { clientAdapter } from '../../../src/entries/client.ts';
import { linkedPair } from '../support/mcp-servers.js';
import { Scenario } from '../support/scenario.js';
import { until } from '../support/until.js';

/** Shaped like the result of `createMCPClient` in versions 1 and 2 of `@ai-sdk/mcp`. */
function aiSdkClient() {
  const ignore = async () => {};
  const client = { request: ignore, tools: ignore, toolsFromDefinitions: ignore, closes: 0 };
  return Object.assign(client, { close: async () => void client.closes++ });
}

test('a client that is not from the MCP SDK is refused by name, and the others work', async (t) => {
  const { client } = await linkedPair(t, new Scenario(), 'v2');
  const [given, returned] = [aiSdkClient(), aiSdkClient()];
  const refused = {
    given: [given, /@ai-sdk\/mcp/],
    returned: [async () => returned, /@ai-sdk\/mcp/],
    promised: [Promise.resolve(client), /a promise/],
    url: ['https://example.com/mcp', /not a client/],
    nothing: [async () => undefined, /not a client/],
  };
  const sources = Object.entries(refused).map(([id, [source]]) => [id, source]);
  const adapter = clientAdapter({ ...Object.fromEntries(sources), good: client });
  for (const [server, [, message]] of Object.entries(refused))
    await assert.rejects(adapter.listTools({ server }), { reason: 'bad-property', message });
  assert.equal((await adapter.listServers()).length, 6);
  assert.ok((await adapter.listTools({ server: 'good' })).tools.length);
  await until(() => returned.closes);
  assert.equal(given.closes, 0);
});
