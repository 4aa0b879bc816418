// What the user has unfolded or copied in one topic of the detail pane.
import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { clip } from '../../../core/util/text.js';
import type { StringKey, Translate } from '../../ui/strings.js';
import { windowOf } from '../../ui/window.js';

const MAX_SOURCE_CHARS = 200_000;

export const SAMPLES = ['invocation', 'json-rpc', 'typescript', 'model'] as const;

/** A block of text with a Copy button, such as a code sample or a schema. */
export interface Source {
  /** The word for it in the `samples` attribute. Without one, it is always shown. */
  sample?: (typeof SAMPLES)[number];
  title: string;
  text: string;
  note?: string;
  isOpen?: boolean;
}

export class TopicState {
  readonly key: string;
  /** How far each node of a parameter tree is open. */
  readonly opened = new Map<string, number>();

  readonly #host: ReactiveControllerHost;
  #copy: { title: string; text: string; outcome: StringKey } | undefined;

  constructor(host: ReactiveControllerHost, key: string) {
    this.#host = host;
    this.key = key;
  }

  sources(sources: Source[], t: Translate): TemplateResult {
    return html`<div class="sources">
      ${sources.map((source) => this.#source(source, t))}
      <span class="unseen" role="status">${this.#copy ? t(this.#copy.outcome) : ''}</span>
    </div>`;
  }

  /** Copies the current URL, which `deep-link` keeps pointing at the open topic. */
  linkButton(t: Translate): TemplateResult {
    const title = t('copyLink');
    const outcome = this.#copy?.title === title ? this.#copy.outcome : undefined;
    const copy = ({ target }: Event): Promise<void> =>
      this.#copyText(target as Node, title, windowOf(target as Node).location.href);
    return html`<button class="link copy-link" @click=${copy}>
      ${outcome ? t(outcome) : title}
    </button>`;
  }

  async #copyText(button: Node, title: string, text: string): Promise<void> {
    let outcome: StringKey = 'copied';
    try {
      await windowOf(button).navigator.clipboard.writeText(text);
    } catch {
      outcome = 'copyFailed';
    }
    this.#copy = { title, text, outcome };
    this.#host.requestUpdate();
  }

  #source({ title, text, note, isOpen }: Source, t: Translate): TemplateResult {
    const last = this.#copy;
    const outcome = last?.title === title && last.text === text ? last.outcome : undefined;
    return html`<div class="source">
      <details ?open=${isOpen}>
        <summary>${title} ${note ? html`<code class="muted">${note}</code>` : nothing}</summary>
        <pre tabindex="0" dir="ltr">${clip(text, MAX_SOURCE_CHARS)}</pre>
      </details>
      <button
        class="link"
        aria-label=${outcome ? nothing : t('copyNamed', { name: title })}
        @click=${({ target }: Event) => this.#copyText(target as Node, title, text)}
      >
        ${t(outcome ?? 'copy')}
      </button>
    </div>`;
  }
}
