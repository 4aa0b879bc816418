import type { AuthProvider, FetchLike, OAuthClientProvider } from '@modelcontextprotocol/client';
import type { ProgramInfo } from '../../core/adapter.js';
import type { AuthSettings } from '../../core/control.js';

export interface SharingOptions {
  /**
   * The adapter serves one user, who owns its servers. Every tool call then counts as that user's,
   * and errors include a server's internal messages. It is the default in a browser.
   */
  singleUser?: boolean;
}

export interface ConnectOptions extends AuthSettings, SharingOptions {
  /** The server's id. Defaults to the URL's host. */
  id?: string;
  headers?: HeadersInit;
  /** Replaces the global `fetch` for every request of this connection, those of OAuth included. */
  fetch?: FetchLike;
  /** Your own way to get a token, in place of `auth`. */
  authProvider?: AuthProvider | OAuthClientProvider;
  /** The client's name and version, as the server sees them. */
  clientInfo?: ProgramInfo;
  /**
   * Declares the sampling capability to a server before 2026-07-28. An element with
   * `handlers.createMessage` sets it.
   */
  canSample?: boolean;
}
