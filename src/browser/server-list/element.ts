import { html, nothing, type CSSResultGroup, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { repeat } from 'lit/directives/repeat.js';
import type { McpAdapter } from '../../core/adapter.js';
import type { SignInHandler } from '../../core/call/handlers.js';
import { adapterOf } from '../ui/adapter-source.js';
import { AdapterUse } from '../ui/adapter-use.js';
import { FocusKeeper } from '../ui/focus-keeper.js';
import { SetupHint } from '../ui/setup-hint.js';
import { StyledElement } from '../ui/styled-element.js';
import { baseStyles } from '../ui/styles.js';
import { PageTheme, asScheme, type Theme } from '../ui/theme.js';
import { UserState } from '../ui/user-state.js';
import { addView } from './add-view.js';
import { doubleClickGuard } from './double-click.js';
import { rowView } from './row-view.js';
import type { Servers } from './servers.js';
import { serverListStyles } from './styles.js';
import { ServerListUser } from './user.js';
import { translatorFor, type ServerListStrings } from './words.js';

const NO_SOURCE = '<mcp-server-list> needs api-url or an adapter.';

/**
 * A settings panel in which a user adds their own MCP servers, signs in to them, and switches their
 * tools on and off. The backend keeps all of it, with `createConnections`.
 *
 * @example
 * ```html
 * <mcp-server-list api-url="/api/mcp"></mcp-server-list>
 * ```
 *
 * @tag mcp-server-list
 *
 * @fires {McpServersChangeEvent} mcp-servers-change - The user has changed a server here, and it is saved. Has `server`, and `change`: `add`, `remove`, `update`, `sign-in` or `sign-out`.
 * @fires {McpErrorEvent} mcp-error - The list, a server or a change has failed. Has `error`.
 *
 * @csspart server - One server's row.
 * @csspart server-switch - The switch that turns a server on or off.
 * @csspart tool-switch - The checkbox that turns a tool on or off.
 * @csspart ask-again - The button that undoes "Always allow" for a tool.
 * @csspart sign-in - The button that starts a sign-in.
 * @csspart sign-out - The button that ends it.
 * @csspart remove - The button that asks whether to remove a server.
 * @csspart confirm-remove - The button that then removes it.
 * @csspart offered - The button that adds an offered server.
 * @csspart url - A field for a server's address.
 * @csspart token - A field for a token.
 * @csspart header - A field for the name of a token's header.
 * @csspart add - The button that adds the address.
 * @csspart error - An error message.
 */
export class McpServerList extends StyledElement {
  protected static override kitStyles = [baseStyles, serverListStyles];
  static override styles: CSSResultGroup = this.kitStyles;

  /** A `fetchAdapter`, in place of `api-url`. Give the page's other elements the same one. */
  @property({ attribute: false }) adapter?: McpAdapter;
  /** Base URL of the routes that `createHandler` serves. The handler needs `connections`. */
  @property({ attribute: 'api-url' }) apiUrl?: string;
  /** Light or dark. `auto` follows the page. */
  @property() theme?: Theme = 'auto';
  /** `signIn` opens your site's own login, when `authorize` says that the user is signed out. */
  @property({ attribute: false }) handlers?: SignInHandler;
  /** Replacements for visible text. The keys are unstable. */
  @property({ attribute: false }) strings?: ServerListStrings;

  readonly #user = new UserState<ServerListUser>(this, {
    create: (host) => new ServerListUser(host, this),
    onUserChange: () => {},
    onSignIn: (user) => user.noteSignIn(),
  });
  readonly #pageTheme = new PageTheme(this);
  readonly #adapterUse = new AdapterUse(this);
  readonly #hint = new SetupHint(this);
  readonly #doubleClickGuard = doubleClickGuard();

  constructor() {
    super();
    new FocusKeeper(this, 'ul, .blank');
    // A controller, so that a subclass can override `willUpdate` without calling ours.
    this.addController({ hostUpdate: () => this.#beforeRender() });
  }

  protected override render(): TemplateResult {
    const { servers } = this.#user.current;
    const scheme = asScheme(this.theme) ?? this.#pageTheme.scheme;
    return html`<div class="root" data-scheme=${scheme ?? nothing} @click=${this.#doubleClickGuard}>
      ${this.#hint.render(servers ? undefined : NO_SOURCE)}
      ${keyed(servers, servers ? this.#panel(servers) : nothing)}
    </div>`;
  }

  #panel(servers: Servers): TemplateResult {
    const t = translatorFor(this.strings);
    const { adapter, rows, error } = servers;
    const redraw = (): Promise<unknown> => {
      this.requestUpdate();
      return this.updateComplete;
    };
    const model = { servers, t, redraw };
    const access = { adapter, handlers: this.handlers, t };
    const list = rows?.length
      ? html`<ul tabindex="-1" aria-label=${t('servers')}>
          ${repeat(
            rows,
            ({ server }) => server.id,
            (row) => rowView(row, model),
          )}
        </ul>`
      : html`<p class="blank" tabindex="-1">
          ${rows ? t('noServers') : html`<span class="spinner"></span>${t('loadingApp')}`}
        </p>`;
    return html`${error ? this.#user.current.signIn.error(error, undefined, access, () => servers.reload()) : nothing}
    ${error && !rows ? nothing : list} ${rows ? addView(model) : nothing}`;
  }

  #beforeRender(): void {
    const adapter = adapterOf(this);
    this.#user.follow(adapter);
    this.#adapterUse.hold(adapter, {});
    this.#pageTheme.watch();
    if (this.isConnected) this.#user.current.show(adapter);
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-server-list': McpServerList;
  }
}
