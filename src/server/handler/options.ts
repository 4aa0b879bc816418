import type { McpAdapter } from '../../core/adapter.js';
import type { CallStore } from '../../core/store/call-store.js';
import type { ConnectionRequest, ConnectionRoute } from '../../core/wire/connections.js';
import type { ActionType } from '../../core/wire/routes.js';

/** What a request wants to do. */
export interface Action {
  type: ActionType | ConnectionRoute;
  server?: string;
  name?: string;
  uri?: string;
  arguments?: Record<string, unknown>;
  /** An app's own metadata for its call. */
  _meta?: Record<string, unknown>;
  /** The address of a server to add, as the user has pasted it. */
  url?: string;
}

/** What the handler needs of `createConnections`, without importing it. Hosts use only `of`. */
export interface HandlerConnections {
  readonly store: CallStore;
  /** Wraps a store so that each value is encrypted. */
  sealed(store: CallStore): CallStore;
  of(user: string): { readonly adapter: McpAdapter };
  /** Serves a connection route. `createHandler` calls it once `authorize` has allowed that. */
  serve(user: string, request: ConnectionRequest): Promise<unknown>;
}

export interface HandlerOptions {
  /** The adapter, or a function that picks one per request. Optional with `connections`. */
  adapter?: McpAdapter | ((request: Request) => McpAdapter | Promise<McpAdapter>);
  /** Each user's own servers, from `createConnections`. It needs `userOf`. */
  connections?: HandlerConnections;
  /**
   * Called for each action of a request. Only `true` allows it, and `'signed-out'` refuses with
   * HTTP 401. For `servers` and `events` it is called again for each server in the response.
   */
  authorize: (
    request: Request,
    action: Action,
  ) => boolean | 'signed-out' | Promise<boolean | 'signed-out'>;
  /** Other origins that may call the routes, with credentials. */
  allowedOrigins?: readonly string[];
  maxBodyBytes?: number;
  /** A store that all instances share, so that a resent tool call runs only once. */
  callStore?: CallStore;
  /**
   * The id of the request's user, who alone may answer their calls' elicitations. Without it, each
   * call is treated as a different user's.
   */
  userOf?: (request: Request) => string | undefined | Promise<string | undefined>;
  /** The pause between heartbeats on a stream. Keep it below your proxy's idle timeout. */
  heartbeatMs?: number;
  /** Gets upstream errors in full, unlike the browser. Defaults to `console.error`. */
  onError?: (error: unknown, request: Request) => void;
}
