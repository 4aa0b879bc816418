// A server's descriptions as Markdown. This file imports the parser, so load it on demand.
import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { clip } from '../../../core/util/text.js';
import { markdown } from '../../ui/markdown.js';
import type { DetailModel } from './model.js';

/** A longer text is cut to about this much until the user asks for the rest. */
const PREVIEW_CHARS = 900;

export class Prose {
  readonly #host: ReactiveControllerHost;
  readonly #unfolded = new Set<string>();
  /** Kept so that typing in a form does not parse the texts again. */
  readonly #drawn = new Map<string, TemplateResult>();

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  render(text: string, { loadImages, t }: DetailModel): TemplateResult {
    const long = text.length > PREVIEW_CHARS * 1.5;
    const whole = !long || this.#unfolded.has(text);
    const shown = whole ? text : previewOf(text);
    const cacheKey = `${loadImages}${shown}`;
    if (!this.#drawn.has(cacheKey)) this.#drawn.set(cacheKey, markdown(shown, { loadImages }));
    const toggle = (): void => {
      if (!this.#unfolded.delete(text)) this.#unfolded.add(text);
      this.#host.requestUpdate();
    };
    return html`<div>
      ${this.#drawn.get(cacheKey)}
      ${long ? html`<button class="link" aria-expanded=${whole} @click=${toggle}>${t(whole ? 'showLess' : 'showMore')}</button>` : nothing}
    </div>`;
  }
}

function previewOf(text: string): string {
  const end = text.lastIndexOf('\n', PREVIEW_CHARS);
  return end > PREVIEW_CHARS / 2 ? text.slice(0, end) : clip(text, PREVIEW_CHARS);
}
