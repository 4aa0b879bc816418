// Draws an elicitation: a server's request for input. It is outside the app's iframe and reach.
import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { ref } from 'lit/directives/ref.js';
import type { ElicitRequestURLParams, ElicitResult } from '@modelcontextprotocol/client';
import type { McpAdapter } from '../../../core/adapter.js';
import type { QuestionDialog } from '../../../core/call/questions.js';
import { cleanServers } from '../../../core/clean.js';
import { asRecord, stringsIn, withoutNulls, type JsonObject } from '../../../core/util/json.js';
import { oneLine } from '../../../core/util/text.js';
import { Draft } from '../../ui/form/draft.js';
import { SchemaForm } from '../../ui/form/schema-form.js';
import type { Translate } from '../../ui/strings.js';
import { windowOf } from '../../ui/window.js';
import { answerGuard } from './answer-guard.js';
import { shortened, unmasked } from './consent-rows.js';

/** Unicode's direction overrides, with which a server could make its message read as another. */
const BIDI_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

/** What the user has typed. It outlives the frame, since a tool form's Retry makes a new frame. */
const drafts = new WeakMap<QuestionDialog['draft'], Draft>();

/** What differs between elicitation's two modes: a form, and a URL to visit. */
interface Body {
  title: string;
  content: unknown;
  acceptLabel: string;
  /** Returns nothing if the user must first correct a field. */
  accept(view: Window): ElicitResult | undefined;
}

export interface QuestionOptions {
  t: Translate;
  adapter: McpAdapter | undefined;
  /** The frame has a button that cancels the tool call, so the elicitation needs no Cancel. */
  canCancelCall: boolean;
  /** Says why the last answer did not get through. */
  failure: unknown;
  /** Whether to scroll the elicitation into view, if the frame is in the viewport. */
  reveal: boolean;
}

export class QuestionView {
  readonly #host: ReactiveControllerHost & Element;
  readonly #forms = new WeakMap<QuestionDialog['draft'], SchemaForm>();
  /** The title of each server that has sent an elicitation, by server id. */
  readonly #titles = new Map<string, string | undefined>();

  constructor(host: ReactiveControllerHost & Element) {
    this.#host = host;
  }

  render(dialog: QuestionDialog, options: QuestionOptions): unknown {
    const { t, adapter, canCancelCall, failure, reveal } = options;
    const { params, answer } = dialog;
    if (!this.#titles.has(dialog.server)) void this.#lookUpTitle(dialog.server, adapter);
    const id = unmasked(shortened(dialog.server));
    const server =
      unmasked(oneLine(this.#titles.get(dialog.server) ?? '', 80)) || id || t('server');
    // A server picks its own title and could pose as another, so its id is shown too.
    const idView = id && id !== server ? html`<code class="muted">${id}</code>` : nothing;
    const button = (action: 'decline' | 'cancel'): TemplateResult =>
      html`<button type="button" data-answer class="button" @click=${() => answer({ action })}>
        ${t(action)}
      </button>`;
    const body =
      params.mode === 'url'
        ? visitBody(dialog, params, server, t)
        : this.#formBody(dialog, params.requestedSchema, server, t);
    const message = params.message.replace(BIDI_CONTROLS, '').trim();
    const onSubmit = (event: Event): void => {
      event.preventDefault();
      const result = body.accept(windowOf(this.#host));
      if (result) answer(result);
    };
    return keyed(
      dialog,
      html`<div class="asking-box" ${ref(reveal ? this.#reveal : undefined)}>
        ${failure}
        <form
          class="question"
          part="question"
          novalidate
          aria-labelledby="asker"
          @submit=${onSubmit}
          ${answerGuard(dialog)}
        >
          <div class="question-body" tabindex="0">
            <div role="alert">
              <strong id="asker">${body.title}</strong> ${idView}
              <p class="message" dir="auto">${message}</p>
            </div>
            ${body.content}
            ${dialog.failure ? html`<p class="muted">${t('answerKept')}</p>` : nothing}
          </div>
          <div class="actions">
            <button part="accept" data-answer class="button primary">${body.acceptLabel}</button>
            ${button('decline')} ${canCancelCall ? nothing : button('cancel')}
          </div>
        </form>
      </div>`,
    );
  }

  async #lookUpTitle(id: string, adapter: McpAdapter | undefined): Promise<void> {
    this.#titles.set(id, undefined);
    const servers =
      (await adapter
        ?.listServers()
        .then(cleanServers)
        .catch(() => [])) ?? [];
    const { title, name } = servers.find((server) => server.id === id) ?? {};
    this.#titles.set(id, title ?? name);
    this.#host.requestUpdate();
  }

  readonly #reveal = (question: Element | undefined): void => {
    // Lit has yet to put it in the page.
    queueMicrotask(() => {
      const { top, bottom } = this.#host.getBoundingClientRect();
      if (bottom > 0 && top < windowOf(this.#host).innerHeight)
        question?.scrollIntoView({ block: 'nearest' });
    });
  };

  #formBody(dialog: QuestionDialog, schema: JsonObject, server: string, t: Translate): Body {
    const draft = drafts.get(dialog.draft) ?? new Draft(forUsers(schema), { isPlain: true });
    drafts.set(dialog.draft, draft);
    const form =
      this.#forms.get(dialog.draft) ??
      new SchemaForm(this.#host, undefined, { isPlain: true, draft });
    this.#forms.set(dialog.draft, form);
    const { fields, status } = form.render(t);
    return {
      title: t('asks', { server }),
      content: html`${fields}${status}`,
      acceptLabel: t('accept'),
      accept() {
        const value = form.submit();
        // MCP allows no null among the values of an elicitation's answer.
        return (
          value && { action: 'accept', content: withoutNulls(value) as ElicitResult['content'] }
        );
      },
    };
  }
}

/** JSON Schema's `required` accepts an empty string, but users expect it to mean "not empty". */
function forUsers(schema: JsonObject): JsonObject {
  const required = stringsIn(schema.required);
  const fields = Object.entries(asRecord(schema.properties)).map(([name, field]) => [
    name,
    required.includes(name) ? { minLength: 1, ...asRecord(field) } : field,
  ]);
  const { $defs, definitions } = schema;
  return { type: 'object', $defs, definitions, required, properties: Object.fromEntries(fields) };
}

function visitBody(
  { previous }: QuestionDialog,
  params: ElicitRequestURLParams,
  server: string,
  t: Translate,
): Body {
  // Show the parsed URL: a look-alike host becomes punycode, and odd characters are escaped.
  const { href, host, origin } = new URL(params.url);
  const open = (view: Window): void => void view.open(href, '_blank', 'noopener,noreferrer');
  // A server repeats a URL elicitation until the user has finished on that site.
  const isRepeat =
    previous?.mode === 'url' &&
    previous.message === params.message &&
    new URL(previous.url).origin === origin;
  const again = html`<button
    type="button"
    data-answer
    class="link"
    @click=${({ target }: Event) => open(windowOf(target as Node))}
  >
    ${t('openAgain')}
  </button>`;
  const content: TemplateResult = html`<div class="visit">
    <p>${isRepeat ? t('visited') : t('visitHost', { host })} ${isRepeat ? again : nothing}</p>
    <code dir="ltr"
      >${origin.slice(0, -host.length)}<strong>${host}</strong>${href.slice(origin.length)}</code
    >
  </div>`;
  return {
    title: t('asksToVisit', { server }),
    content,
    acceptLabel: t(isRepeat ? 'continue' : 'openPage'),
    accept(view) {
      if (!isRepeat) open(view);
      return { action: 'accept' };
    },
  };
}
