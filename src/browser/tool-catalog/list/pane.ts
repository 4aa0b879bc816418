// The list pane: the search field, the filters and the list.
import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { createRef, ref } from 'lit/directives/ref.js';
import type { SignInHandler } from '../../../core/call/handlers.js';
import type { McpUiError } from '../../../core/errors.js';
import { errorView } from '../../ui/error-view.js';
import type { SignInModel, SignInView } from '../../ui/sign-in.js';
import type { Translate } from '../../ui/strings.js';
import type { Contents } from '../contents.js';
import type { Topic } from '../entry.js';
import { Browse } from './browse.js';
import type { Group } from './groups.js';
import { ToolList } from './list.js';
import { highlighter } from './row.js';

export interface PaneModel {
  contents: Contents | undefined;
  query: string;
  selected: Topic | undefined;
  /** What to show when there is no catalog. */
  hint: unknown;
  signIn: SignInView;
  handlers: SignInHandler | undefined;
  t: Translate;
  onQuery(query: string): void;
  onChoose(topic: Topic): void;
}

const accessOf = ({ contents, handlers, t }: PaneModel): SignInModel => ({
  adapter: contents?.catalog.adapter,
  handlers,
  t,
});

/** Whether only tools are listed, so that labels can say "Search tools" and not "Search". */
const isToolsOnly = ({ contents }: PaneModel): boolean =>
  !contents || contents.kinds.join() === 'tools';

const loadingView = (t: Translate): TemplateResult =>
  html`<p class="blank"><span class="spinner"></span>${t('loadingTools')}</p>`;

export class ListPane {
  readonly #host: ReactiveControllerHost;
  readonly #browse: Browse;
  readonly #list: ToolList;
  readonly #field = createRef<HTMLInputElement>();
  #groups: Group[] = [];
  #isRetrying = false;
  /** The filters and query that the list was last drawn for. */
  #listed: string | undefined;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    this.#browse = new Browse(() => host.requestUpdate());
    this.#list = new ToolList(host);
  }

  /** Why the search failed. */
  get error(): McpUiError | undefined {
    return this.#browse.error;
  }

  get count(): number {
    return this.#groups.reduce((sum, { entries }) => sum + entries.length, 0);
  }

  update(contents: Contents | undefined, query: string): void {
    const browse = this.#browse;
    browse.update(contents, query.trim());
    this.#groups = browse.groups(contents?.listing);
    const listed = `${[...browse.filters].join()} ${browse.found?.query}`;
    if (listed !== (this.#listed ?? listed)) this.#list.scrollToTop();
    this.#listed = listed;
  }

  render(model: PaneModel): TemplateResult {
    const { contents, selected, signIn, t } = model;
    const catalog = contents?.catalog;
    const access = accessOf(model);
    // If the only server needs a sign-in, the sign-in prompt replaces the whole list.
    const [only, ...others] = catalog?.servers ?? [];
    const locked = !others.length && signIn.canMend(only?.error, access) ? only : undefined;
    const failure = catalog?.error ?? locked?.error;
    const { narrowed, found, error } = this.#browse;
    const { count } = this;
    return html`<div
      class="side"
      tabindex="-1"
      role="group"
      aria-label=${t(isToolsOnly(model) ? 'tools' : 'contents')}
    >
      ${this.#controls(model)}
      <span class="unseen" role="status"
        >${narrowed ? t(isToolsOnly(model) ? 'matchCount' : 'anyMatchCount', { count }) : ''}</span
      >
      ${this.#failureView(failure, locked?.id, model)}
      ${error ? errorView(error, t, () => this.#browse.retry()) : nothing}
      ${this.#list.render({
        groups: locked ? [] : this.#groups,
        signInFor: (id, refusal) => signIn.offer(refusal, id, access),
        selected,
        manyServers: (catalog?.servers.length ?? 0) > 1,
        pattern: found && highlighter(found.query),
        t,
        choose: model.onChoose,
        retry: (server) => contents?.refresh(server),
      })}
      ${count ? nothing : this.#blank(model)}
    </div>`;
  }

  #failureView(
    error: McpUiError | undefined,
    server: string | undefined,
    model: PaneModel,
  ): unknown {
    if (!error) return nothing;
    // Show a spinner, or a Retry that fails in the same way would seem to have done nothing.
    if (this.#isRetrying) return loadingView(model.t);
    return model.signIn.error(error, server, accessOf(model), async () => {
      this.#isRetrying = true;
      this.#host.requestUpdate();
      await model.contents?.refresh();
      this.#isRetrying = false;
      this.#host.requestUpdate();
    });
  }

  #controls(model: PaneModel): TemplateResult {
    const { query, signIn, t, onQuery, onChoose } = model;
    const label = t(isToolsOnly(model) ? 'search' : 'searchAll');
    const onKey = (event: KeyboardEvent): void => {
      if (event.isComposing) return;
      if (event.key === 'ArrowDown') this.#list.focusFirst();
      else if (event.key === 'Enter') void this.#openBest(onChoose);
      else return;
      event.preventDefault();
    };
    return html`<div class="controls">
      <input
        ${ref(this.#field)}
        part="search"
        type="search"
        autocomplete="off"
        spellcheck="false"
        aria-label=${label}
        placeholder=${label}
        .value=${live(query)}
        @input=${(event: Event) => onQuery((event.target as HTMLInputElement).value)}
        @keydown=${onKey}
      />
      <div class="actions" role="group" aria-label=${t('filters')}>
        ${this.#browse.offered.map(
          (filter) =>
            html`<button
              class="chip"
              aria-pressed=${this.#browse.filters.has(filter)}
              @click=${() => this.#browse.toggle(filter)}
            >
              ${t(filter)}
            </button>`,
        )}
        ${signIn.signOutButton(accessOf(model))}
      </div>
    </div>`;
  }

  /** Opens the best match. It waits for the search, which Enter can outrun after a paste. */
  async #openBest(onChoose: PaneModel['onChoose']): Promise<void> {
    const typed = (): string | undefined => this.#field.value?.value.trim();
    const query = typed();
    await this.#host.updateComplete;
    await this.#browse.searched;
    await this.#host.updateComplete;
    const best = this.#groups[0]?.entries[0];
    if (best && query === typed() && query === this.#browse.found?.query) onChoose(best);
  }

  #blank(model: PaneModel): unknown {
    const { contents, hint, t, onQuery } = model;
    if (!contents) return html`<slot name="empty"><div class="blank">${hint}</div></slot>`;
    const { catalog, listing } = contents;
    if (!catalog.loaded) return loadingView(t);
    if (this.#browse.narrowed && listing.tools.length + listing.offerings.length) {
      const clear = (): void => {
        this.#browse.clearFilters();
        onQuery('');
        this.#field.value?.focus();
      };
      return html`<div class="blank">
        ${t(isToolsOnly(model) ? 'noMatch' : 'noAnyMatch')}<button class="button" @click=${clear}>
          ${t('clearSearch')}
        </button>
      </div>`;
    }
    return listing.isLoading || listing.errors.length
      ? nothing
      : html`<slot name="empty"
          ><p class="blank">${t(isToolsOnly(model) ? 'noTools' : 'noContents')}</p></slot
        >`;
  }
}
