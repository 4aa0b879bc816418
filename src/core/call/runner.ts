import type { CallToolResult } from '@modelcontextprotocol/client';
import type { McpAdapter } from '../adapter.js';
import type { Holder } from '../cache/cached-value.js';
import { callError } from '../effect.js';
import { toUiError, type CallEffect } from '../errors.js';
import { abortable } from '../util/async.js';
import type { JsonObject } from '../util/json.js';
import { wrapInputs, type Answer, type InputHandlers } from './input.js';
import type { Asker } from './questions.js';
import { callWithConsent, type CallObserver, type SendContext } from './send.js';
import { FIRST_CALL, transition, type Call, type CallEvent } from './state.js';
import { findTarget, unknownTool, type TargetName } from './target.js';

export interface RunContext extends CallObserver, Pick<SendContext, 'approve'> {
  /** Read when the tool has been found, so that a setting made just after `call()` counts. */
  confirm(): SendContext['confirm'];
  inputsFor(asker: Asker): InputHandlers;
  adapter: McpAdapter;
  holder: Holder;
  name: TargetName & { tool: string };
}

/** Runs a frame's tool call, and holds its state. */
export class CallRunner {
  readonly #onChange: (call: Call, before: Call) => void;
  #call: Call;
  #running: AbortController | undefined;

  constructor(onChange: (call: Call, before: Call) => void, first = FIRST_CALL) {
    this.#call = first;
    this.#onChange = onChange;
  }

  get call(): Call {
    return this.#call;
  }

  dispatch(event: CallEvent): void {
    const before = this.#call;
    const call = (this.#call = transition(before, event));
    if (call === before) return;
    if (call.id !== before.id || call.status === 'cancelled') this.#running?.abort();
    this.#onChange(call, before);
  }

  /** Rejects with an `McpUiError`, or with an `AbortError` if the call is cancelled or replaced. */
  async run(input: JsonObject | undefined, context: RunContext): Promise<CallToolResult> {
    this.dispatch({ type: 'run', input });
    const { id, input: args = {} } = this.#call;
    const running = (this.#running = new AbortController());
    const { signal } = running;
    // An adapter may go on reporting after an abort, by when the next call may have begun.
    const report = (event: CallEvent): void => {
      if (!signal.aborted) this.dispatch(event);
    };
    async function whileAsking<T>(ask: () => Answer<T>, withdrawn: AbortSignal): Promise<T> {
      report({ type: 'question' });
      try {
        // `handlers.elicit` may never settle once its request has been withdrawn.
        return await abortable(ask(), withdrawn);
      } finally {
        report({ type: 'send' });
      }
    }
    const { adapter, holder, name } = context;
    let stopping: Promise<CallEffect> | undefined;
    try {
      const { server, tool } = await findTarget(adapter, name, { signal, holder });
      if (!tool) throw unknownTool(server, name.tool);
      const inputs = context.inputsFor({ server, name: name.tool });
      return await callWithConsent(
        { server, name: name.tool, arguments: args, caller: 'user' },
        {
          adapter,
          tool,
          confirm: context.confirm(),
          approve(request) {
            report({ type: 'ask' });
            return context.approve(request, signal);
          },
          onSend(call) {
            report({ type: 'send' });
            context.onSend(call);
          },
          // A model answers a sampling request, so it must not put the call in the `asking` status.
          inputs: { ...wrapInputs(inputs, whileAsking), onSample: inputs.onSample },
          options: {
            signal,
            onQueued: (isQueued) => report({ type: 'queue', isQueued }),
            onCancel: (effect) => (stopping = effect),
            onProgress: (progress) => report({ type: 'progress', progress }),
          },
          onResult(call, result) {
            signal.throwIfAborted();
            report({ type: 'succeed', result });
            context.onResult(call, result);
          },
        },
      );
    } catch (cause) {
      if (signal.aborted) void this.#reportStop(id, stopping);
      signal.throwIfAborted();
      const error =
        this.#call.effect === 'not-sent' ? callError(cause, 'not-sent') : toUiError(cause);
      report({ type: 'fail', cause: error });
      throw error;
    } finally {
      if (this.#running === running) this.#running = undefined;
    }
  }

  async #reportStop(id: number, stopping: Promise<CallEffect> | undefined): Promise<void> {
    const effect = (await stopping) ?? 'may-have-run';
    if (this.#call.id === id) this.dispatch({ type: 'stopped', effect });
  }
}
