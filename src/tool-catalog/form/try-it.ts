// The try-it form and the frame that shows its run. Loaded only for an element with `try-it`.
import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { live } from 'lit/directives/live.js';
import { ref } from 'lit/directives/ref.js';
import type { ToolCatalog } from '../../core/catalog/tool-catalog.js';
import type { CatalogTool } from '../../core/catalog/types.js';
import type { McpUiError } from '../../core/errors.js';
import { sameJson, type JsonObject } from '../../core/json.js';
import { hasEntrypoint } from '../../core/tool-meta.js';
import { errorView } from '../../ui/error-view.js';
import { loadPart } from '../../ui/lazy.js';
import type { Translate } from '../../ui/strings.js';
import type { McpToolCatalog } from '../element.js';
import { keyOf } from '../selection.js';
import { Draft, pathsOf } from './draft.js';
import { rootView } from './fields.js';
import type { Reading } from './read.js';
import { formStyles } from './styles.js';

interface Run {
  key: string;
  catalog: ToolCatalog;
  args: JsonObject;
  /** The frame that was made for this run. No other may be, since it would call again. */
  frame?: Element;
  error?: McpUiError;
}

function skipSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.preventDefault();
}

export class TryIt {
  readonly styles = formStyles;

  readonly #host: McpToolCatalog;
  readonly #drafts = new Map<string, Draft>();
  #run: Run | undefined;

  constructor(host: McpToolCatalog) {
    this.#host = host;
  }

  render(tool: CatalogTool, catalog: ToolCatalog, t: Translate): TemplateResult {
    const key = keyOf(tool);
    const draft = this.#drafts.get(key) ?? new Draft(tool.definition);
    this.#drafts.set(key, draft);
    draft.follow(tool.definition);
    const run = this.#run;
    const left = run?.frame && !this.#host.renderRoot.contains(run.frame);
    if (run?.key !== key || run.catalog !== catalog || left) this.#run = undefined;

    const reading = draft.read();
    const start = (args: JsonObject): void => void this.#start({ key, catalog, args });
    const submit = (event: Event): void => {
      event.preventDefault();
      const args = draft.submit();
      if (args) start(args);
      void this.#redraw(args ? undefined : '[aria-invalid="true"]', true);
    };
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== 'Enter' || (event.repeat && event.target instanceof HTMLTextAreaElement))
        return;
      if (event.repeat) event.preventDefault();
      else if (event.ctrlKey || event.metaKey) submit(event);
    };
    const mode = (name: 'form' | 'json'): TemplateResult =>
      html`<button
        type="button"
        class="chip"
        aria-pressed=${(name === 'json') === (draft.json !== undefined)}
        @click=${() => this.#redraw(draft.setMode(name) ? undefined : '[aria-invalid="true"]', true)}
      >
        ${t(`${name}Mode`)}
      </button>`;
    const blocked = draft.submitted && reading.issues.size;

    return html`${
        hasEntrypoint(tool.definition)
          ? html`<p>
              <button class="button" @click=${(event: MouseEvent) => event.detail < 2 && start({})}>
                ${t('openApp')}
              </button>
            </p>`
          : nothing
      }
      <form part="form" novalidate aria-labelledby="try-it" @submit=${submit} @keydown=${onKey}>
        <div class="actions">
          <h3 id="try-it">${t('tryIt')}</h3>
          ${mode('form')} ${mode('json')}
        </div>
        ${
          draft.json === undefined
            ? rootView(draft.root, {
                t,
                issues: reading.issues,
                showAll: draft.submitted,
                changed: (id, always) =>
                  this.#redraw(id && `#${id}-field :is(input, textarea, select, .add)`, always),
              })
            : this.#jsonView(draft, reading, t)
        }
        <div class="actions">
          <button part="run" class="button primary" @click=${skipSecondClick}>${t('run')}</button>
          <button type="button" class="button" @click=${() => (draft.reset(), this.#redraw())}>
            ${t('reset')}
          </button>
          <span class="issue" role="status"
            >${blocked ? t('fixErrors', { count: reading.issues.size }) : ''}</span
          >
        </div>
      </form>
      ${this.#run ? keyed(this.#run, this.#runView(this.#run, tool, t)) : nothing}`;
  }

  #jsonView(draft: Draft, { issues }: Reading, t: Translate): TemplateResult {
    const paths = pathsOf(draft.root);
    const onInput = ({ target }: Event): void => {
      draft.editJson((target as HTMLTextAreaElement).value);
      void this.#redraw();
    };
    return html`<div class="field">
      <textarea
        class="json"
        dir="ltr"
        rows="8"
        spellcheck="false"
        aria-label=${t('argumentsJson')}
        aria-describedby="json-notes"
        aria-invalid=${issues.size > 0}
        .value=${live(draft.json ?? '')}
        @input=${onInput}
      ></textarea>
      <div id="json-notes">
        ${[...issues].map(([entry, issue]) => html`<p class="issue"><code>${paths.get(entry)}</code> ${t(...issue)}</p>`)}
      </div>
    </div>`;
  }

  #runView(run: Run, { server, name }: CatalogTool, t: Translate): TemplateResult {
    if (run.error) return errorView(run.error, t);
    const host = this.#host;
    return html`<mcp-app-frame
      part="result"
      exportparts="frame, surface, toolbar, consent, error"
      auto-call
      ${ref((frame) => (run.frame ??= frame))}
      .adapter=${run.catalog.adapter}
      .server=${server}
      .tool=${name}
      .toolInput=${run.args}
      .confirm=${host.confirm}
      .handlers=${host.handlers}
      .strings=${host.strings}
      .theme=${host.theme}
      .sandboxUrl=${host.sandboxUrl}
      .strictCsp=${host.strictCsp}
      .allowDomains=${host.allowDomains}
      .allowPermissions=${host.allowPermissions}
    ></mcp-app-frame>`;
  }

  async #start(run: Run): Promise<void> {
    await loadPart(import('../../app-frame/index.js')).catch(
      (error: McpUiError) => (run.error = error),
    );
    const { renderRoot } = this.#host;
    const frame = renderRoot.querySelector('mcp-app-frame');
    const busy = frame && !frame.toolResult && frame.toolCancelled === undefined && !frame.error;
    // Asking again for the call that is under way must not run it twice.
    if (!busy || !sameJson(run.args, this.#run?.args)) this.#run = run;
    await this.#redraw();
    renderRoot.querySelector('mcp-app-frame')?.scrollIntoView({ block: 'nearest' });
  }

  async #redraw(focus?: string, always = false): Promise<void> {
    const root = this.#host.renderRoot as ShadowRoot;
    const hadFocus = root.activeElement;
    this.#host.requestUpdate();
    await this.#host.updateComplete;
    if (focus && (always || (hadFocus && !root.activeElement)))
      root.querySelector<HTMLElement>(focus)?.focus();
  }
}
