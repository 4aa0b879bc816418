import type { Root } from '@modelcontextprotocol/client';
import type { ServerPolicy } from '../../core/policy.js';

export interface StdioTarget {
  type: 'stdio';
  command: string;
  args: string[];
  env: Record<string, string>;
  /** A file of more variables, which is read at each start. Those in `env` win. */
  envFile?: string;
  /** The server gets this process's whole environment, not only basic variables such as `PATH`. */
  inheritsEnv?: boolean;
  cwd: string;
}

export interface UrlTarget {
  type: 'http' | 'sse';
  url: string;
  headers: Record<string, string>;
  /** Set when the file names no transport, so the URL may turn out to be an SSE server. */
  sseFallback?: boolean;
  cwd?: never;
}

export type ToolFilter = (name: string) => boolean;

export interface ServerSettings {
  target: StdioTarget | UrlTarget;
  policy: ServerPolicy;
  /** A tool must pass this as well as `policy`. */
  allowsTool?: ToolFilter;
}

export interface ServerEntry extends ServerSettings {
  id: string;
  /** Only the demo's default servers set this. */
  offer?: Offer;
}

/** Client capabilities to declare to a server, besides `CLIENT_CAPABILITIES`. */
export interface Offer {
  /** Asks a stdio server for the newest protocol, even if it would accept a 2025 one. */
  newestProtocol?: boolean;
  /** Passes the server's sampling requests on to the page. */
  sampling?: boolean;
  /**
   * The folders that the server is told of. Not for protocol 2026-07-28, where a handler for roots
   * makes the SDK take over all elicitation requests, so that none reaches the page.
   */
  roots?: Root[];
}

/** A server that a file names. Each is read separately, so a bad one does not stop the others. */
export interface ListedServer {
  id: string;
  /** Returns undefined if the user turned the server off. Throws the reason if it is unusable. */
  read: () => ServerSettings | undefined;
}

export interface Config {
  servers: ServerEntry[];
  /** A message for each server that was left out because it is unusable. */
  problems: string[];
  /** The config file, if the servers are from one. */
  file?: { path: string; reload(): Config };
}
