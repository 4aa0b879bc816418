// Wraps the catalog's tools as AI SDK tools, whose approvals and calls go through `Gate`.
import { jsonSchema, type JSONSchema7, type Tool, type ToolSet } from 'ai';
import type { CardEnding } from '../../core/call/card.js';
import { readArguments } from '../../core/catalog/arguments.js';
import type { ToolCatalog } from '../../core/catalog/tool-catalog.js';
import { McpUiError } from '../../core/errors.js';
import { asRecord, asString, plainCopy, without, type JsonObject } from '../../core/util/json.js';
import { modelResult, type ModelResult } from '../for-model.js';
import { Gate, staleApproval, type CallSetting, type GateOptions } from '../gate.js';
import { wellFormed } from '../provider-text.js';
import { RequestBudget } from '../request-budget.js';
import type { OfferedTool, Plan, ToolIdentity } from '../toolbox.js';
import { Approvals, approvalIn, type GivenApproval } from './approvals.js';
import { callOutputs } from './call-outputs.js';
import { budgetAfter, modelOutput } from './model-output.js';
import { cardOf } from './part-card.js';
import {
  METADATA_KEY,
  type DeferredInput,
  type PartIdentity,
  type PartMetadata,
  type ToolOutput,
  type ToolPart,
} from './wire.js';

export type ToToolsOptions = GateOptions;

const owners = new WeakMap<object, SdkTools>();

/** Finds the `SdkTools` behind a tool set. A copied set is recognized by its `execute`s. */
export const ownerOf = (tools: ToolSet): SdkTools | undefined =>
  [tools, ...Object.values(tools).map(({ execute }) => execute)]
    .map((key) => key && owners.get(key))
    .find(Boolean);

/**
 * The tools that the catalog has now, for `streamText`. A call needs approval unless its tool says
 * that it is harmless.
 *
 * @example
 * await catalog.refresh();
 * const tools = toTools(catalog, { user, store });
 * streamText({ model, tools, messages: await toModelMessages(messages, { tools }) });
 */
export function toTools(catalog: ToolCatalog, options: ToToolsOptions = {}): ToolSet {
  return new SdkTools(catalog, options).tools;
}

export class SdkTools {
  readonly tools: ToolSet;
  readonly approvals: Approvals;
  readonly #catalog: ToolCatalog;
  readonly #gate: Gate;
  readonly #hasStore: boolean;
  /** Ids of tool calls that `needsApproval` let through, and that have not started yet. */
  readonly #unasked = new Set<string>();
  /** The model's version of each output of `execute`, already cut to its step's size limit. */
  readonly #told = new WeakMap<object, ModelResult>();

