// The messages, besides the app's JSON-RPC, between the frame, the relay (the script in the outer
// iframe) and the prelude (the script that runs first in the app's own, inner iframe).

/** Carries a random `key`, which only the relay's parent gets to see. */
export const RELAY_READY = 'ui/notifications/sandbox-proxy-ready';
/** Carries a `Launch`, the `key` from `RELAY_READY`, and the port for all later messages. */
export const RELAY_LAUNCH = 'ui/notifications/sandbox-resource-ready';

/** `allow-forms` lets `submit` events fire. The CSP's `form-action` still blocks the request. */
export const OPAQUE_SANDBOX = 'allow-scripts allow-forms';

/**
 * The base URL of a `srcdoc` app. Without it, a link to `#two` would resolve against the host page.
 * The `#mcp-base` fragment lets the prelude tell this URL from `location.href`.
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
  /** `url`: the app threw because it has no URL. `blank`: it did so, and now shows nothing. */
  kind: 'dialog' | 'script' | 'module' | 'url' | 'blank';
  /** The name of the dialog function, such as `confirm`, or the script's URL. */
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

/** Field types to check in each message, since an app on the relay's origin can send anything. */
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
