// Runs in the sandbox page. It takes the app's policy on itself and only then makes the app's
// frame, which inherits it: no markup can run ahead of the policy, and `frame-src` here stops the
// app from navigating away.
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

// When the frame is in a pop-out window, the launch comes from the window that loaded the kit,
// which is not the parent. It proves itself with the key that the parent was given.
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

/** Any site can frame this page, so only a listed embedder on another origin lends it to an app. */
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
  // The app inherits this base. Set ahead of the policy, it needs no exception in `base-uri`.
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

  /** The port of the app's current document. Without one, whatever is in the frame is mute. */
  let app: MessagePort | undefined;
  let returnTimer: ReturnType<typeof setTimeout> | undefined;
  let appearance: Appearance = launchedAs;
  const applyAppearance = (): void => {
    // Where the two sides of a frame differ in scheme, the browser paints a solid backdrop.
    document.documentElement.style.colorScheme = appearance.scheme;
    frame.title = appearance.title;
    app?.postMessage(appearance);
  };
  const tellViewport = (): void =>
    tell({ type: 'viewport', width: innerWidth, height: innerHeight });

  // A page that the app navigates to has the same window, but not this token.
  const token = randomKey();
  const noteLeaving = (): void => {
    if (app) returnTimer = setTimeout(() => tell({ type: 'left' }), RETURN_MS);
    app = undefined;
  };
  addEventListener('message', ({ source, data, ports }: MessageEvent) => {
    // A document that has gone is no longer the source of its last message.
    if (data === token && !ports[0]) return noteLeaving();
    if (source !== frame.contentWindow) return;
    if (data === token && ports[0]) {
      clearTimeout(returnTimer);
      const port = (app = ports[0]);
      port.onmessage = ({ data: note }: MessageEvent<FromPrelude>): void => {
        // The app can get hold of this port, so nothing that arrives on it counts as the relay's own word.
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

/** As text, the host can measure a message before it parses it, and gets nothing but JSON. */
function serialise(message: { id?: unknown }): string {
  try {
    return JSON.stringify(message);
  } catch {
    // The id alone is an invalid request, which the host answers as one.
    const { id } = message;
    return JSON.stringify({
      id: typeof id === 'number' || typeof id === 'string' ? id : undefined,
    });
  }
}
