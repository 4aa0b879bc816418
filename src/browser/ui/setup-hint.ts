import { html, nothing, type ReactiveController, type ReactiveControllerHost } from 'lit';
import { warnOnce } from '../../core/util/warn.js';

/** A page often sets an element's properties a moment after it has added it. */
const PATIENCE_MS = 1_000;

/** Tells the developer what an element lacks, where it would otherwise stay blank. */
export class SetupHint implements ReactiveController {
  readonly #host: ReactiveControllerHost & Element;
  #waiting: { text: string; timer: ReturnType<typeof setTimeout>; isDue?: true } | undefined;

  constructor(host: ReactiveControllerHost & Element) {
    this.#host = host;
    host.addController(this);
  }

  /** The hint for an element with no adapter. It names any attribute that looks mistyped. */
  get noSource(): string {
    const { localName, attributes, constructor } = this.#host;
    const known = (constructor as unknown as { observedAttributes: string[] }).observedAttributes;
    const stray = Array.from(attributes).find(
      ({ name }) => /url|uri|src|href|endpoint|api|mcp/.test(name) && !known.includes(name),
    );
    const typo = stray ? ` It has no attribute "${stray.name}".` : '';
    return `<${localName}> needs mcp-url, api-url or an adapter.${typo}`;
  }

  render(text: string | undefined): unknown {
    if (text !== this.#waiting?.text) {
      this.hostDisconnected();
      if (text && this.#host.isConnected)
        this.#waiting = { text, timer: setTimeout(() => this.#show(), PATIENCE_MS) };
    }
    return this.#waiting?.isDue ? html`<p class="hint muted">${text}</p>` : nothing;
  }

  hostDisconnected(): void {
    clearTimeout(this.#waiting?.timer);
    this.#waiting = undefined;
  }

  #show(): void {
    if (!this.#waiting) return;
    this.#waiting.isDue = true;
    warnOnce(this.#waiting.text);
    this.#host.requestUpdate();
  }
}
