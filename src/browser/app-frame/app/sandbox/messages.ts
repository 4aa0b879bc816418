// What the frame, the relay and the prelude say to each other, beside the app's JSON-RPC.

/** Carries a random `key`, which only the relay's parent gets to see. */
export const RELAY_READY = 'ui/notifications/sandbox-proxy-ready';
/** Carries a `Launch` with that `key`, and the port for everything after it. */
export const RELAY_LAUNCH = 'ui/notifications/sandbox-resource-ready';

/** Forms may submit so that their events fire. `form-action` keeps them from going anywhere. */
export const OPAQUE_SANDBOX = 'allow-scripts allow-forms';

/**
 * The base URL of an app that has no URL. It makes `#two` a place in the app, where it would
 * otherwise be one on the host's page. Its own fragment tells it apart from `location.href`.
 */
export const SRCDOC_BASE = 'about:srcdoc#mcp-base';

export interface Appearance {
  scheme: 'light' | 'dark';
  title: string;
  /** The app has reported more height than the frame can give it. */
  isClipped: boolean;
}

export interface Launch extends Appearance {
  html: string;
  policy: string;
  allow: string;
}

export type ToRelay = { type: 'rpc'; json: string } | ({ type: 'look' } & Appearance);

/** Ordinary web code that did not work in the sandbox. */
export interface Problem {
  type: 'problem';
  /** With `url` the app has thrown for lack of a URL, and with `blank` it then shows nothing. */
  kind: 'dialog' | 'script' | 'module' | 'url' | 'blank';
  /** The dialog's function, or the script's URL. */
  subject: string;
  /** The app's origin. */
  origin: string;
}

export type FromPrelude =
  | Problem
  /** The app has read a partial input. */
  | { type: 'receipt' }
  | { type: 'link'; url: string }
  | { type: 'file'; name: string; mimeType: string; base64: string }
  | { type: 'blocked'; directive: string; uri: string }
  | { type: 'error'; text: string }
  | { type: 'drawn'; height: number }
  | { type: 'escape' }
  | { type: 'leaving' };

export type FromRelay =
  | FromPrelude
  | { type: 'document' }
  | { type: 'left' }
  | { type: 'rpc'; json: string; gesture: boolean }
  | { type: 'viewport'; width: number; height: number }
  | { type: 'warning'; text: string };

/** The type of each field, by message. An app that shares the relay's origin can send anything. */
export const FROM_RELAY_FIELDS: Record<FromRelay['type'], Record<string, string>> = {
  link: { url: 'string' },
  file: { name: 'string', mimeType: 'string', base64: 'string' },
  blocked: { directive: 'string', uri: 'string' },
  error: { text: 'string' },
  warning: { text: 'string' },
  rpc: { json: 'string', gesture: 'boolean' },
  viewport: { width: 'number', height: 'number' },
  drawn: { height: 'number' },
  problem: { kind: 'string', subject: 'string', origin: 'string' },
  receipt: {},
  escape: {},
  leaving: {},
  document: {},
  left: {},
};
