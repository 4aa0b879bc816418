// The frame's side of the sandbox: the outer iframe, and a channel that only its relay holds.
import type { Target } from '../../../../core/call/target.js';
import { McpUiError } from '../../../../core/errors.js';
import { MAX_APP_MESSAGES_PER_SECOND, MAX_APP_MESSAGE_CHARS, MB } from '../../../../core/limits.js';
import { sha256 } from '../../../../core/util/ids.js';
import { asRecord, sameJson } from '../../../../core/util/json.js';
import { quote } from '../../../../core/util/text.js';
import { windowOf } from '../../../ui/window.js';
import type { SandboxSettings } from '../../settings.js';
import { FloodMeter } from './flood-meter.js';
import {
  FROM_RELAY_FIELDS,
  OPAQUE_SANDBOX,
  RELAY_LAUNCH,
  RELAY_READY,
  type Appearance,
  type FromRelay,
  type Launch,
  type ToRelay,
} from './messages.js';
import { sandboxPage } from './page.js';
import { offeredFeatures } from './policy.js';
import relayScript from './relay.ts?script';

const RELAY_TIMEOUT_MS = 15_000;
/** The relay reports in before its page has loaded, so silence after `load` means it never ran. */
const AFTER_LOAD_MS = 1_500;

const blocked = (message: string, cause?: unknown): McpUiError =>
  new McpUiError('sandbox-blocked', message, { cause });

const INLINE_BLOCKED =
  "This page's Content Security Policy stops the inline sandbox. Serve the kit's sandbox.html and set sandbox-url to it.";

export class Sandbox {
  readonly iframe: HTMLIFrameElement;
  opened = false;
  /** The origin that the relay's messages must come from. */
  origin = 'null';

  readonly #receive: (message: FromRelay) => void;
  readonly #fail: (error: McpUiError) => void;
  readonly #listening = new AbortController();
  /** Resolves with the relay's key. */
  readonly #ready: Promise<unknown>;
  #markReady!: (key: unknown) => void;
  #isReady = false;
  #loads = 0;
  #silenceMessage = INLINE_BLOCKED;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #port: MessagePort | undefined;
  #appearance: Appearance | undefined;

  constructor(
    owner: Document,
    receive: (message: FromRelay) => void,
    fail: (error: McpUiError) => void,
  ) {
    this.iframe = owner.createElement('iframe');
    this.#receive = receive;
    this.#fail = fail;
    this.#ready = new Promise((resolve) => (this.#markReady = resolve));
    this.iframe.setAttribute('part', 'frame');
    this.iframe.referrerPolicy = 'no-referrer';
  }

  /** Makes the iframe ready to be put in the page, where it starts the relay. */
  async open({ sandboxUrl, allowPermissions }: SandboxSettings, target: Target): Promise<void> {
    const { iframe } = this;
    const { signal } = this.#listening;
    const url = sandboxUrl ? await resolveUrl(sandboxUrl, target) : undefined;
    signal.throwIfAborted();
    // A host page that is itself sandboxed has the `origin` "null", so check its URL's origin too.
    const foreign = url && url.origin !== origin && url.origin !== location.origin;
    if (foreign) this.origin = url.origin;
    iframe.setAttribute(
      'sandbox',
      foreign ? `${OPAQUE_SANDBOX} allow-same-origin` : OPAQUE_SANDBOX,
    );
    iframe.allow = offeredFeatures(allowPermissions);
    if (url) {
      iframe.src = url.href;
      this.#silenceMessage = `The page at sandbox-url, ${quote(url.href)}, did not start. It must be the kit's sandbox.html, served without the site's Content-Security-Policy and X-Frame-Options, and this page's frame-src must allow it.`;
    } else {
      try {
        iframe.srcdoc = sandboxPage(relayScript);
      } catch (cause) {
        throw blocked(INLINE_BLOCKED, cause);
      }
    }
    windowOf(iframe).addEventListener('message', (event) => this.#onWindowMessage(event), {
      signal,
    });
    iframe.addEventListener('load', () => this.#onLoad(), { signal });
    this.#expectRelay(RELAY_TIMEOUT_MS);
    this.opened = true;
  }

