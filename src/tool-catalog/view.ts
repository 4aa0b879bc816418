// What the catalog draws around its list. Loaded with the first catalog element.
import { html, nothing, type ReactiveController, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { CatalogTool } from '../core/catalog/types.js';
import { errorView } from '../ui/error-view.js';
import { translator, type Translate } from '../ui/strings.js';
import { ThemeController } from '../ui/theme.js';
import { LIST_WORDS } from '../ui/words/list.js';
import { Browse, FILTERS, type Filter, type Group } from './browse.js';
import type { Describe } from './detail/describe.js';
import type { McpToolCatalog } from './element.js';
import { LazyPart } from './lazy-part.js';
import { ToolList } from './list.js';
import { highlighter } from './row.js';
import { Selection } from './selection.js';
import type { CatalogSource } from './source.js';
import { catalogStyles } from './styles.js';

export class CatalogView implements ReactiveController {
  readonly styles = catalogStyles;

  readonly #host: McpToolCatalog;
  readonly #source: CatalogSource;
  readonly #selection: Selection;
  readonly #theme: ThemeController;
  readonly #list: ToolList;
  readonly #detail: LazyPart<Describe>;
  readonly #browse = new Browse(() => this.#host.requestUpdate());
  #listed: string | undefined;

  constructor(host: McpToolCatalog, source: CatalogSource) {
    this.#host = host;
    this.#source = source;
    this.#selection = new Selection(host);
    this.#theme = new ThemeController(host);
    this.#list = new ToolList(host);
    this.#detail = new LazyPart(
      host,
      async () => new (await import('./detail/describe.js')).Describe(host),
    );
    host.addController(this);
  }

  hostUpdate(): void {
    const { catalog } = this.#host;
    this.#selection.update(catalog);
    this.#browse.update(catalog, this.#host.isConnected ? (this.#host.query ?? '').trim() : '');
    const listed = `${[...this.#browse.filters].join()} ${this.#browse.found?.query}`;
    if (this.#host.hasUpdated && listed !== this.#listed) this.#list.scrollToTop();
    this.#listed = listed;
  }

  hostUpdated(): void {
    this.#source.report(this.#selection.error ?? this.#browse.error);
  }

  render(): TemplateResult {
    const t = translator(this.#host.strings, LIST_WORDS);
    const { catalog } = this.#host;
    const { tool, error } = this.#selection;
    const browse = this.#browse;
    const groups = browse.groups(catalog);
    const count = groups.reduce((sum, { tools }) => sum + tools.length, 0);
    return html`<div class="root" data-scheme=${this.#theme.scheme ?? nothing}>
      <slot name="header"></slot>
      <div class=${tool || error ? 'panes has-detail' : 'panes'}>
        <div class="side" role="group" aria-label=${t('tools')}>
          ${this.#controls(groups, t)}
          <span class="unseen" role="status"
            >${browse.narrowed ? t('matchCount', { count }) : ''}</span
          >
          ${catalog?.error ? errorView(catalog.error, t, () => void catalog.refresh()) : nothing}
          ${browse.error ? errorView(browse.error, t) : nothing}
          ${this.#list.render({
            groups,
            selected: tool,
            manyServers: (catalog?.servers.length ?? 0) > 1,
            pattern: browse.found && highlighter(browse.found.query),
            t,
            choose: (chosen) => void this.#choose(chosen),
            retry: (server) => void catalog?.refresh(server),
          })}
          ${count ? nothing : this.#blank(t)}
        </div>
        <div class="detail">
          ${
            tool && catalog
              ? this.#detail.render(t, (detail) => detail.render(tool, catalog))
              : error
                ? errorView(error, t)
                : html`<p class="blank">${count ? t('pickTool') : nothing}</p>`
          }
        </div>
      </div>
    </div>`;
  }

  #controls(groups: Group[], t: Translate): TemplateResult {
    const onKey = (event: KeyboardEvent): void => {
      const best =
        this.#browse.found?.query === this.#host.query?.trim() ? groups[0]?.tools[0] : undefined;
      if (event.isComposing) return;
      if (event.key === 'ArrowDown') this.#list.focusFirst();
      else if (event.key === 'Enter' && best) void this.#choose(best);
      else return;
      event.preventDefault();
    };
    return html`<div class="controls">
      <input
        part="search"
        type="search"
        autocomplete="off"
        spellcheck="false"
        aria-label=${t('search')}
        placeholder=${t('search')}
        .value=${live(this.#host.query ?? '')}
        @input=${(event: Event) => (this.#host.query = (event.target as HTMLInputElement).value)}
        @keydown=${onKey}
      />
      <div class="actions" role="group" aria-label=${t('filters')}>
        ${(Object.keys(FILTERS) as Filter[]).map(
          (filter) =>
            html`<button
              class="chip"
              aria-pressed=${this.#browse.filters.has(filter)}
              @click=${() => this.#browse.toggle(filter)}
            >
              ${t(filter)}
            </button>`,
        )}
      </div>
    </div>`;
  }

  /** What stands in the list's place when it has no tool to show. */
  #blank(t: Translate): unknown {
    const { catalog } = this.#host;
    if (catalog && !catalog.loaded) {
      return html`<p class="blank"><span class="spinner"></span>${t('loadingTools')}</p>`;
    }
    if (this.#browse.narrowed && catalog?.tools.length) {
      const clear = (): void => {
        this.#browse.filters.clear();
        this.#host.query = '';
        this.#host.requestUpdate();
        this.#host.renderRoot.querySelector('input')?.focus();
      };
      return html`<div class="blank">
        ${t('noMatch')}<button class="button" @click=${clear}>${t('clearSearch')}</button>
      </div>`;
    }
    const unsettled = catalog?.error || catalog?.servers.some(({ status }) => status !== 'ready');
    return unsettled
      ? nothing
      : html`<slot name="empty"><p class="blank">${t('noTools')}</p></slot>`;
  }

  async #choose(tool: CatalogTool): Promise<void> {
    this.#selection.choose(tool);
    await this.#host.updateComplete;
    // The block may begin above the viewport, after a long one, or below it, when the panes stack.
    const detail = this.#host.renderRoot.querySelector('.detail')!;
    detail.scrollTop = 0;
    const { top } = detail.getBoundingClientRect();
    if (top < 0) detail.scrollIntoView({ block: 'start' });
    else if (top > innerHeight - 100)
      this.#host.renderRoot.querySelector('.side')?.scrollIntoView();
  }
}