  constructor(catalog: ToolCatalog, options: GateOptions) {
    this.#catalog = catalog;
    this.#gate = new Gate(catalog, options);
    this.#hasStore = !!options.store;
    this.approvals = new Approvals(this.#gate);
    const { offered } = this.#gate.toolbox;
    this.tools = Object.fromEntries(
      offered.map((each) => [each.definition.name, this.#tool(each)]),
    );
    owners.set(this.tools, this);
  }

  plan(name: string, input: unknown): Plan {
    const isDeferred = this.#isDeferred(name);
    return this.#gate.toolbox.plan(
      name,
      isDeferred ? without(asRecord(input), ['resolved']) : input,
    );
  }

  #isDeferred(name: string): boolean {
    return this.#gate.toolbox.isDeferred && name === 'call_tool';
  }

  /**
   * Not a dynamic tool. If a tool is later removed, `validateUIMessages` hides a static tool's
   * stored output, but would hand a dynamic tool's to the model whole, with its `_meta`.
   */
  #tool({ definition: { name, description, inputSchema }, identity }: OfferedTool): Tool {
    const isDeferred = this.#isDeferred(name);
    const metadata = { [METADATA_KEY]: plainCopy(this.#metadataOf(name, identity)) };
    const told = (output: ToolOutput, input: unknown, budget: RequestBudget): ModelResult => {
      const part = { state: 'output-available', toolMetadata: metadata, input, output };
      return modelResult(cardOf(part as unknown as ToolPart), budget);
    };
    const tool: Tool = {
      title: identity.title,
      description,
      metadata,
      inputSchema: jsonSchema(inputSchema as JSONSchema7, {
        validate: (value) => {
          const read = readArguments(value);
          if ('problem' in read) return { success: false, error: new TypeError(read.problem) };
          return { success: true, value: isDeferred ? this.#resolved(read.args) : read.args };
        },
      }),
      onInputAvailable: ({ input, toolCallId }) =>
        this.approvals.noteCall(this.plan(name, input), toolCallId).catch(console.error),
      // AI SDK 7 deprecates this for `toolApproval`, but forgetting that would run every tool.
      needsApproval: async (input, { toolCallId }) => {
        const isNeeded = await this.#gate.needsApproval(this.plan(name, input));
        if (!isNeeded) this.#unasked.add(toolCallId);
        return isNeeded;
      },
      execute: (input, { abortSignal: signal, toolCallId: id, messages = [] }) => {
        const plan = this.plan(name, input);
        const common = isDeferred && plan.tool ? plainCopy({ title: plan.subject.title }) : {};
        return callOutputs(common, async (report) => {
          const ending = await this.#run(plan, approvalIn(messages, id), { id, signal, report });
          const output = { ...common, ...ending };
          this.#told.set(output, told(output, input, budgetAfter(messages)));
          return output;
        });
      },
      toModelOutput: ({ input, output }) =>
        modelOutput(this.#told.get(output) ?? told(output, input, new RequestBudget())),
    };
    owners.set(tool.execute!, this);
    return tool;
  }

  async #run(
    plan: Plan,
    approval: GivenApproval | undefined,
    call: CallSetting,
  ): Promise<ToolOutput> {
    const wasUnasked = this.#unasked.delete(call.id);
    if (approval) {
      const ending = await this.approvals.runOnce(plan, approval, call);
      return typeof ending === 'string' ? { outcome: ending } : outputOf(ending);
    }
    // A tool call starts at the end of its step. By then its tool may have come to need approval.
    const hasChanged = wasUnasked && (await this.#gate.needsApproval(plan));
    return outputOf(hasChanged ? staleApproval() : await this.#gate.run(plan, call));
  }

  #metadataOf(name: string, identity: ToolIdentity): PartMetadata {
    const [gate, hasStore] = [this.#gate, this.#hasStore || undefined];
    if (!this.#isDeferred(name)) {
      const canRemember = gate.canRemember(gate.toolbox.find(name)) || undefined;
      return {
        ...partIdentity(identity),
        serverTitle: identity.serverTitle,
        canRemember,
        hasStore,
      };
    }
    const servers = this.#catalog.servers.map(({ id, title, tools }) => [
      id,
      { serverTitle: title, canRemember: tools.every((tool) => gate.canRemember(tool)) },
    ]);
    return { isDeferred: true, servers: Object.fromEntries(servers), hasStore };
  }

  /** Adds the real tool's identity. The AI SDK refuses an approved input if that has changed. */
  #resolved(given: JsonObject): DeferredInput {
    const { toolbox } = this.#gate;
    const name = asString(given.name) ?? '';
    const tool = toolbox.find(name);
    const read = readArguments(given.arguments);
    return {
      // Keep stray keys beside `name`, so that the call is refused and not run without them.
      ...without(given, ['resolved']),
      name,
      arguments: 'args' in read ? read.args : given.arguments,
      ...(tool && { resolved: partIdentity(toolbox.identityOf(tool)) }),
    };
  }
}

const partIdentity = ({ server, tool, hasApp }: ToolIdentity): PartIdentity => ({
  ...(server !== undefined && { server }),
  name: tool,
  hasApp,
});

/** Throws a failure, unless signing in could fix it. That kind is returned as `refusal`. */
function outputOf({ error, ...ending }: CardEnding): ToolOutput {
  if (!error) return ending;
  const { code, ...refusal } = error;
  if (error.reason === 'signed-out' || error.reason === 'forbidden') return { refusal };
  // The AI SDK shows `toString()` to the user and the model, so leave out the class's name.
  const toString = (): string => wellFormed(error.message);
  throw Object.assign(new McpUiError(code, error.message, error), { toString });
}
