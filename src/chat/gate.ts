// A model can be talked into any call. So each of its calls passes here, whichever loop it comes from.
// The gate decides whether the user is asked and what their approval covers, and then runs the call.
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
  /** The handler's store. With `user`, it carries the answers from a card to its call. */
  store?: CallStore;
  /** Gives the model `search_tools`, `describe_tool` and `call_tool` in place of every tool. That is the default when there are many. */
  deferred?: boolean;
  /** `true` asks before each call of this tool, `false` never does, and `undefined` leaves it to the tool's hints. */
  approval?(tool: CatalogTool): boolean | undefined;
  /** Answers a server's question in place of the card. */
  onElicit?(
    params: ElicitParams,
    options: { signal: AbortSignal; toolCallId: string },
  ): Answer<ElicitResult>;
  /** Called when the chat is stopped during a call. The promise tells whether the tool has stopped. */
  onCancel?(effect: Promise<CallEffect>, options: { toolCallId: string }): void;
}

export interface CallSetting {
  /** The id that the model gave the call. */
  id: string;
  signal: AbortSignal | undefined;
  /** Changes what the card shows. Without it, nobody sees a card. */
  report?(change: CardActivity): void;
}

export class Gate {
  readonly toolbox: Toolbox;
  /** Without the host's store, each process remembers its own approvals. */
  readonly store: CallStore;
  /** Set if a user's answers can reach this process. */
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
    // Only a backend that names its users has servers for them to sign in to.
    this.toolbox = new Toolbox(catalog, { deferred, offersSignIn: !!user });
  }

  /** Whether the backend can tell one user or server from another. */
  get hasScope(): boolean {
    return !!(this.#options.user || this.#options.store || this.#ownServers);
  }

  /** A digest of all that an approval of this call covers. */
  async scopeOf({ subject: { server, tool, input } }: Plan): Promise<string> {
    const own = this.#ownServers;
    // This opens the user's connections again, which close if the user takes long to decide.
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

  /** The call is allowed all the same if this cannot be saved. The user is then asked again. */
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
      // A call that had reached its tool reports its stop to `onCancel`.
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

/** A database may hand a stored transcript back with its keys in another order. */
function sortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sortedKeys);
  if (!isRecord(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, sortedKeys(value[key])]));
}
