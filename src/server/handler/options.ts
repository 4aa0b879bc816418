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

/** What the handler needs of `createConnections`, whose code it does not load. Only `of` is for hosts. */
export interface HandlerConnections {
  readonly store: CallStore;
  /** The same store, with each value sealed. */
  sealed(store: CallStore): CallStore;
  of(user: string): { readonly adapter: McpAdapter };
  /** Answers a route for `createHandler`, which has asked `authorize`. */
  serve(user: string, request: ConnectionRequest): Promise<unknown>;
}

export interface HandlerOptions {
  /** The adapter, or a function that picks one for the request's user. With `connections`, it can be left out. */
  adapter?: McpAdapter | ((request: Request) => McpAdapter | Promise<McpAdapter>);
  /** Each user's own servers, from `createConnections`. It needs `userOf`. */
  connections?: HandlerConnections;
  /**
   * Asked for all that a request would do or return. Only `true` allows, and `'signed-out'` refuses
   * with HTTP 401. On `servers` and `events` it is asked again for each server that would be named.
   */
  authorize: (
    request: Request,
    action: Action,
  ) => boolean | 'signed-out' | Promise<boolean | 'signed-out'>;
  /** Other origins that may call the routes, with credentials. */
  allowedOrigins?: readonly string[];
  maxBodyBytes?: number;
  /** Shared by all instances, so that a repeated call joins the first wherever it arrives. */
  callStore?: CallStore;
  /**
   * The id of the request's user, who alone may answer their calls' elicitations. Without it, each
   * call is treated as a different user's.
   */
  userOf?: (request: Request) => string | undefined | Promise<string | undefined>;
  /** The pause between heartbeats on a stream. Keep it below your proxy's idle timeout. */
  heartbeatMs?: number;
  /** Gets each upstream failure whole, since the browser does not. Defaults to `console.error`. */
  onError?: (error: unknown, request: Request) => void;
}
