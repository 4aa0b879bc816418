import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { ToolCatalog } from '../../core/catalog/tool-catalog.js';
import type { McpUiError } from '../../core/errors.js';
import { errorEvent } from '../ui/events.js';
import { SignInView } from '../ui/sign-in.js';
import type { UserHost } from '../ui/user-state.js';
import { Contents, type Kind } from './contents.js';
import { DetailPane } from './detail/pane.js';
import { ListPane } from './list/pane.js';
import { Selection } from './selection.js';

/** The catalog's state for one user. It is replaced when the user changes. */
export class CatalogUser implements ReactiveController {
  /** What the user has opened and typed. While unset, the values that the host page set apply. */
  selected: string | undefined;
  query: string | undefined;
  contents: Contents | undefined;

  readonly selection = new Selection();
  readonly list: ListPane;
  readonly detail: DetailPane;
  readonly signIn: SignInView;

  readonly #host: UserHost;
  readonly #reported = new WeakSet<McpUiError>();

  constructor(host: UserHost, element: ReactiveControllerHost & Element) {
    this.#host = host;
    this.list = new ListPane(host);
    this.detail = new DetailPane(host, this.report);
    this.signIn = new SignInView(element);
    host.addController(this);
  }

  show(catalog: ToolCatalog | undefined, kinds: Kind[] = []): void {
    const before = this.contents;
    if (catalog === before?.catalog && (!before || kinds.join() === before.kinds.join())) return;
    before?.close();
    this.contents = catalog && new Contents(catalog, kinds, () => this.#host.requestUpdate());
  }

  /** Fires `mcp-error` once for each error, however often it is drawn. */
  readonly report = (error: McpUiError | undefined): void => {
    if (!error || this.#reported.has(error)) return;
    this.#reported.add(error);
    this.#host.dispatchEvent(errorEvent(error));
  };

  hostDisconnected(): void {
    this.show(undefined);
  }
}
