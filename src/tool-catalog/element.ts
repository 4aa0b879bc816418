import { LitElement, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { Confirm, FrameHandlers } from '../app-frame/types.js';
import type { McpAdapter } from '../core/adapter.js';
import type { ToolCatalog } from '../core/catalog/tool-catalog.js';
import type { CatalogTool } from '../core/catalog/types.js';
import { errorView } from '../ui/error-view.js';
import { translator, type Strings, type Translate } from '../ui/strings.js';
import { baseStyles } from '../ui/styles.js';
import { ThemeController, type Theme } from '../ui/theme.js';
import { Browse, FILTERS, type Filter, type Group } from './browse.js';
import { LazyPart } from './lazy-part.js';
import { ToolList } from './list.js';
import { highlighter } from './row.js';
import { Selection } from './selection.js';
import { CatalogSource } from './source.js';
import { catalogStyles } from './styles.js';

/**
 * A reference of the tools of a set of MCP servers, with a form to try them.
 *
 * @tag mcp-tool-catalog
 *
 * @fires {McpSelectEvent} mcp-select - The person has opened a tool. Has `tool`, `server`, `name` and `selected`.
 * @fires {McpErrorEvent} mcp-error - A server, the selection or a run has failed. Has `error`.
 *
 * @slot header - Content above the list and the describe block.
 * @slot empty - Replaces the message for a catalog without tools.
 *
 * @csspart search - The search field.
 * @csspart group - One server's header and rows.
 * @csspart tool - One row.
 * @csspart describe - The describe block.
 * @csspart form - The try-it form.
 * @csspart run - The form's run button.
 * @csspart result - The frame that shows a run.
 * @csspart error - An error message.
 *
 * @cssprop --mcp-list-height - The most that the list pane may grow to.
 */
export class McpToolCatalog extends LitElement {
  static override styles = [baseStyles, catalogStyles];

  /** The way to the servers. It wins over `api-url` and `mcp-url`, and is compared by identity. */
  @property({ attribute: false }) adapter?: McpAdapter;
  /** Base URL of the routes that `createHandler` serves. */
  @property({ attribute: 'api-url' }) apiUrl?: string;
  /** URL of a Streamable HTTP MCP endpoint. */
  @property({ attribute: 'mcp-url' }) mcpUrl?: string;
  /** The open tool, as any name that `ToolCatalog.resolve` takes. */
  @property({ reflect: true }) selected?: string;
  /** The text in the search field. */
  @property() query?: string = '';
  /** Shows a form that runs the tool. */
  @property({ type: Boolean, attribute: 'try-it' }) tryIt?: boolean = false;
  /** Keeps the open tool in the URL's hash, as `server/name`. */
  @property({ type: Boolean, attribute: 'deep-link' }) deepLink?: boolean = false;
  /** Fetches the images and icons that servers point to. */
  @property({ type: Boolean, attribute: 'load-images' }) loadImages?: boolean = false;
  /** `auto` follows the page. */
  @property() theme?: Theme = 'auto';
  /** Passed to the frame: which calls need the person's consent. */
  @property() confirm?: Confirm = 'destructive';
  /** Passed to the frame: URL of a served `sandbox.html`. */
  @property({ attribute: 'sandbox-url' }) sandboxUrl?: string;
  /** Passed to the frame: the strict policy for apps. */
  @property({ type: Boolean, attribute: 'strict-csp' }) strictCsp?: boolean = false;
  /** Passed to the frame: the origins that apps may reach. */
  @property({ attribute: 'allow-domains' }) allowDomains?: string;
  /** Passed to the frame: the permissions that apps may have. */
  @property({ attribute: 'allow-permissions' }) allowPermissions?: string;
  /** Passed to the frame: what the page decides. */
  @property({ attribute: false }) handlers?: FrameHandlers;
  /** Replacements for visible text, here and in the frame. The keys are unstable. */
  @property({ attribute: false }) strings?: Strings;

  /** The `ToolCatalog` that is drawn. Set it to share one with an agent; it wins over `adapter`. */
  @property({ attribute: false })
  set catalog(catalog: ToolCatalog | undefined) {
    this.#source.given = catalog ?? undefined;
    this.requestUpdate();
  }
  get catalog(): ToolCatalog | undefined {
    return this.#source.catalog;
  }

  readonly #source: CatalogSource = new CatalogSource(this);
  readonly #selection: Selection = new Selection(this);
  readonly #theme = new ThemeController(this);
  readonly #list = new ToolList(this);
  readonly #browse = new Browse(() => this.requestUpdate());
  readonly #detail = new LazyPart(
    this,
    async () => new (await import('./detail/describe.js')).Describe(this),
  );
  #listed: string | undefined;

  protected override willUpdate(): void {
    const { catalog } = this;
    this.#selection.update(catalog);
    this.#browse.update(catalog, this.isConnected ? (this.query ?? '').trim() : '');
    const listed = `${[...this.#browse.filters].join()} ${this.#browse.found?.query}`;
    if (this.hasUpdated && listed !== this.#listed) this.#list.scrollToTop();
    this.#listed = listed;
  }

  protected override updated(): void {
    this.#source.report(this.#selection.error ?? this.#browse.error);
  }

  protected override render(): TemplateResult {
    const t = translator(this.strings);
    const { catalog } = this;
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
              ? this.#detail.render(t, (detail) => detail.render(tool, catalog, t))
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
        this.#browse.found?.query === this.query?.trim() ? groups[0]?.tools[0] : undefined;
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
        .value=${live(this.query ?? '')}
        @input=${(event: Event) => (this.query = (event.target as HTMLInputElement).value)}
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
    const { catalog } = this;
    if (catalog && !catalog.loaded) {
      return html`<p class="blank"><span class="spinner"></span>${t('loadingTools')}</p>`;
    }
    if (this.#browse.narrowed && catalog?.tools.length) {
      const clear = (): void => {
        this.#browse.filters.clear();
        this.query = '';
        this.requestUpdate();
        this.renderRoot.querySelector('input')?.focus();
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
    await this.updateComplete;
    // The block may begin above the viewport, after a long one, or below it, when the panes stack.
    const detail = this.renderRoot.querySelector('.detail')!;
    detail.scrollTop = 0;
    const { top } = detail.getBoundingClientRect();
    if (top < 0) detail.scrollIntoView({ block: 'start' });
    else if (top > innerHeight - 100) this.renderRoot.querySelector('.side')?.scrollIntoView();
  }
}
