// One `resources/read` or `prompts/get` request, and the view of its response.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { html, nothing, type TemplateResult } from 'lit';
import type { McpAdapter } from '../../../core/adapter.js';
import { AdapterCache } from '../../../core/cache/adapter-cache.js';
import { cleanResult } from '../../../core/clean.js';
import { errorFor, toUiError, type McpUiError } from '../../../core/errors.js';
import { READ_TIMEOUT_MS } from '../../../core/limits.js';
import { perform } from '../../../core/operations.js';
import { withTimeout } from '../../../core/util/async.js';
import { asRecord } from '../../../core/util/json.js';
import { quote } from '../../../core/util/text.js';
import { warnOnce } from '../../../core/util/warn.js';
import { resultStyles } from '../../ui/result/styles.js';
import { ResultView } from '../../ui/result/view.js';
import type { Translate } from '../../ui/strings.js';
import { adoptStyles } from '../../ui/styled-element.js';
import type { OfferingRequest } from './offering-request.js';

const MESSAGE_PORTION = 50;

/** A prompt's message, or with no role, a resource's contents. */
interface Part {
  role?: 'user' | 'assistant';
  result: CallToolResult;
  view: ResultView;
}

export class Answer {
  error: McpUiError | undefined;

  readonly #adapter: McpAdapter;
  readonly #server: string;
  readonly #request: OfferingRequest;
  readonly #onChange: () => void;
  readonly #stopped = new AbortController();
  #parts: Part[] | undefined;
  #shown = MESSAGE_PORTION;

  constructor(adapter: McpAdapter, server: string, request: OfferingRequest, onChange: () => void) {
    this.#adapter = adapter;
    this.#server = server;
    this.#request = request;
    this.#onChange = onChange;
  }

  async load(): Promise<void> {
    try {
      this.#parts = this.#partsOf(await this.#send(this.#request));
    } catch (error) {
      if (!this.#stopped.signal.aborted) this.error = toUiError(error);
    }
    this.#onChange();
  }

  stop(): void {
    this.#stopped.abort();
  }

  render(t: Translate): TemplateResult {
    const parts = this.#parts;
    if (!parts)
      return html`<p class="actions muted" role="status">
        <span class="spinner"></span>${t('loadingApp')}
      </p>`;
    const read = (uri: string): Promise<unknown> =>
      this.#send({ operation: 'readResource', params: { uri } });
    const showMore = (): void => {
      this.#shown += MESSAGE_PORTION;
      this.#onChange();
    };
    const empty = this.#request.operation === 'getPrompt' ? 'emptyPrompt' : 'emptyResource';
    return html`${adoptStyles(resultStyles)}<span class="unseen" role="status"
        >${t('stage-done')}</span
      >
      ${parts
        .slice(0, this.#shown)
        .map(
          ({ role, result, view }) =>
            html`<div class=${role ? `message ${role}` : nothing}>
              ${role ? html`<strong>${t(`role-${role}`)}</strong>` : nothing}
              ${view.render(result, { t, read })}
            </div>`,
        )}
      ${parts.length > this.#shown ? html`<button class="button" @click=${showMore}>${t('showMore')}</button>` : nothing}
      ${parts.length ? nothing : html`<p class="muted">${t(empty)}</p>`}`;
  }

  #send({ operation, params }: OfferingRequest): Promise<unknown> {
    const [adapter, server] = [this.#adapter, this.#server];
    return withTimeout(READ_TIMEOUT_MS, `Server ${quote(server)}`, this.#stopped.signal, (signal) =>
      AdapterCache.of(adapter).clearIfRefused(
        perform(adapter, operation, { server, ...params }, { signal }),
        server,
      ),
    );
  }

  #partsOf(answer: unknown): Part[] {
    const field = this.#request.operation === 'getPrompt' ? 'messages' : 'contents';
    const items = asRecord(answer)[field];
    if (!Array.isArray(items))
      throw errorFor('not-mcp', `Server ${quote(this.#server)} sent no "${field}" array.`);
    const part = (content: unknown[], role?: Part['role']): Part => ({
      role,
      result: cleanResult({ content }),
      view: new ResultView(this.#onChange, warnOnce),
    });
    if (field === 'contents')
      return items.length ? [part(items.map((resource) => ({ type: 'resource', resource })))] : [];
    return items
      .map(asRecord)
      .map(({ role, content }) => part([content].flat(), role === 'assistant' ? role : 'user'));
  }
}
