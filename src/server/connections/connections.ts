import type { RecordStore } from '../../core/store/call-store.js';
import type { HandlerConnections } from '../handler/options.js';
import { checkOptions, type ConnectionsOptions } from './options.js';
import { ROUTES } from './routes.js';
import { SealedStore } from './sealed-store.js';
import { Site } from './site.js';
import type { UserAdapter } from './user-adapter.js';
import { User, type UserServers } from './user-servers.js';

export interface Connections extends HandlerConnections {
  /** One user's servers. This is cheap, so call it for each request. */
  of(user: string): UserServers;
  /** Closes all users' connections. A later request reconnects. */
  close(): Promise<void>;
}

/**
 * Keeps each user's own MCP servers, and their sign-ins, on the backend.
 * @example
 * const connections = createConnections({ store: fileStore('.data/mcp'), secret });
 * const handler = createHandler({ connections, userOf, authorize });
 * await connections.of('ada').add({ url: 'https://mcp.example.com/mcp' });
 */
export function createConnections(options: ConnectionsOptions): Connections {
  checkOptions(options);
  const site = new Site(options);
  const open = new Set<UserAdapter>();
  // Weak, so that a `User` is freed once its connections have closed and the host has dropped it.
  const users = new Map<string, WeakRef<User>>();
  const collected = new FinalizationRegistry<string>((id) => {
    if (!users.get(id)?.deref()) users.delete(id);
  });

  function of(id: string): User {
    if (typeof id !== 'string' || !id)
      throw new TypeError("connections.of takes the user's id, as a string that is not empty.");
    let user = users.get(id)?.deref();
    if (!user) {
      users.set(id, new WeakRef((user = new User(site, id, open))));
      collected.register(user, id);
    }
    user.link.keepOpen();
    return user;
  }

  return {
    of,
    store: options.store,
    // The handler uses only `add`, `set` and `get`, which every `CallStore` has.
    sealed: (store) => new SealedStore(store as RecordStore, [options.secret].flat()),
    serve: (user, request) => ROUTES[request.route](of(user), request, site),
    close: async () => void (await Promise.all([...open].map((each) => each.close()))),
  };
}
