// The detail pane. The code of each kind of topic loads when one is first shown.
import { html, nothing, type ReactiveControllerHost } from 'lit';
import type { McpUiError } from '../../../core/errors.js';
import { onDemand } from '../../../core/util/on-demand.js';
import { LazyPart } from '../../ui/lazy-part.js';
import type { Contents } from '../contents.js';
import { isExample, nameOf, type Topic } from '../entry.js';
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
    topic: Topic | undefined,
    contents: Contents,
    model: Omit<DescribeModel, 'entry' | 'examples'>,
    open: (topic: Topic) => void,
  ): unknown {
    const { t } = model;
    const { listing } = contents;
    if (topic && 'name' in topic) {
      const [entry, chosen] = isExample(topic) ? [topic.tool, topic] : [topic];
      const examples = { all: contents.examplesOf(entry), chosen, choose: open };
      return this.#describe.render(t, (describe) => describe.render({ ...model, entry, examples }));
    }
    const servers = listing.servers.filter(({ server }) => !topic || server.id === topic.server);
    // A server's name and instructions arrive with its first list, so the overview waits for that.
    const hasAnswered = servers.some(({ server }) => ['ready', 'stale'].includes(server.status));
    if (!topic && !hasAnswered)
      return html`<p class="blank">${listing.tools.length ? t('pickTool') : nothing}</p>`;
    const dropped = topic && this.#describe.loaded?.follow(nameOf(topic), model);
    return html`${dropped ?? nothing}
    ${this.#overview.render(t, (overview) => overview.render(servers, model, { open, retry: (server) => contents.refresh(server) }))}`;
  }
}
