// The routes by which a user manages the servers that they have added. See docs/formats.md.
import type { JsonObject } from '../util/json.js';

/** A route's name is also the `type` that `authorize` sees. */
export type ConnectionRoute =
  | 'connections'
  | 'connection'
  | `connection-${'add' | 'update' | 'remove' | 'token' | 'sign-in' | 'callback' | 'sign-out'}`;

export interface ConnectionRequest {
  route: ConnectionRoute;
  /** The server's id. Empty for `connections` and `connection-add`, which name no server. */
  server: string;
  /** The body or the query, which nobody has checked yet. */
  fields: JsonObject;
  /** The origin of the page that asks. */
  origin: string;
}

export type ServerStatus = 'ready' | 'signed-out' | 'error' | 'off';

export interface ListedServer {
  id: string;
  /** The server's URL, with secrets in its query shown as `***`. */
  url: string;
  title: string;
  enabled: boolean;
  /** The tools that a model may run without asking. */
  alwaysAllowed: string[];
}

export interface ListedTool {
  name: string;
  title: string | undefined;
  summary: string;
  enabled: boolean;
}

export interface BegunSignIn {
  loginUrl: string;
  redirectUrl: string;
  state: string;
}

export interface ConnectionAnswers extends Record<ConnectionRoute, unknown> {
  connections: {
    servers: ListedServer[];
    offered: { url: string; title: string }[];
    hasOAuth: boolean;
  };
  connection: {
    status: ServerStatus;
    /** The server's error, in the format in which the other routes send errors. */
    failure?: object;
    hasToken: boolean;
    /** The name of the header that a pasted token goes in, unless it is a bearer token. */
    header?: string;
    /** The server has asked for a sign-in, if only for one tool. */
    takesSignIn: boolean;
    tools: ListedTool[];
  };
  'connection-add': { id: string; isKnown: boolean };
  'connection-sign-in': BegunSignIn;
}
