// A model can be talked into calling any tool, so `modelTools` and `toTools` send every tool call
// through here. The gate decides whether to ask the user and what an approval covers, then runs it.
import type { ElicitResult } from '@modelcontextprotocol/client';
import type { CardActivity, CardEnding } from '../core/call/card.js';
import type { Answer, ElicitParams } from '../core/call/input.js';
import { STALE_APPROVAL, endingFor } from '../core/call/outcome.js';
import type { ToolCatalog } from '../core/catalog/tool-catalog.js';
import type { CatalogCallOptions, CatalogTool } from '../core/catalog/types.js';
import { controlOf, type OwnServers } from '../core/control.js';
import { callError, requestEffect } from '../core/effect.js';
import { McpUiError, toPublicError, type CallEffect } from '../core/errors.js';
import { MB } from '../core/limits.js';
import { MemoryStore, type CallStore } from '../core/store/call-store.js';
import { awaitAnswer } from '../core/store/question-box.js';
import { isDestructive, isHarmless } from '../core/tool-meta.js';
import { randomId, sha256 } from '../core/util/ids.js';
import { isRecord, plainCopy } from '../core/util/json.js';
import { warnOnce } from '../core/util/warn.js';
import { Toolbox, type Plan } from './toolbox.js';

const processStore = /* @__PURE__ */ new MemoryStore(8 * MB);

export interface GateOptions {
  /** Whose chat this is: the id that the handler's `userOf` gives. */
  user?: string;
  /** The handler's store. With `user`, it brings the user's answers to the waiting tool call. */
  store?: CallStore;
  /**
   * Offers `search_tools`, `describe_tool` and `call_tool` in place of the tools themselves. That
   * is the default when there are many.
   */
  deferred?: boolean;
  /** `true` always asks for approval, `false` never does, and `undefined` goes by tool hints. */
  approval?(tool: CatalogTool): boolean | undefined;
  /** Answers an elicitation (a server's question to the user), so the card does not show it. */
  onElicit?(
    params: ElicitParams,
    options: { signal: AbortSignal; toolCallId: string },
  ): Answer<ElicitResult>;
  /** Called if the chat stops during a tool call. The promise tells whether the tool stopped. */
  onCancel?(effect: Promise<CallEffect>, options: { toolCallId: string }): void;
}

export interface CallSetting {
  /** The id that the model gave the call. */
  id: string;
  signal: AbortSignal | undefined;
  /** Updates the card. It is absent when no frame shows this tool call. */
  report?(change: CardActivity): void;
}

export class Gate {
  readonly toolbox: Toolbox;
  /** `options.store`, or else a store in this process's memory. */
  readonly store: CallStore;
  /** Where approvals and elicitation answers arrive. It needs both `store` and `user`. */
  readonly inbox: { store: CallStore; user: string } | undefined;
  readonly #catalog: ToolCatalog;
  readonly #options: GateOptions;
  readonly #ownServers: OwnServers | undefined;

  constructor(catalog: ToolCatalog, options: GateOptions) {
    if (!catalog.loaded) throw new Error('Await catalog.refresh() before you take its tools.');
    if (catalog.error) warnOnce(`The model may lack its MCP tools. ${catalog.error.message}`);
    const { user, store, deferred } = options;
    this.#catalog = catalog;
    this.#options = options;
    this.#ownServers = controlOf(catalog.adapter)?.ownServers;
    this.store = store ?? processStore;
    this.inbox = store && user ? { store, user } : undefined;
    // Sign-ins to servers are kept per user, so offering one needs a user id.
    this.toolbox = new Toolbox(catalog, { deferred, offersSignIn: !!user });
  }

  /** Whether approvals are tied to a user and a server address, and so must be checked. */
  get hasScope(): boolean {
    return !!(this.#options.user || this.#options.store || this.#ownServers);
  }

  /** A hash of what an approval covers: the user, the server's address, the tool and its input. */
  async scopeOf({ subject: { server, tool, input } }: Plan): Promise<string> {
    const own = this.#ownServers;
    // `addressOf` needs the user's connections, which may have closed during a slow approval.
    if (own) await this.#catalog.adapter.listServers();
    const address = own ? own.addressOf(server ?? '') : this.#catalog.adapter.url;
    return sha256([this.#options.user, own?.user, address, server, tool, sortedKeys(input)]);
  }

  async needsApproval({ tool }: Plan): Promise<boolean> {
    if (!tool) return false;
    const verdict: unknown = this.#options.approval?.(tool);
    if (verdict != null) return verdict !== false;
    if (tool.server === undefined) return isDestructive(tool.definition);
    if (isHarmless(tool.definition)) return false;
    const allowed = this.#ownServers?.isAlwaysAllowed(tool.server, tool.name);
    return !(await allowed?.catch(() => false));
  }

  /** Whether "Always allow" would count for this tool. */
  canRemember(tool: CatalogTool | undefined): boolean {
    return !!this.#ownServers && tool?.server !== undefined && !this.#options.approval?.(tool);
  }

  /** Saves "Always allow". If that fails, the tool still runs and the user is asked next time. */
  async remember({ tool }: Plan): Promise<void> {
    if (!tool || !this.canRemember(tool)) return;
    await this.#ownServers?.allowAlways(tool.server!, tool.name).catch(console.error);
  }

  /** Runs a call that needs no approval, or has one. It never rejects. */
  async run(plan: Plan, call: CallSetting): Promise<CardEnding> {
    const { id: toolCallId, signal, report } = call;
    const { user, onElicit, onCancel } = this.#options;
    let stopping: Promise<CallEffect> | undefined;
    try {
      signal?.throwIfAborted();
      const { result } = await plan.run({
        user,
        signal,
        onProgress: ({ progress, total, message }) =>
          report?.({ progress: plainCopy({ progress, total, message }) }),
        onCancel(effect) {
          stopping = effect;
          onCancel?.(effect, { toolCallId });
        },
        onElicit: onElicit
          ? (params, { signal }): Answer<ElicitResult> => onElicit(params, { signal, toolCallId })
          : this.#askOnCard(call),
      });
      return { result };
    } catch (error) {
      // `stopping` is unset if the abort came before the tool call was started.
      if (signal?.aborted) return endingFor((await stopping) ?? 'not-sent');
      const safe = toPublicError(error);
      if (safe !== error) console.error(error);
      return failure(plan.tool ? callError(safe, requestEffect(error)) : safe);
    }
  }

  #askOnCard({ report }: CallSetting): CatalogCallOptions['onElicit'] {
    const { inbox } = this;
    if (!inbox || !report) return undefined;
    return (params, { signal }) => {
      const question = { id: randomId(), params };
      const show = (): void => report({ question });
      return awaitAnswer(inbox.store, { id: question.id, user: inbox.user, signal, show }).finally(
        () => report({ question: undefined }),
      );
    };
  }
}

const failure = ({ code, reason, message, effect, signIn }: McpUiError): CardEnding => ({
  error: plainCopy({ code, reason, message, effect, signIn }),
});

export const notRun = (error: McpUiError): CardEnding => failure(callError(error, 'not-sent'));

export const staleApproval = (): CardEnding =>
  notRun(new McpUiError('unknown-tool', STALE_APPROVAL));

/** For a stable hash: a database may return a stored transcript with its keys reordered. */
function sortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sortedKeys);
  if (!isRecord(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, sortedKeys(value[key])]));
}
