// The detail pane. The code of each kind of page loads when one is first shown.
import { html, nothing, type ReactiveControllerHost } from 'lit';
import type { McpUiError } from '../../core/errors.js';
import { onDemand } from '../../core/on-demand.js';
import { LazyPart } from '../../ui/lazy-part.js';
import type { Contents } from '../contents.js';
import { isExample, nameOf, type Page } from '../entry.js';
import type { Describe, DescribeModel } from './describe.js';
import type { Overview } from './overview.js';

const loadDescribe = onDemand('Describe', () => import('./describe.js'));
const loadOverview = onDemand('Overview', () => import('./overview.js'));

export class DetailPane {
  readonly #describe: LazyPart<Describe>;
  readonly #overview: LazyPart<Overview>;

  constructor(host: ReactiveControllerHost, onError: (error: McpUiError) => void) {
    this.#describe = new LazyPart(host, async () => new (await loadDescribe())(host), onError);
    this.#overview = new LazyPart(
      host,
      async () => new (await loadOverview())(host, onError),
      onError,
    );
  }

  render(
    page: Page | undefined,
    contents: Contents,
    model: Omit<DescribeModel, 'entry' | 'examples'>,
    open: (page: Page) => void,
  ): unknown {
    const { t } = model;
    const { listing } = contents;
    if (page && 'name' in page) {
      const [entry, chosen] = isExample(page) ? [page.tool, page] : [page];
      const examples = { all: contents.examplesOf(entry), chosen, choose: open };
      return this.#describe.render(t, (describe) => describe.render({ ...model, entry, examples }));
    }
    const servers = listing.servers.filter(({ server }) => !page || server.id === page.server);
    // The list comes first, and a server says who it is only once it has answered.
    const hasAnswered = servers.some(({ server }) => ['ready', 'stale'].includes(server.status));
    if (!page && !hasAnswered)
      return html`<p class="blank">${listing.tools.length ? t('pickTool') : nothing}</p>`;
    const dropped = page && this.#describe.loaded?.follow(nameOf(page), model);
    return html`${dropped ?? nothing}
    ${this.#overview.render(t, (overview) => overview.render(servers, model, { open, retry: (server) => contents.refresh(server) }))}`;
  }
}
