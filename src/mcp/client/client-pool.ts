import type { CallParams, ChangeNotice, RequestOptions, ServerInfo } from '../../core/adapter.js';
import { isListKind, noticeKindOf } from '../../core/cache/list-loader.js';
import { METHOD_NOT_FOUND, McpUiError } from '../../core/errors.js';
import { operationOf, resultIfUnknown, type Performer } from '../../core/operations.js';
import { abortable } from '../../core/util/async.js';
import { asRecord } from '../../core/util/json.js';
import { quote } from '../../core/util/text.js';
import { ToolCalls } from './calls.js';
import { isModern } from './client.js';
import { QuestionRouter } from './question-router.js';
import { lookUp } from './requests.js';
import { ServerLink, type LinkSource } from './server-link.js';

export class ClientPool {
  readonly #links: Map<string, ServerLink>;
  readonly #calls = new ToolCalls();

  constructor(sources: Map<string, LinkSource>, isUsersOwn: boolean) {
    this.#links = new Map(
      [...sources].map(([id, source]) => [id, new ServerLink(id, source, isUsersOwn)]),
    );
  }

  servers({ signal }: RequestOptions = {}): ServerInfo[] {
    signal?.throwIfAborted();
    return [...this.#links.values()].map(({ info }) => info);
  }

  readonly perform: Performer = async (name, params, options = {}) => {
    const link = this.#linkTo(params.server);
    if (name === 'callTool') return this.#calls.call(link, params as CallParams, options) as never;
    const { route } = operationOf(name);
    const isList = isListKind(route);
    const result = link.use('read', options.signal, (client, signal) => {
      if (isList) link.noteList(noticeKindOf(route));
      if (isList || isModern(client) || link.isUsersOwn)
        return lookUp(client, name, params, signal);
      // A read can cause an elicitation too. Before 2026-07-28 a cancelled read gets no response,
      // so it is left to finish: only then does `QuestionRouter` know that it can send no more.
      const answer = lookUp(client, name, params, new AbortController().signal);
      QuestionRouter.of(client).addRead(options.user, answer);
      return abortable(answer, signal);
    });
    return result.catch((error: unknown) => {
      const empty = asRecord(error).rpcCode === METHOD_NOT_FOUND && resultIfUnknown(name);
      if (!empty) throw error;
      return empty;
    }) as never;
  };

  watch(listener: (change: ChangeNotice) => void, signal: AbortSignal): void {
    for (const [server, link] of this.#links)
      link.watch((kind) => listener({ server, kind }), signal);
  }

  /** Gives later requests new connections. Resolves once pending cancels have been sent. */
  retire(): Promise<void> {
    for (const link of this.#links.values()) void link.retire();
    return this.#calls.afterCancels();
  }

  renew(): void {
    for (const link of this.#links.values()) void link.renew();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#links.values()].map((link) => link.close()));
  }

  #linkTo(server: string): ServerLink {
    const link = this.#links.get(server);
    if (link) return link;
    throw new McpUiError('unknown-tool', `There is no server ${quote(server)}. Check its id.`);
  }
}
