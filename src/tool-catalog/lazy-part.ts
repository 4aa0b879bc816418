import { html, type CSSResult, type ReactiveElement, type TemplateResult } from 'lit';
import type { McpUiError } from '../core/errors.js';
import { errorView } from '../ui/error-view.js';
import { McpErrorEvent } from '../ui/events.js';
import { loadPart } from '../ui/lazy.js';
import type { Translate } from '../ui/strings.js';

/** A part of the element whose code and styles load when it is first drawn. */
export class LazyPart<Part extends { styles: CSSResult }> {
  readonly #host: ReactiveElement;
  readonly #load: () => Promise<Part>;
  #state: { part?: Part; error?: McpUiError } | undefined;

  constructor(host: ReactiveElement, load: () => Promise<Part>) {
    this.#host = host;
    this.#load = load;
  }

  render(t: Translate, draw: (part: Part) => TemplateResult): TemplateResult {
    if (!this.#state) void this.#start();
    const { part, error } = this.#state ?? {};
    if (part) return draw(part);
    if (error) return errorView(error, t, () => void this.#start());
    return html`<p class="blank"><span class="spinner"></span>${t('loadingApp')}</p>`;
  }

  async #start(): Promise<void> {
    this.#state = {};
    try {
      const part = await loadPart(this.#load());
      const root = this.#host.renderRoot as ShadowRoot;
      root.adoptedStyleSheets = [...root.adoptedStyleSheets, part.styles.styleSheet!];
      this.#state = { part };
    } catch (error) {
      this.#state = { error: error as McpUiError };
      this.#host.dispatchEvent(new McpErrorEvent(error as McpUiError));
    }
    this.#host.requestUpdate();
  }
}
