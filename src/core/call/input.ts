// A call that needs input returns `input_required`, and is sent again with the answers. That is how
// protocol 2026-07-28 works, and the SDK adapter makes tasks, and servers of 2025-11-25 and
// before, look the same.
import type {
  CreateMessageRequest,
  CreateMessageResult,
  CreateMessageResultWithTools,
  ElicitRequest,
  ElicitResult,
} from '@modelcontextprotocol/client';
import type { InputKind } from '../adapter.js';
import { errorFor, type McpUiError } from '../errors.js';
import { asRecord, type JsonObject } from '../util/json.js';
import { quote } from '../util/text.js';

export type Answer<T> = T | Promise<T>;
export type ElicitParams = ElicitRequest['params'];
export type SampleParams = CreateMessageRequest['params'];
export type SampleResult = CreateMessageResult | CreateMessageResultWithTools;

export interface InputHandlers {
  /** Answers an elicitation (a question to the user). Without it, one fails as `needs-input`. */
  onElicit?(params: ElicitParams, options: { signal: AbortSignal }): Answer<ElicitResult>;
  /**
   * Repeats an elicitation whose answer did not reach the server, which still waits. Without it,
   * that failure ends the tool call.
   */
  onElicitAgain?(
    params: ElicitParams,
    options: { signal: AbortSignal; failure: McpUiError },
  ): Answer<ElicitResult>;
  /** Answers a sampling request, in which a server asks for a model's completion. */
  onSample?(params: SampleParams, options: { signal: AbortSignal }): Answer<SampleResult>;
}

export function wrapInputs(
  { onElicit, onElicitAgain, onSample }: InputHandlers,
  around: <T>(ask: () => Answer<T>, signal: AbortSignal) => Promise<T>,
): InputHandlers {
  const wrap = <Params, Options extends { signal: AbortSignal }, T>(
    handler: ((params: Params, options: Options) => Answer<T>) | undefined,
  ): typeof handler =>
    handler && ((params, options) => around(() => handler(params, options), options.signal));
  return { onElicit: wrap(onElicit), onElicitAgain: wrap(onElicitAgain), onSample: wrap(onSample) };
}

/** An elicitation during a tool call that a chat's backend runs. */
export interface ToolQuestion {
  id: string;
  params: ElicitParams;
}

export interface InputRequired {
  resultType: 'input_required';
  inputRequests?: JsonObject;
  requestState?: string;
}

export const INPUT_KINDS = new Map<unknown, InputKind>([
  ['elicitation/create', 'elicitation'],
  ['sampling/createMessage', 'sampling'],
]);

/** The prefix of a `requestState` that one of the kit's adapters has made, and not the server. */
export const KIT_STATE = 'mcp-web-components:';
/** The prefix for a tool call that an adapter keeps in memory while its request stays open. */
export const HELD_STATE = `${KIT_STATE}held:`;
// As the only key of `inputResponses`, this cancels a tool call whose `requestState` starts with
// `KIT_STATE`. The result's `effect` says what became of the tool.
export const WITHDRAWN = `${KIT_STATE}withdrawn`;

export const isInputRequired = (result: unknown): result is InputRequired =>
  asRecord(result).resultType === 'input_required';

export const isWithdrawal = ({ inputResponses }: { inputResponses?: unknown }): boolean =>
  Object.hasOwn(asRecord(inputResponses), WITHDRAWN);

/** Whether a `tools/call` request resumes an earlier one, so the tool has already begun. */
export function isContinuation(params: object): boolean {
  const { requestState, inputResponses } = asRecord(params);
  return (requestState ?? inputResponses) !== undefined;
}

export const expired = (server: string): McpUiError =>
  errorFor(
    'expired',
    `The question of server ${quote(server)} is not open to this answer. It has expired, has been answered, is another user's, or is held by another instance of the backend. With several instances, a server of protocol 2025-11-25 or before needs sticky sessions.`,
    { effect: 'not-sent' },
  );

export const stoppedWaiting = (server: string, cause?: unknown): McpUiError =>
  errorFor('expired', `Server ${quote(server)} stopped waiting for the answer to its question.`, {
    cause,
  });

export const needsInput = (server: string, cause?: unknown): McpUiError =>
  errorFor(
    'needs-input',
    `Server ${quote(server)} asked for input that this caller cannot give. Call it from an element, or pass onElicit. A request for a model needs handlers.createMessage.`,
    { cause },
  );