  async run(launch: Launch): Promise<void> {
    const key = await this.#ready;
    if (this.#listening.signal.aborted) return;
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    this.#appearance = undefined;
    const meter = new FloodMeter();
    this.#listening.signal.addEventListener('abort', () => meter.stop());
    port1.onmessage = ({ data }: MessageEvent<unknown>): void => this.#onRelayMessage(data, meter);
    this.iframe.contentWindow?.postMessage(
      { jsonrpc: '2.0', method: RELAY_LAUNCH, params: { ...launch, key } },
      // `postMessage` cannot name an opaque origin as its target.
      this.origin === 'null' ? '*' : this.origin,
      [port2],
    );
  }

  post(message: ToRelay): void {
    this.#port?.postMessage(message);
  }

  setAppearance(appearance: Appearance): void {
    if (sameJson(appearance, this.#appearance)) return;
    this.#appearance = appearance;
    this.iframe.title = appearance.title;
    this.iframe.style.colorScheme = appearance.scheme;
    this.post({ type: 'look', ...appearance });
  }

  destroy(): void {
    this.#listening.abort();
    clearTimeout(this.#timer);
    if (this.#port) this.#port.onmessage = null;
    this.#port?.close();
    this.#port = undefined;
    this.opened = false;
    this.iframe.remove();
  }

  #expectRelay(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fail(blocked(this.#silenceMessage)), ms);
  }

  #onLoad(): void {
    if (++this.#loads > 1)
      this.#fail(blocked('The sandbox page was replaced, so the app was stopped.'));
    else if (!this.#isReady) this.#expectRelay(AFTER_LOAD_MS);
  }

  #onWindowMessage({ source, origin: from, data }: MessageEvent): void {
    if (source !== this.iframe.contentWindow || data?.method !== RELAY_READY || this.#isReady)
      return;
    // "null" is fine too: a CSP `sandbox` header on sandbox.html causes it, and is only safer.
    if (from !== this.origin && from !== 'null') {
      return this.#fail(blocked(`sandbox-url redirected to ${from}. Set it to the final URL.`));
    }
    this.origin = from;
    this.#isReady = true;
    clearTimeout(this.#timer);
    this.#markReady(data.params?.key);
  }

  #onRelayMessage(data: unknown, meter: FloodMeter): void {
    const exceeded = (limit: string): void =>
      this.#fail(new McpUiError('limit-exceeded', `The app sent ${limit}, and was stopped.`));
    if (!meter.admit()) {
      return exceeded(`more than ${MAX_APP_MESSAGES_PER_SECOND} messages in a second`);
    }
    const message = asRecord(data);
    const type = message.type as FromRelay['type'];
    if (typeof type !== 'string' || !Object.hasOwn(FROM_RELAY_FIELDS, type)) return;
    for (const [field, expected] of Object.entries(FROM_RELAY_FIELDS[type])) {
      const value = message[field];
      if (typeof value !== expected) return;
      if (typeof value === 'string' && value.length > MAX_APP_MESSAGE_CHARS) {
        return exceeded(`a message of more than ${MAX_APP_MESSAGE_CHARS / MB} MB`);
      }
    }
    if (type === 'left')
      this.#fail(blocked('The app navigated away from its own page, and was stopped.'));
    else this.#receive(message as FromRelay);
  }
}

async function resolveUrl(template: string, { adapter, server }: Target): Promise<URL> {
  const text = template.includes('{id}')
    ? template.replaceAll('{id}', await sandboxId([location.origin, adapter.url ?? '', server]))
    : template;
  const url = URL.canParse(text, document.baseURI) ? new URL(text, document.baseURI) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw blocked(`sandbox-url must be an http(s) URL, not ${quote(template)}.`);
}

/** The `{id}` in sandbox-url. It sets the origin of apps' storage, so never change the formula. */
async function sandboxId(parts: string[]): Promise<string> {
  if (!isSecureContext) throw blocked('{id} in sandbox-url needs a page served over https.');
  return (await sha256(parts)).slice(0, 32);
}
