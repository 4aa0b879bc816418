import { property } from 'lit/decorators.js';
import type { McpAdapter, ProgramInfo } from '../../core/adapter.js';
import type { Confirm } from '../../core/call/consent.js';
import type { FrameHandlers } from '../../core/call/handlers.js';
import type { AuthMethod } from '../../core/control.js';
import { flag } from '../ui/attributes.js';
import type { Strings } from '../ui/strings.js';
import { StyledElement } from '../ui/styled-element.js';
import type { Theme } from '../ui/theme.js';

/** The properties of the elements that act as an MCP client: the frame, the form and the catalog. */
export class ClientElement extends StyledElement {
  /** Connects the element to your MCP servers. It wins over `api-url` and `mcp-url`. Keep the same object between renders: another one counts as another user. */
  @property({ attribute: false }) adapter?: McpAdapter;
  /** Base URL of the routes that `createHandler` serves. */
  @property({ attribute: 'api-url' }) apiUrl?: string;
  /** URL of a Streamable HTTP MCP endpoint. */
  @property({ attribute: 'mcp-url' }) mcpUrl?: string;
  /** With `mcp-url`: how the user signs in, through an OAuth popup or by pasting a token. */
  @property() auth?: AuthMethod;
  /** A client id that you have registered with the authorization server. Without it, the kit registers one. */
  @property({ attribute: 'oauth-client-id' }) oauthClientId?: string;
  /** Where you serve `oauth-callback.html`, on the page's origin. By default it is beside the script. */
  @property({ attribute: 'oauth-redirect-url' }) oauthRedirectUrl?: string;
  /** Exactly the scope to ask for. The kit then adds neither `offline_access` nor `prompt=consent`. */
  @property({ attribute: 'oauth-scope' }) oauthScope?: string;
  /** Your product's `name` and `version`, which apps and an `mcp-url` server see. */
  @property({ attribute: false }) hostInfo?: ProgramInfo;
  /** Light or dark. `auto` follows the page. */
  @property() theme?: Theme = 'auto';
  /** Which tool calls need the user's consent, the element's own and an app's. */
  @property() confirm?: Confirm = 'destructive';
  /** URL of a served `sandbox.html`. `{id}` becomes a name that is unique to the server. */
  @property({ attribute: 'sandbox-url' }) sandboxUrl?: string;
  /** Takes eval, wasm, workers and `blob:` away from an app. */
  @property({ type: Boolean, attribute: 'strict-csp', converter: flag }) strictCsp?: boolean =
    false;
  /** The only origins that an app may reach, separated by spaces. The app must also declare them. */
  @property({ attribute: 'allow-domains' }) allowDomains?: string;
  /** Which of `camera`, `microphone`, `geolocation` and `clipboard-write` an app may have. The default is `clipboard-write`. */
  @property({ attribute: 'allow-permissions' }) allowPermissions?: string;
  /** The page's answers to what an app or a server asks for: consent, questions, sign-in, messages, model context, sampling, state, links and downloads. */
  @property({ attribute: false }) handlers?: FrameHandlers;
  /** Replacements for visible text. The keys are unstable. */
  @property({ attribute: false }) strings?: Strings;
}
