import { html, type ReactiveControllerHost } from 'lit';
import { toUiError, type McpUiError } from '../../core/errors.js';
import { errorView } from './error-view.js';
import type { Translate } from './strings.js';

type PartState<Part> = { part?: Part; error?: McpUiError };

/** A part of an element whose code loads when it is first drawn. A failure offers a retry. */
export class LazyPart<Part> {
  readonly #host: ReactiveControllerHost;
  readonly #load: () => Promise<Part>;
  readonly #onError: (error: McpUiError) => void;
  #state: PartState<Part> | undefined;

  constructor(
    host: ReactiveControllerHost,
    load: () => Promise<Part>,
    onError: (error: McpUiError) => void,
  ) {
    this.#host = host;
    this.#load = load;
    this.#onError = onError;
  }

  get loaded(): Part | undefined {
    return this.#state?.part;
  }

  render(t: Translate, draw: (part: Part) => unknown): unknown {
    if (!this.#state) void this.#start();
    const { part, error } = this.#state ?? {};
    if (part) return draw(part);
    if (error) return errorView(error, t, () => this.#set(undefined));
    return html`<p class="blank note"><span class="spinner"></span>${t('loadingApp')}</p>`;
  }

  async #start(): Promise<void> {
    this.#state = {};
    try {
      this.#set({ part: await this.#load() });
    } catch (cause) {
      const error = toUiError(cause);
      this.#set({ error });
      this.#onError(error);
    }
  }

  #set(state: PartState<Part> | undefined): void {
    this.#state = state;
    this.#host.requestUpdate();
  }
}
