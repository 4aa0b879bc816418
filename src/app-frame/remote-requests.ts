// What a frame sends to the handler about a call that a chat's backend runs.
import type { ElicitResult } from '@modelcontextprotocol/client';
import { pageState } from '../adapters/network/page.js';
import type { McpAdapter } from '../core/adapter.js';
import { pause, withTimeout } from '../core/async.js';
import type { CardEnding, Ticket } from '../core/call/card.js';
import { checkQuestion } from '../core/call/check-question.js';
import type { InputHandlers, ToolQuestion } from '../core/call/input.js';
import { asOutcome, endingFor, type Outcome, type OutcomeReport } from '../core/call/outcome.js';
import { controlOf, type BackendControl } from '../core/control.js';
import { errorFor, toUiError } from '../core/errors.js';
import { LIST_TIMEOUT_MS } from '../core/limits.js';

const POLL_MS = 1_500;
/** The backend lacks the route, or refuses this user. Any other failure may pass. */
const LASTING_FAILURES: unknown[] = [
  'not-mcp',
  'bad-request',
  'bad-property',
  'signed-out',
  'forbidden',
];

interface Channel {
  adapter: McpAdapter | undefined;
  signal: AbortSignal;
}

function backendOf(adapter: McpAdapter | undefined): BackendControl {
  const backend = controlOf(adapter)?.backend;
  if (backend) return backend;
  throw errorFor('bad-property', 'To send an answer, a frame needs api-url or a fetchAdapter.');
}

const post = <T>({ adapter, signal }: Channel, route: string, body: object): Promise<T> =>
  withTimeout(LIST_TIMEOUT_MS, 'The backend', signal, (deadline) =>
    backendOf(adapter).ask<T>(route, { body, signal: deadline }),
  );

export async function sendAnswer(
  channel: Channel,
  id: string,
  answer: ElicitResult,
): Promise<void> {
  await post(channel, 'answer', { id, answer });
}

export async function answerQuestion(
  channel: Channel,
  { id, params }: ToolQuestion,
  { server, onElicit, onElicitAgain }: InputHandlers & { server: string },
): Promise<void> {
  const { adapter, signal } = channel;
  // The user is not to type an answer that cannot be sent.
  backendOf(adapter);
  const question = checkQuestion(params, server);
  let answer = await onElicit!(question, { signal });
  for (;;) {
    try {
      return await sendAnswer(channel, id, answer);
    } catch (error) {
      const failure = toUiError(error);
      if (signal.aborted || !onElicitAgain || failure.reason === 'expired') throw error;
      answer = await onElicitAgain(question, { signal, failure });
    }
  }
}

interface Watcher {
  /** The outcome if the store lacks the call. With `pending`, another tab may yet decide it. */
  ifAbsent: Outcome | 'pending' | undefined;
  /** The approval has been given, perhaps in another tab, and the call is still running. */
  onStart(ending: CardEnding): void;
  onEnd(ending: CardEnding): void;
}

/** Asks how a call has ended, until it has. A backend without the route is asked once. */
export async function watchOutcome(
  channel: Channel,
  ticket: Ticket,
  watcher: Watcher,
): Promise<void> {
  const { signal } = channel;
  const body = { id: ticket.id, callId: ticket.callId };
  for (;;) {
    await pause(POLL_MS, signal);
    if (signal.aborted) return;
    if (pageState() !== 'visible') continue;
    let report: OutcomeReport;
    try {
      report = await post(channel, 'outcome', body);
    } catch (error) {
      if (LASTING_FAILURES.includes(toUiError(error).reason)) return;
      continue;
    }
    const outcome = report.outcome ? asOutcome(report.outcome) : watcher.ifAbsent;
    if (!outcome) return;
    if (outcome === 'pending') continue;
    if (!report.isLive) return watcher.onEnd(endingFor(outcome));
    if (outcome === 'may-have-run') watcher.onStart(endingFor(outcome));
  }
}
