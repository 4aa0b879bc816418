// A server's overview, or a card for each of several servers.
import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { plain } from '../../../core/catalog/summary.js';
import type { McpUiError } from '../../../core/errors.js';
import { onDemand } from '../../../core/util/on-demand.js';
import { clip, oneLine } from '../../../core/util/text.js';
import { iconView } from '../../ui/icon.js';
import { LazyPart } from '../../ui/lazy-part.js';
import { safeUrl } from '../../ui/links.js';
import type { Translate } from '../../ui/strings.js';
import type { Listing } from '../contents.js';
import { serverTitle, type ServerTopic } from '../entry.js';
import { badge } from '../list/row.js';
import { connectSettings, connectTo, slugOf } from './connect-settings.js';
import type { DetailModel } from './model.js';
import type { Prose } from './prose.js';
import { TopicState } from './topic-state.js';

const loadProse = onDemand('Prose', () => import('./prose.js'));

const CARD_CHARS = 200;

type Described = Listing['servers'][number];

interface Actions {
  open(topic: ServerTopic): void;
  retry(server: string): void;
}

const SINGULAR = { tools: 'tool', resources: 'resource', prompts: 'prompt' } as const;

export class Overview {
  readonly #host: ReactiveControllerHost;
  readonly #prose: LazyPart<Prose>;
  #state: TopicState | undefined;

  constructor(host: ReactiveControllerHost, onError: (error: McpUiError) => void) {
    this.#host = host;
    this.#prose = new LazyPart(host, async () => new (await loadProse())(host), onError);
  }

  render(servers: Listing['servers'], model: DetailModel, { open, retry }: Actions): unknown {
    const [only, ...others] = servers;
    if (only && !others.length) return keyed(only.server.id, this.#topic(only, model, retry));
    return html`<div part="overview" class="describe many">
      <h2>${model.t('servers')}</h2>
      <ul class="cards">
        ${servers.map((each) => cardView(each, model, open))}
      </ul>
    </div>`;
  }

  #topic(described: Described, model: DetailModel, retry: Actions['retry']): TemplateResult {
    const { server } = described;
    const { endpoint, failures, hasLink, t } = model;
    const { name, description, instructions } = server;
    if (this.#state?.key !== server.id) this.#state = new TopicState(this.#host, server.id);
    const state = this.#state;
    const prose = (text: string): unknown =>
      this.#prose.render(t, (loaded) => loaded.render(text, model));
    const error = failureOf(described);
    const website = safeUrl(server.websiteUrl);
    const title = oneLine(server.title ?? name ?? server.id, 200);
    return html`<div part="overview" class="describe">
      <div class="heading-block">
        <h2>
          ${serverIcon(described, model)}
          <bdi>${title}</bdi>
          ${versionView(described)}
        </h2>
        <p class="actions">
          ${name && name !== title ? html`<code class="muted">${oneLine(name, 200)}</code>` : nothing}
          ${website ? html`<a href=${website} target="_blank" rel="noopener noreferrer">${new URL(website).host}</a>` : nothing}
          ${hasLink ? state.linkButton(t) : nothing}
        </p>
      </div>
      ${description ? prose(description) : nothing}
      ${error ? failures.view(error, server.id, () => retry(server.id)) : countsView(described, t)}
      ${
        endpoint
          ? html`<div>
              <h3>${t('connect')}</h3>
              ${state.sources(connectSettings(slugOf(server), connectTo(endpoint)), t)}
            </div>`
          : nothing
      }
      ${
        instructions
          ? html`<div>
              <h3>${t('instructions')}</h3>
              ${prose(instructions)}
            </div>`
          : nothing
      }
      ${description || instructions || endpoint || error ? nothing : html`<p class="muted">${t('pickTool')}</p>`}
    </div>`;
  }
}

const serverIcon = ({ server }: Described, { loadImages, scheme }: DetailModel): unknown =>
  loadImages ? iconView(server.icons, scheme) : nothing;

const versionView = ({ server: { version } }: Described): unknown =>
  version ? html`<span class="muted version">${oneLine(version, 40)}</span>` : nothing;

/** Why a server has nothing to list. */
const failureOf = ({ shelves }: Described): McpUiError | undefined =>
  shelves.some(({ entries }) => entries.length)
    ? undefined
    : shelves.find(({ error }) => error)?.error;

function countsView({ shelves }: Described, t: Translate): unknown {
  const filled = shelves.filter(({ entries }) => entries.length);
  if (!filled.length) return nothing;
  return html`<dl class="counts">
    ${filled.map(
      ({ kind, entries }) =>
        html`<div>
          <dt>${t(entries.length === 1 ? SINGULAR[kind] : kind)}</dt>
          <dd>${entries.length}</dd>
        </div>`,
    )}
  </dl>`;
}

function cardView(
  described: Described,
  model: DetailModel,
  open: (topic: ServerTopic) => void,
): TemplateResult {
  const { server } = described;
  const fallback = server.title || server.name === server.id ? '' : server.name;
  const text = (server.description ?? fallback ?? '').slice(0, CARD_CHARS * 4);
  return html`<li>
    <h3>
      ${serverIcon(described, model)}
      <button dir="auto" @click=${() => open({ kind: 'server', server: server.id })}>
        ${serverTitle(server)}
      </button>
      ${versionView(described)}
    </h3>
    ${text ? html`<p class="muted" dir="auto">${clip(plain(text), CARD_CHARS)}</p>` : nothing}
    ${failureOf(described) ? html`<p>${badge('faulty', model.t('unavailable'))}</p>` : countsView(described, model.t)}
  </li>`;
}
