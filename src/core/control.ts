// What the elements can ask of the kit's own adapters, beyond the public `McpAdapter`.
import type { McpAdapter, ProgramInfo } from './adapter.js';
import type { McpUiError } from './errors.js';
import { OPERATION_NAMES, type OperationMethods } from './operations.js';
import type { Emitter } from './util/emitter.js';

/** `user`: another person. `sign-in`: the same one with new credentials, so retry denied loads. */
export type ScopeChange = 'user' | 'sign-in';

export type AuthMethod = 'oauth' | 'bearer';

export interface AuthSettings {
  /** How the user signs in: through an OAuth popup, or by pasting a token. */
  auth?: AuthMethod;
  /** A client id registered with the authorization server. Without it, the kit registers one. */
  oauthClientId?: string;
  /** Where you serve `oauth-callback.html`. It must be on the page's origin. */
  oauthRedirectUrl?: string;
  /** The exact OAuth scope. The kit then adds neither `offline_access` nor `prompt=consent`. */
  oauthScope?: string;
}

export interface SignInRequest {
  /** The window that opens the popup. */
  view?: Window;
  token?: string;
  /** The error that the user wants to mend, which may name a missing scope. */
  refusal?: McpUiError;
}

/** A way to sign in: the page's own login, the backend's (`createConnections`), or an adapter's. */
export interface SignIn {
  /** Absent when the sign-in is the site's own login (`handlers.signIn`). */
  readonly method?: AuthMethod;
  readonly isSignedIn: boolean;
  /** A sign-in that is under way, or why the last one failed. */
  readonly attempt: 'waiting' | McpUiError | undefined;
  /** Call it during a click, which is when a browser allows a popup. */
  start(request: SignInRequest): Promise<void>;
}

/** The sign-in of an adapter that connects to one server and keeps the user's tokens itself. */
export interface AdapterSignIn extends SignIn {
  readonly changes: Emitter<'signed-in' | 'signed-out' | 'status'>;
  signOut(): void;
  /** Rereads the tab's stored tokens, which another page in this tab may have changed. */
  restore(): void;
}

/** What an element adds to the settings of a connection that it uses. */
export interface ConnectionSettings extends AuthSettings {
  clientInfo?: ProgramInfo;
  canSample?: boolean;
}

/** An app that is known by its tool or its URI, on a server that may not be known yet. */
export interface AppName {
  server?: string;
  tool?: string;
  uri?: string;
}

/** The response of the backend's `app` route. Without `result`, the tool has no app. */
export interface AppAnswer {
  server: string;
  uri?: string;
  result?: unknown;
}

/** The backend's `app` route, which finds a tool's app and reads it in one request. */
export interface AppRoute {
  /** The adapter's original methods. `appRouteOf` checks that none has been replaced. */
  methods: OperationMethods;
  /** Never rejects. Without an answer, the app is read in the ordinary way. */
  read(name: AppName, signal: AbortSignal): Promise<AppAnswer | undefined>;
}

/** Lets elements manage the servers that a user has added, which the backend stores. */
export interface BackendControl {
  /** One request to one of the handler's routes. With a body, it is a POST. */
  ask<T>(
    route: string,
    sent: { query?: Record<string, string | undefined>; body?: object; signal?: AbortSignal },
  ): Promise<T>;
  /** Sends change notifications for all lists of this server. */
  noteChange(server: string): void;
  /** The servers that the user has signed in to from this page. */
  readonly signedIn: Set<string>;
}

/** On the backend: the servers that one user has added, as tool approvals need them. */
export interface OwnServers {
  readonly user: string;
  /** The server's address, as of the adapter's last request for this user. */
  addressOf(server: string): string | undefined;
  isAlwaysAllowed(server: string, tool: string): Promise<boolean>;
  allowAlways(server: string, tool: string): Promise<void>;
}

/** A tool call whose result is recorded in a snapshot. */
export interface Example {
  title: string | undefined;
  arguments: Record<string, unknown>;
}

/** A server's entry for the settings file of another MCP client. */
export type Connect =
  | { type: 'http' | 'sse'; url: string; headers?: Record<string, string> }
  | { type: 'stdio'; command: string; args: string[]; env?: Record<string, string> };

export interface AdapterControl {
  readonly backend?: BackendControl;
  readonly ownServers?: OwnServers;
  readonly hasPolicy?: true;
  /** Ends what was opened with the last credentials: a session, or a notification stream. */
  reconnect(change?: ScopeChange): void;
  configure?(settings: ConnectionSettings): void;
  readonly signIn?: AdapterSignIn;
  readonly appRoute?: AppRoute;
  /** Fires when the server list may have changed. A `ChangeNotice` would need a server's id. */
  readonly serversOutdated?: Emitter<void>;
  /** The id of the server, for an adapter that can only ever have one. */
  readonly soleServer?: string;
  /** The adapter is a snapshot with no server behind it, so any result is a recording. */
  readonly isStatic?: true;
  readonly examples?: (server: string, tool: string) => Example[];
  readonly connectOf?: (server: string) => Connect | undefined;
}

// Symbols, so that they survive `{ ...adapter }` and cannot clash with an adapter's own members.
const CONTROL = Symbol.for('mcp-web-components.control');
const ROOT = Symbol.for('mcp-web-components.root');

export const controlOf = (adapter: McpAdapter | undefined): AdapterControl | undefined =>
  adapter && (Reflect.get(adapter, CONTROL) as AdapterControl | undefined);

/** The innermost adapter behind any wrappers, such as `withPolicy`. */
export const rootOf = (adapter: McpAdapter): McpAdapter =>
  (Reflect.get(adapter, ROOT) as McpAdapter | undefined) ?? adapter;

/** `inner` is the adapter that this one wraps, if any. */
export const withControl = <Adapter extends McpAdapter>(
  adapter: Adapter,
  control: AdapterControl | undefined,
  inner: McpAdapter = adapter,
): Adapter => Object.assign(adapter, { [CONTROL]: control, [ROOT]: rootOf(inner) });

/** `undefined` if a policy or a wrapper has replaced a method, which the route would bypass. */
export function appRouteOf(adapter: McpAdapter): AppRoute | undefined {
  const route = controlOf(adapter)?.appRoute;
  return OPERATION_NAMES.every((name) => adapter[name] === route?.methods[name])
    ? route
    : undefined;
}
