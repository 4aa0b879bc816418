// What the elements can ask of the kit's own adapters, beyond the public `McpAdapter`.
import type { McpAdapter, ProgramInfo } from './adapter.js';
import type { McpUiError } from './errors.js';
import { OPERATION_NAMES, type OperationMethods } from './operations.js';
import type { Emitter } from './util/emitter.js';

/** `sign-in`: the same user has new credentials, so what was refused is worth asking for again. */
export type ScopeChange = 'user' | 'sign-in';

export type AuthMethod = 'oauth' | 'bearer';

export interface AuthSettings {
  /** How the user signs in: through an OAuth popup, or by pasting a token. */
  auth?: AuthMethod;
  /** A client id that is registered with the authorization server. Without it, the kit registers. */
  oauthClientId?: string;
  /** Where you serve `oauth-callback.html`. It must be on the page's origin. */
  oauthRedirectUrl?: string;
  /** Exactly the scope to ask for. The kit then adds neither `offline_access` nor `prompt=consent`. */
  oauthScope?: string;
}

export interface SignInRequest {
  /** The window that opens the popup. */
  view?: Window;
  /** What the user has pasted. */
  token?: string;
  /** The error that the user wants to mend, which may name a missing scope. */
  refusal?: McpUiError;
}

/** A way to sign in: the page's own login, the backend's (`createConnections`), or an adapter's. */
export interface SignIn {
  /** The page's own login has none. */
  readonly method?: AuthMethod;
  readonly isSignedIn: boolean;
  /** A sign-in that is under way, or why the last one failed. */
  readonly attempt: 'waiting' | McpUiError | undefined;
  /** Call it during a click, which is when a browser allows a popup. */
  start(request: SignInRequest): Promise<void>;
}

/** The sign-in of an adapter that connects to one server, and keeps the user's tokens itself. */
export interface AdapterSignIn extends SignIn {
  readonly changes: Emitter<'signed-in' | 'signed-out' | 'status'>;
  signOut(): void;
  /** Takes over what the tab has stored, which another of its pages may have changed. */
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

/** Without `result`, the tool has no app. */
export interface AppAnswer {
  server: string;
  uri?: string;
  result?: unknown;
}

/** The backend's `app` route, which finds a tool's app and reads it in one request. */
export interface AppRoute {
  /** The adapter's own methods, whose work the route does. */
  methods: OperationMethods;
  /** Never rejects. Without an answer, the app is read in the ordinary way. */
  read(name: AppName, signal: AbortSignal): Promise<AppAnswer | undefined>;
}

/** For the user's own servers, which the backend keeps. */
export interface BackendControl {
  /** One request to one of the handler's routes. With a body, it is a POST. */
  ask<T>(
    route: string,
    sent: { query?: Record<string, string | undefined>; body?: object; signal?: AbortSignal },
  ): Promise<T>;
  /** Tells the page that all lists of this server may have changed. */
  noteChange(server: string): void;
  /** The servers that the user has signed in to from this page. */
  readonly signedIn: Set<string>;
}

/** On the backend, what a model's call needs to know of one user's own servers. */
export interface OwnServers {
  readonly user: string;
  /** As of the last request. */
  addressOf(server: string): string | undefined;
  isAlwaysAllowed(server: string, tool: string): Promise<boolean>;
  allowAlways(server: string, tool: string): Promise<void>;
}

/** A call whose result was recorded. */
export interface Example {
  title: string | undefined;
  arguments: Record<string, unknown>;
}

/** How other programs connect to a server, as its entry in their settings. */
export type Connect =
  | { type: 'http' | 'sse'; url: string; headers?: Record<string, string> }
  | { type: 'stdio'; command: string; args: string[]; env?: Record<string, string> };

export interface AdapterControl {
  readonly backend?: BackendControl;
  readonly ownServers?: OwnServers;
  /** It is a wrapper from `withPolicy`. */
  readonly hasPolicy?: true;
  /** Ends what was opened with the last credentials: a session, or a notification stream. */
  reconnect(change?: ScopeChange): void;
  configure?(settings: ConnectionSettings): void;
  readonly signIn?: AdapterSignIn;
  readonly appRoute?: AppRoute;
  /** A server may have joined or left. No `ChangeNotice` can say so without that server's id. */
  readonly serversOutdated?: Emitter<void>;
  /** The id of the server, for an adapter that can only ever have one. */
  readonly soleServer?: string;
  /** It can send nothing to a server. A result that it gives was recorded. */
  readonly isStatic?: true;
  readonly examples?: (server: string, tool: string) => Example[];
  readonly connectOf?: (server: string) => Connect | undefined;
}

// Symbols, so that they survive `{ ...adapter }` and cannot clash with an adapter's own members.
const CONTROL = Symbol.for('mcp-web-components.control');
const ROOT = Symbol.for('mcp-web-components.root');

export const controlOf = (adapter: McpAdapter | undefined): AdapterControl | undefined =>
  adapter && (Reflect.get(adapter, CONTROL) as AdapterControl | undefined);

/** The innermost adapter of a wrapper, and any other adapter itself. */
export const rootOf = (adapter: McpAdapter): McpAdapter =>
  (Reflect.get(adapter, ROOT) as McpAdapter | undefined) ?? adapter;

/** `inner` is the adapter that this one wraps, if any. */
export const withControl = <Adapter extends McpAdapter>(
  adapter: Adapter,
  control: AdapterControl | undefined,
  inner: McpAdapter = adapter,
): Adapter => Object.assign(adapter, { [CONTROL]: control, [ROOT]: rootOf(inner) });

/** Nothing if a policy or the page has replaced one of the adapter's methods, which the route would bypass. */
export function appRouteOf(adapter: McpAdapter): AppRoute | undefined {
  const route = controlOf(adapter)?.appRoute;
  return OPERATION_NAMES.every((name) => adapter[name] === route?.methods[name])
    ? route
    : undefined;
}
