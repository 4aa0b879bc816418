// The relay runs in the sandbox page, and passes messages between the host page and the app. It
// applies the app's CSP to itself before it creates the app's iframe, which inherits it. So no
// markup runs ahead of the CSP, and `frame-src` here stops the app from navigating away.
import { canWrite, srcdocIn, writtenIn } from './app-document.js';
import {
  OPAQUE_SANDBOX,
  RELAY_LAUNCH,
  RELAY_READY,
  SRCDOC_BASE,
  type Appearance,
  type FromPrelude,
  type FromRelay,
  type Launch,
  type ToRelay,
} from './messages.js';
import prelude from './prelude/index.ts?script';

/** How long a reloading app has to come back. */
const RETURN_MS = 1_500;
const PRELUDE_NOTES = ['link', 'file', 'blocked', 'error', 'drawn', 'escape', 'problem', 'receipt'];

const randomKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

// When the frame is in a pop-out window, the launch message comes from the window that loaded the
// kit, which is not the parent. It is trusted if it has this key, which only the parent was sent.
const key = randomKey();
addEventListener('message', function launch(event: MessageEvent): void {
  const [host] = event.ports;
  const isFromHost = event.source === parent || event.data?.params?.key === key;
  if (!isFromHost || event.data?.method !== RELAY_LAUNCH || !host) return;
  removeEventListener('message', launch);
  run(event.data.params as Launch, host, event.origin);
});
if (parent !== self)
  parent.postMessage({ jsonrpc: '2.0', method: RELAY_READY, params: { key } }, '*');

/** Whether the app gets this origin. Any site can frame us, so only for a listed, foreign one. */
function lendsOrigin(embedder: string): boolean {
  const list = document.querySelector<HTMLMetaElement>('meta[name="mcp-embedders"]')?.content;
  const listed = list?.split(/[\s,]+/).some((entry) => entry.replace(/\/$/, '') === embedder);
  return !!listed && ![location.origin, 'null', ''].includes(embedder);
}

function run(
  { html, policy, allow, ...launchedAs }: Launch,
  host: MessagePort,
  embedder: string,
): void {
  const tell = (message: FromRelay): void => host.postMessage(message);
  const lends = lendsOrigin(embedder);
  const hasUrl = lends && canWrite();
  // The app inherits this `<base>`. Added before the CSP, it needs no exception in `base-uri`.
  if (!hasUrl) document.head.appendChild(document.createElement('base')).href = SRCDOC_BASE;
  const meta = document.createElement('meta');
  meta.httpEquiv = 'Content-Security-Policy';
  meta.content = policy;
  document.head.append(meta);

  const frame = document.createElement('iframe');
  if (!lends && origin !== 'null') {
    tell({
      type: 'warning',
      text: `${embedder} is not in the sandbox page's mcp-embedders, so the app gets no origin.`,
    });
  }
  frame.setAttribute('sandbox', lends ? `${OPAQUE_SANDBOX} allow-same-origin` : OPAQUE_SANDBOX);
  frame.allow = allow;
  frame.style.cssText = 'position:fixed;inset:0;width:100%;height:100%;border:0';

  /** The port of the app's current document. Without one, JSON-RPC from the iframe is ignored. */
  let app: MessagePort | undefined;
  let returnTimer: ReturnType<typeof setTimeout> | undefined;
  let appearance: Appearance = launchedAs;
  const applyAppearance = (): void => {
    // If an iframe and its parent differ in `color-scheme`, the browser makes the iframe opaque.
    document.documentElement.style.colorScheme = appearance.scheme;
    frame.title = appearance.title;
    app?.postMessage(appearance);
  };
  const tellViewport = (): void =>
    tell({ type: 'viewport', width: innerWidth, height: innerHeight });

  // Identifies the app's document. A site that it navigates to has its window, but not this token.
  const token = randomKey();
  const noteLeaving = (): void => {
    if (app) returnTimer = setTimeout(() => tell({ type: 'left' }), RETURN_MS);
    app = undefined;
  };
  addEventListener('message', ({ source, data, ports }: MessageEvent) => {
    // A message sent during `pagehide` loses its `source`, so only the token is checked.
    if (data === token && !ports[0]) return noteLeaving();
    if (source !== frame.contentWindow) return;
    if (data === token && ports[0]) {
      clearTimeout(returnTimer);
      const port = (app = ports[0]);
      port.onmessage = ({ data: note }: MessageEvent<FromPrelude>): void => {
        // The app can get hold of this port, so forward only the prelude's own message types.
        if (PRELUDE_NOTES.includes(note.type)) tell(note);
        else if (note.type === 'leaving' && app === port) noteLeaving();
      };
      applyAppearance();
      tell({ type: 'document' });
    } else if (app && data?.jsonrpc === '2.0') {
      const gesture = navigator.userActivation?.isActive ?? false;
      tell({ type: 'rpc', json: serialise(data), gesture });
    }
  });
  host.onmessage = ({ data }: MessageEvent<ToRelay>): void => {
    if (data.type === 'look') {
      appearance = data;
      applyAppearance();
    } else if (app) frame.contentWindow?.postMessage(JSON.parse(data.json), '*');
  };
  addEventListener('resize', tellViewport);

  const appDocument = (hasUrl ? writtenIn : srcdocIn)(frame);
  function load(): void {
    const dark = appearance.scheme === 'dark' ? ' data-dark' : '';
    appDocument.load(
      `<!doctype html><script data-token="${token}"${dark}>${prelude}</script>${html}`,
    );
  }
  addEventListener(
    'securitypolicyviolation',
    ({ effectiveDirective: directive, blockedURI: uri }) => {
      if (directive === 'frame-src' && appDocument.isReload(uri)) load();
      else tell({ type: 'blocked', directive, uri });
    },
  );

  applyAppearance();
  load();
  tellViewport();
}

/** Sent as a string, so that the host can check the size before parsing, and gets only JSON. */
function serialise(message: { id?: unknown }): string {
  try {
    return JSON.stringify(message);
  } catch {
    // Send only the id. That is an invalid request, so the app gets an error and does not hang.
    const { id } = message;
    return JSON.stringify({
      id: typeof id === 'number' || typeof id === 'string' ? id : undefined,
    });
  }
}
