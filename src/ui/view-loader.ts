import { adoptStyles, html, type CSSResult, type ReactiveElement, type TemplateResult } from 'lit';
import type { McpUiError } from '../core/errors.js';
import { errorView } from './error-view.js';
import { McpErrorEvent } from './events.js';
import { loadPart } from './lazy.js';
import { translator, type Strings } from './strings.js';
import { baseStyles } from './styles.js';

export interface View {
  readonly styles: CSSResult;
  render(): TemplateResult;
}

type Host = ReactiveElement & { strings?: Strings };

/**
 * An element's file holds its API. What it draws and runs is its view, which loads with the first
 * element of that kind, so that a page pays only for the tags that it uses.
 */
export class ViewLoader<Module, T extends View> {
  view: T | undefined;
  error: McpUiError | undefined;

  readonly #host: Host;
  readonly #import: () => Promise<Module>;
  readonly #create: (module: Module) => T;
  #loading: Promise<T> | undefined;

  constructor(host: Host, load: () => Promise<Module>, create: (module: Module) => T) {
    this.#import = load;
    this.#host = host;
    this.#create = create;
  }

  load(): Promise<T> {
    return (this.#loading ??= loadPart(this.#import()).then(
      (module) => (this.view = this.#create(module)),
    ));
  }

  /** Waits for the view ahead of the first update. A failure is shown, and does not reject. */
  async prepare(): Promise<void> {
    if (this.error) return;
    try {
      adoptStyles(this.#host.renderRoot as ShadowRoot, [baseStyles, (await this.load()).styles]);
    } catch (error) {
      adoptStyles(this.#host.renderRoot as ShadowRoot, [baseStyles]);
      this.#host.dispatchEvent(new McpErrorEvent((this.error = error as McpUiError)));
    }
  }

  render(): unknown {
    const failure = this.error && errorView(this.error, translator(this.#host.strings));
    return this.view?.render() ?? html`<div class="root">${failure}</div>`;
  }
}
