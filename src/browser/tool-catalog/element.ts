import { html, nothing, type CSSResultGroup, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { ToolCatalog } from '../../core/catalog/tool-catalog.js';
import { oneLine } from '../../core/util/text.js';
import { ClientElement } from '../app-frame/client-element.js';
import { connectionSettingsOf, resolvedUrl } from '../ui/adapter-source.js';
import { AdapterUse } from '../ui/adapter-use.js';
import { flag } from '../ui/attributes.js';
import { errorView } from '../ui/error-view.js';
import { FocusKeeper } from '../ui/focus-keeper.js';
import { safeUrl } from '../ui/links.js';
import { referenceStyles } from '../ui/reference-styles.js';
import { SetupHint } from '../ui/setup-hint.js';
import { translator, type Translate } from '../ui/strings.js';
import { baseStyles } from '../ui/styles.js';
import { PageTheme, asScheme, type Scheme } from '../ui/theme.js';
import { UserState } from '../ui/user-state.js';
import { windowOf } from '../ui/window.js';
import { kindsIn } from './contents.js';
import { DeepLink } from './deep-link.js';
import type { Endpoint } from './detail/connect-settings.js';
import { describeStyles } from './detail/styles.js';
import { nameOf, type Topic } from './entry.js';
import { McpOpenEvent, McpSelectEvent } from './events.js';
import { CatalogSource } from './source.js';
import { catalogStyles } from './styles.js';
import { CatalogUser } from './user.js';

/**
 * A reference of the tools, resources and prompts of a set of MCP servers, with a form to try them.
 *
 * @example
 * ```html
 * <mcp-tool-catalog mcp-url="https://example.com/mcp" try-it></mcp-tool-catalog>
 * ```
 *
 * @tag mcp-tool-catalog
 *
 * @fires {McpSelectEvent} mcp-select - The user has opened a tool. Has `tool`, `server`, `name` and `selected`.
 * @fires {McpOpenEvent} mcp-open - The user has opened a server, a resource, a template, a prompt or an example. Has `kind`, `server` and `selected`.
 * @fires {McpErrorEvent} mcp-error - A server, the selection or a run has failed. Has `error`.
 *
 * @slot header - Content above the list and the describe block.
 * @slot empty - Replaces the message for a catalog without tools.
 *
 * @csspart search - The search field.
 * @csspart group - One server's header and rows.
 * @csspart tool - A tool's row.
 * @csspart resource - The row of a resource or a template.
 * @csspart prompt - A prompt's row.
 * @csspart overview - A server's page, or the cards of several servers.
 * @csspart describe - The describe block.
 * @csspart example - The button of an example that was recorded with the snapshot.
 * @csspart form - The try-it form.
 * @csspart field - One field of that form.
 * @csspart label - A field's label.
 * @csspart input - A field's control.
 * @csspart help - A description or examples under a field.
 * @csspart run - The form's run button.
 * @csspart result - The frame that shows a run, a resource's contents, or a prompt's message.
 * @csspart table - A table of records in a result.
 * @csspart error - An error message.
 * @csspart question - A server's question during a run.
 * @csspart accept - The question's main button.
 * @csspart sign-in - The button that starts a sign-in.
 * @csspart sign-out - The button that ends it.
 *
 * @cssprop --mcp-list-height - The most that the list pane may grow to.
 * @cssprop --mcp-sticky-top - The height of the page's own sticky header, which the list stays below.
 */
export class McpToolCatalog extends ClientElement {
  protected static override kitStyles = [
    baseStyles,
    referenceStyles,
    catalogStyles,
    describeStyles,
  ];
  static override styles: CSSResultGroup = this.kitStyles;

  /** URL of a snapshot to draw the lists from. With an adapter or another URL as well, try-it goes there. */
  @property({ attribute: 'snapshot-url' }) snapshotUrl?: string;
  /** Which of `tools`, `resources` and `prompts` are listed, separated by spaces. */
  @property() show?: string = 'tools';
  /** Which of the samples `invocation`, `json-rpc`, `typescript` and `model` the describe block shows, separated by spaces. The default is all. */
  @property() samples?: string;
  /** What is open: a tool by any name that `ToolCatalog.resolve` takes, `server:ID`, `prompt:ID/NAME`, `resource:ID/URI` or `example:ID/TOOL/TITLE`. */
  @property({ reflect: true })
  set selected(name: string | undefined) {
    this.#assign('selected', name);
  }
  get selected(): string | undefined {
    return this.#user.selected ?? this.#given.selected;
  }
  /** The text in the search field. */
  @property()
  set query(text: string | undefined) {
    this.#assign('query', text);
  }
  get query(): string | undefined {
    return this.#user.query ?? this.#given.query;
  }
  /** Shows a form that runs a tool, reads a resource or gets a prompt. */
  @property({ type: Boolean, attribute: 'try-it', converter: flag }) tryIt?: boolean = false;
  /** Keeps what is open in the URL. */
  @property({ type: Boolean, attribute: 'deep-link', converter: flag }) deepLink?: boolean = false;
  /** Fetches the images and icons that servers point to. */
  @property({ type: Boolean, attribute: 'load-images', converter: flag }) loadImages?: boolean =
    false;

  /** The `ToolCatalog` that is drawn. Set it to share one with an agent; it wins over `adapter`. */
  @property({ attribute: false })
  set catalog(catalog: ToolCatalog | undefined) {
    this.#given.catalog = catalog ?? undefined;
    this.requestUpdate();
  }
  get catalog(): ToolCatalog | undefined {
    return this.#given.catalog ?? this.#source.catalogFor(this);
  }

  readonly #given: { catalog?: ToolCatalog; selected?: string; query?: string } = { query: '' };
  readonly #source = new CatalogSource(this);
  readonly #userState = new UserState<CatalogUser>(this, {
    create: (host) => new CatalogUser(host, this),
    // Makes Lit reflect the new user's `selected` to the attribute.
    onUserChange: (last) => this.requestUpdate('selected', last.selected),
    onSignIn: (user) => user.signIn.noteSignIn(),
  });
  readonly #deepLink = new DeepLink(this);
  readonly #pageTheme = new PageTheme(this);
  readonly #adapterUse = new AdapterUse(this);
  readonly #hint = new SetupHint(this);
  /** A deep link has been followed, and the scroll to the detail pane is still to come. */
  #revealsLink = false;

  constructor() {
    super();
    new FocusKeeper(this, '.side');
    // A controller, so that a subclass can override `willUpdate` or `updated` without calling ours.
    this.addController({
      hostUpdate: () => this.#beforeRender(),
      hostUpdated: () => this.#afterRender(),
    });
  }

  protected override render(): TemplateResult {
    const t = translator(this.strings);
    const { topic, error } = this.#user.selection;
    const scheme = asScheme(this.theme) ?? this.#pageTheme.scheme;
    const content = html`<div class="root" data-scheme=${scheme ?? nothing}>
      <slot name="header"></slot>
      <div class=${topic || error || this.#unopenedLink ? 'panes has-detail' : 'panes'}>
        ${this.#user.list.render({
          contents: this.#user.contents,
          query: this.query ?? '',
          selected: topic,
          signIn: this.#user.signIn,
          handlers: this.handlers,
          hint: this.#hint.render(this.catalog ? undefined : this.#hint.noSource),
          t,
          onQuery: (query) => this.#enter('query', query),
          onChoose: (chosen) => this.#open(chosen),
        })}
        <div class="detail">${this.#unopenedView(t)}${this.#detail(t, scheme)}</div>
      </div>
    </div>`;
    return html`${keyed(this.#user, content)}`;
  }

  get #user(): CatalogUser {
    return this.#userState.current;
  }

  /** Ignores a framework's echo of the user's choice, which the next user would inherit. */
  #assign(key: 'selected' | 'query', value: string | undefined): void {
    if (value === this[key]) return;
    // A deep link beats the initial `selected`. Setting it later drops a link that has not opened.
    if (key === 'selected' && this.#unopenedLink) this.#deepLink.dropLink();
    this.#given[key] = value;
    this.#user[key] = undefined;
  }

  #enter(key: 'selected' | 'query', value: string): void {
    const before = this[key];
    this.#user[key] = value;
    this.requestUpdate(key, before);
  }

  get #unopenedLink(): string | undefined {
    const { contents } = this.#user;
    return contents && this.#deepLink.unopened(contents);
  }

  #unopenedView(t: Translate): unknown {
    const name = this.#unopenedLink;
    if (!name) return nothing;
    const words = this.#user.contents?.listing.lacksList ? 'linkUnavailable' : 'linkGone';
    return html`<p class="warning" role="status">${t(words, { name: oneLine(name, 200) })}</p>`;
  }

  #detail(t: Translate, scheme: Scheme | undefined): unknown {
    const { topic, error } = this.#user.selection;
    const { contents } = this.#user;
    if (error) return errorView(error, t);
    if (!contents) return nothing;
    const { catalog } = contents;
    const access = { adapter: catalog.adapter, handlers: this.handlers, t };
    return this.#user.detail.render(
      topic,
      contents,
      {
        catalog,
        adapter: catalog.adapter,
        endpoint: catalog.servers.length === 1 ? this.#endpoint : undefined,
        manyServers: catalog.servers.length > 1,
        tryIt: !!this.tryIt,
        samples: this.samples,
        hasLink: !!this.deepLink,
        loadImages: !!this.loadImages,
        scheme,
        frameOptions: this,
        failures: {
          view: (failure, server, retry) => this.#user.signIn.error(failure, server, access, retry),
          report: this.#user.report,
        },
        t,
      },
      (chosen) => this.#open(chosen),
    );
  }

  get #endpoint(): Endpoint | undefined {
    const url = this.mcpUrl && safeUrl(resolvedUrl(this.mcpUrl));
    return url ? { url, auth: this.auth } : undefined;
  }

  #beforeRender(): void {
    const { catalog, isConnected } = this;
    const shown = isConnected ? catalog : undefined;
    this.#userState.follow(catalog?.adapter);
    this.#adapterUse.hold(catalog?.adapter, connectionSettingsOf(this));
    this.#source.follow(shown);
    this.#user.show(shown, kindsIn(this.show));
    const { contents } = this.#user;
    this.#pageTheme.watch();
    this.#deepLink.attach(this.deepLink && isConnected ? windowOf(this) : undefined);
    const linked = this.#deepLink.takeLinked(contents);
    if (linked?.topic) this.#open(linked.topic, false);
    if (linked) this.#revealsLink = linked.scrolls;
    this.#user.selection.resolve(this.selected || undefined, contents);
    this.#user.list.update(contents, this.query ?? '');
  }

  #afterRender(): void {
    const { contents } = this.#user;
    this.#deepLink.write(this.#user.selection.topic, contents);
    const errors = [
      ...(contents?.listing.errors ?? []),
      this.#user.selection.error,
      this.#user.list.error,
    ];
    for (const error of errors) this.#user.report(error);
    // Until the detail pane's script has loaded, the document may be too short to scroll that far.
    if (!this.#revealsLink || this.renderRoot.querySelector('.detail > .blank > .spinner')) return;
    this.#revealsLink = false;
    void this.#revealDetail(windowOf(this).innerHeight / 2);
  }

  #open(topic: Topic, scrolls = true): void {
    const current = this.#user.selection.topic;
    this.#deepLink.dropLink();
    this.requestUpdate();
    if (!current || nameOf(topic) !== nameOf(current)) {
      const selected = this.#user.selection.choose(topic, this.#user.contents);
      this.#enter('selected', selected);
      this.dispatchEvent(
        'kind' in topic
          ? new McpOpenEvent(topic.kind, topic.server, selected)
          : new McpSelectEvent(topic, selected),
      );
    }
    if (scrolls) void this.#revealDetail();
  }

  /** The detail pane may start above the viewport after a long entry, or below it if stacked. */
  async #revealDetail(leastInView = 100): Promise<void> {
    await this.updateComplete;
    const detail = this.renderRoot.querySelector('.detail')!;
    detail.scrollTop = 0;
    // WebKitGTK 2.50 clamps a scroll to the document's height at the last paint. Wait for a paint.
    await new Promise((drawn) => windowOf(this).requestAnimationFrame(() => setTimeout(drawn)));
    const { top } = detail.getBoundingClientRect();
    const covered = parseFloat(getComputedStyle(detail).scrollMarginBlockStart);
    if (top < covered) detail.scrollIntoView({ block: 'start' });
    else if (top > windowOf(this).innerHeight - leastInView)
      detail.previousElementSibling?.scrollIntoView();
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-tool-catalog': McpToolCatalog;
  }
}
