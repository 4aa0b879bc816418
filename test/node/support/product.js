// A chat product without its page: two instances on one store, and a real server for each user.
import { Server, createMcpHandler } from '@modelcontextprotocol/server';
import { onAbort } from '../../../src/core/util/async.ts';
import { memoryStore } from '../../../src/entries/server.ts';
import { instance } from '../../e2e/support/own-servers.js';
import { tool } from './fake-adapter.js';
import { listenFetch } from './http.js';

const READ_ONLY = { annotations: { readOnlyHint: true } };

/** `look` only reads, and `wipe` has no hints. `slow` has none either, and runs until it is stopped. */
const firstTools = () => [tool('look', '', READ_ONLY), tool('wipe'), tool('slow')];

export async function serveProduct(t, options) {
  const accounts = new Map();
  const endpoint = (account, token) =>
    createMcpHandler(() => {
      const server = new Server({ name: 'shop', version: '1' }, { capabilities: { tools: {} } });
      server.setRequestHandler('tools/list', () => ({ tools: account.tools }));
      server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
        account.log.push({ token, tool: params.name, ...params.arguments });
        if (params.name === 'slow') await new Promise((done) => onAbort(mcpReq.signal, done));
        return { content: [{ type: 'text', text: `Ran ${params.name}` }] };
      });
      return server;
    });
  const { url } = await listenFetch(t, (request) => {
    const account = accounts.get(new URL(request.url).pathname.slice(1));
    const token = request.headers.get('authorization')?.replace('Bearer token-', '');
    return account.intercept?.(request) ?? endpoint(account, token).fetch(request);
  });
  const store = memoryStore();
  const instances = [0, 1].map(() => instance(t, { store, ...options }));
  return {
    store,
    instances,
    /** Each user's server has its own address, and the same id as every other user's. */
    async addUser(name) {
      const account = { name, tools: firstTools(), log: [] };
      accounts.set(name, account);
      const server = { url: `${url}/${name}`, title: 'The shop', token: `token-${name}` };
      await instances[0].connections.of(name).add(server);
      return account;
    },
    async catalogOf(name, index = 0) {
      const { catalog } = instances[index].connections.of(name);
      await catalog.refresh();
      return catalog;
    },
  };
}
