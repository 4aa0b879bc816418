import { LitElement } from 'lit';
import { property } from 'lit/decorators.js';
import type { Confirm, FrameHandlers } from '../app-frame/types.js';
import type { McpAdapter } from '../core/adapter.js';
import type { ToolCatalog } from '../core/catalog/tool-catalog.js';
import type { Strings } from '../ui/strings.js';
import type { Theme } from '../ui/theme.js';
import { ViewLoader } from '../ui/view-loader.js';
import { CatalogSource } from './source.js';
import type { CatalogView } from './view.js';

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
  readonly #loader: ViewLoader<typeof import('./view.js'), CatalogView> = new ViewLoader(
    this,
    () => import('./view.js'),
    ({ CatalogView }) => new CatalogView(this, this.#source),
  );

  protected override async scheduleUpdate(): Promise<void> {
    if (!this.hasUpdated) {
      const prepared = this.#loader.prepare();
      // The lists load while the view does.
      this.#source.hostUpdate();
      await prepared;
    }
    super.scheduleUpdate();
  }

  protected override render(): unknown {
    return this.#loader.render();
  }
}
