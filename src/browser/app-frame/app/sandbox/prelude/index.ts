// Runs in the app's document, ahead of its markup. It is no security boundary: the app can
// undo any of it.
import type { Appearance, FromPrelude } from '../messages.js';
import { followScheme } from './color-scheme.js';
import { routeLinks } from './links.js';
import { scrollWhenClipped } from './overflow.js';
import { watchForProblems } from './problems.js';
import { supplyStorage } from './storage.js';

/** Caps the reports, so that an app with many blocked images stays under the message rate limit. */
const MAX_REPORTS = 100;
/** Delays the receipt for a partial input, so the app can draw and stay under the rate limit. */
const RECEIPT_MS = 16;

// Read now, because an app's own `var origin` would replace it.
const appOrigin = origin;
const script = document.currentScript as HTMLScriptElement;
const { port1: relay, port2 } = new MessageChannel();
const { token } = script.dataset;
parent.postMessage(token, '*', [port2]);
script.remove();

const tell = (note: FromPrelude): void => relay.postMessage(note);
let reports = 0;
const report = (note: FromPrelude): void => {
  if (++reports <= MAX_REPORTS) tell(note);
};

const setScheme = followScheme('dark' in script.dataset ? 'dark' : 'light');
const setClipped = scrollWhenClipped();
relay.onmessage = ({ data }: MessageEvent<Appearance>): void => {
  setScheme(data.scheme);
  setClipped(data.isClipped);
};
supplyStorage();
routeLinks(tell);
watchForProblems(
  (kind, subject = '') => report({ type: 'problem', kind, subject, origin: appOrigin }),
  appOrigin,
);

addEventListener('message', ({ data }) => {
  if (data?.method === 'ui/notifications/tool-input-partial')
    setTimeout(() => tell({ type: 'receipt' }), RECEIPT_MS);
});

addEventListener('securitypolicyviolation', ({ effectiveDirective, blockedURI }) =>
  report({ type: 'blocked', directive: effectiveDirective, uri: blockedURI }),
);
addEventListener('error', ({ message }) => report({ type: 'error', text: String(message) }));
addEventListener('unhandledrejection', ({ reason }) =>
  report({ type: 'error', text: String(reason) }),
);
// Plain HTML makes no handshake, so tell the frame here that there is something to show.
function tellIfDrawn(): void {
  const { body, documentElement } = document;
  if (!body?.innerText.trim() && !body?.querySelector('img, svg, canvas, video, input')) return;
  tell({ type: 'drawn', height: Math.max(documentElement.offsetHeight, body.scrollHeight) });
}
// Firefox 153 can fire `load` before the iframe has a size. Heights are 0 until the first `resize`.
addEventListener('load', () =>
  innerWidth ? tellIfDrawn() : addEventListener('resize', tellIfDrawn, { once: true }),
);
addEventListener('keydown', ({ key, defaultPrevented }) => {
  if (key === 'Escape' && !defaultPrevented) tell({ type: 'escape' });
});
addEventListener('pagehide', ({ persisted, isTrusted }) => {
  if (!isTrusted || persisted) return;
  tell({ type: 'leaving' });
  // In WebKitGTK 2.50, the next document's first messages can overtake `leaving` on the port.
  // A message to the parent window keeps its order, so the relay is told that way too.
  parent.postMessage(token, '*');
});
