// What the frame, the relay and the prelude say to each other, beside the app's JSON-RPC.

export const RELAY_READY = 'ui/notifications/sandbox-proxy-ready';
/** Carries a `Launch`, and the port for everything after it. */
export const RELAY_LAUNCH = 'ui/notifications/sandbox-resource-ready';

/** Forms may submit so that their events fire. `form-action` keeps them from going anywhere. */
export const OPAQUE_SANDBOX = 'allow-scripts allow-forms';

export interface Launch {
  html: string;
  policy: string;
  allow: string;
  scheme: 'light' | 'dark';
  title: string;
}

export type ToRelay =
  { type: 'rpc'; json: string } | { type: 'look'; scheme: Launch['scheme']; title: string };

export type FromPrelude =
  | { type: 'link'; url: string }
  | { type: 'file'; name: string; mimeType: string; base64: string }
  | { type: 'blocked'; directive: string; uri: string }
  | { type: 'error'; text: string }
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
  escape: {},
  leaving: {},
  document: {},
  left: {},
};
