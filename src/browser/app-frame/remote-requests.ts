// What a frame sends to the handler about a call that a chat's backend runs.
import type { ElicitResult } from '@modelcontextprotocol/client';
import type { McpAdapter } from '../../core/adapter.js';
import type { CardEnding, Ticket } from '../../core/call/card.js';
import { checkQuestion } from '../../core/call/check-question.js';
import type { InputHandlers, ToolQuestion } from '../../core/call/input.js';
import { asOutcome, endingFor, type Outcome, type OutcomeReport } from '../../core/call/outcome.js';
import { askUntilSent } from '../../core/call/resend.js';
import { controlOf, type BackendControl } from '../../core/control.js';
import { errorFor, toUiError } from '../../core/errors.js';
import { LIST_TIMEOUT_MS } from '../../core/limits.js';
import { pause, withTimeout } from '../../core/util/async.js';
import { pageState } from '../../mcp/network/page.js';

const POLL_MS = 1_500;
/** Failures that end the polling: the backend lacks the route, or refuses this user. */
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

export const sendAnswer = (channel: Channel, id: string, answer: ElicitResult): Promise<void> =>
  post(channel, 'answer', { id, answer });

export async function answerQuestion(
  channel: Channel,
  { id, params }: ToolQuestion,
  server: string,
  { onElicit, onElicitAgain }: InputHandlers,
): Promise<void> {
  const { adapter, signal } = channel;
  // Throws now if there is no backend, before the user types an answer that could not be sent.
  backendOf(adapter);
  const question = checkQuestion(params, server);
  await askUntilSent(
    (failure) =>
      failure ? onElicitAgain!(question, { signal, failure }) : onElicit!(question, { signal }),
    (answer) => sendAnswer(channel, id, answer),
    () => !!onElicitAgain && !signal.aborted,
  );
}

interface Watcher {
  /** The outcome to assume if the backend has no record of the tool call. `pending` polls on. */
  ifAbsent: Outcome | 'pending' | undefined;
  /** The approval has been given, perhaps in another tab, and the call is still running. */
  onStart(ending: CardEnding): void;
  onEnd(ending: CardEnding): void;
}

/** Polls the `outcome` route until the call has ended. A backend without that route is asked once. */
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
