// One tool in the AI SDK's terms: its schema, its approval, and how its call reaches the card.
import type { CallToolResult, ElicitResult, Tool as McpTool } from '@modelcontextprotocol/client';
import { jsonSchema, type JSONSchema7, type Tool } from 'ai';
import type { CallStore } from '../adapters/http/call-store.js';
import { awaitAnswer } from '../adapters/http/question-box.js';
import type { Answer, ElicitParams } from '../core/call/input.js';
import { readArguments } from '../core/catalog/arguments.js';
import type { CatalogCallOptions } from '../core/catalog/types.js';
import { isUiError, type CallEffect } from '../core/errors.js';
import { randomId } from '../core/ids.js';
import { withoutNulls, type JsonObject } from '../core/json.js';
import { clip } from '../core/text.js';
import { titleOf } from '../core/tool-meta.js';
import { claimApproval } from './approval-claim.js';
import { callOutputs, type Report } from './call-outputs.js';
import { modelOutput } from './model-output.js';
import { providerSchema } from '../chat/provider-schema.js';
import { wellFormed } from '../chat/provider-text.js';
import { METADATA_KEY, type PartMetadata, type ToolOutput } from './wire.js';

/** A tool is sent with every request, so one that overfills the model's context fails them all. */
const MAX_DESCRIPTION_CHARS = 100_000;

export interface RunOptions {
  /** Whose chat this is: the id that the handler's `userOf` gives. */
  user?: string;
  /** The handler's store. An approval then runs once on all instances, and with `user`, cards ask a server's questions. */
  store?: CallStore;
  /** Answers a server's question in place of the card. */
  onElicit?(
    params: ElicitParams,
    options: { signal: AbortSignal; toolCallId: string },
  ): Answer<ElicitResult>;
  /** Called when the chat is stopped during a call. The promise tells whether the tool has stopped. */
  onCancel?(effect: Promise<CallEffect>, options: { toolCallId: string }): void;
}

/** What differs between a catalog's tool, `call_tool` and the tools that the kit adds. */
export interface Behaviour<Input = JsonObject> {
  definition: McpTool;
  metadata: PartMetadata;
  readInput?(args: JsonObject): Input;
  titleFor?(input: Input): string | undefined;
  needsApproval?(input: Input): boolean;
  run(input: Input, options: CatalogCallOptions): Promise<{ result: CallToolResult }>;
}

/**
 * It returns nothing for a tool whose schema no provider would take.
 *
 * Not a dynamic tool: `validateUIMessages` hides the stored output of a static tool that has gone,
 * but would hand a dynamic one's to the model whole, with its `_meta`.
 */
export function sdkTool<Input>(behaviour: Behaviour<Input>, options: RunOptions): Tool | undefined {
  const {
    definition,
    metadata,
    readInput = (args): Input => args as Input,
    titleFor,
    needsApproval,
    run,
  } = behaviour;
  const schema = providerSchema(definition.inputSchema);
  if (!schema) return undefined;
  return {
    title: titleOf(definition),
    description:
      definition.description && wellFormed(clip(definition.description, MAX_DESCRIPTION_CHARS)),
    metadata: { [METADATA_KEY]: metadata },
    inputSchema: jsonSchema<Input>(schema as JSONSchema7, {
      validate(value) {
        const read = readArguments(value);
        return 'args' in read
          ? { success: true, value: readInput(read.args) }
          : { success: false, error: new TypeError(read.problem) };
      },
    }),
    // The AI SDK now prefers an option of `streamText`, but one that is forgotten would run everything.
    needsApproval: (input: Input) => !!needsApproval?.(input),
    execute: (
      input: Input,
      { abortSignal, toolCallId, messages = [] },
    ): AsyncIterable<ToolOutput> =>
      callOutputs(withoutNulls({ title: titleFor?.(input) }), async (report) => {
        try {
          await claimApproval(toolCallId, messages, options.store);
          const { result } = await run(input, {
            signal: abortSignal,
            ...callOptions(options, toolCallId, report),
          });
          return { result };
        } catch (error) {
          return refusalOutput(error);
        }
      }),
    toModelOutput: ({ output }) => modelOutput(output),
  };
}

function callOptions(options: RunOptions, toolCallId: string, report: Report): CatalogCallOptions {
  const { user, onElicit, onCancel } = options;
  return {
    user,
    onProgress: ({ progress, total, message }) =>
      report({ progress: { progress, total, message } }),
    onCancel: (effect) => onCancel?.(effect, { toolCallId }),
    onElicit: onElicit
      ? (params, { signal }): Answer<ElicitResult> => onElicit(params, { signal, toolCallId })
      : askOnCard(options, report),
  };
}

function askOnCard({ store, user }: RunOptions, report: Report): CatalogCallOptions['onElicit'] {
  if (!store || user === undefined) return undefined;
  return (params, { signal }) => {
    const question = { id: randomId(), params };
    // Sending it again also keeps a proxy from closing the chat's stream as idle.
    const show = (): void => report({ question });
    return awaitAnswer(store, { id: question.id, user, signal, show }).finally(() =>
      report({ question: undefined }),
    );
  };
}

/** Throws any failure that a sign-in cannot mend. */
function refusalOutput(error: unknown): ToolOutput {
  if (!isUiError(error)) throw error;
  const { reason, message, signIn } = error;
  if (reason === 'signed-out' || reason === 'forbidden')
    return { refusal: { reason, message, ...(signIn && { signIn }) } };
  // The AI SDK shows this text to the user and the model. By default it begins with the class's name.
  throw Object.assign(error, { toString: () => wellFormed(message) });
}
