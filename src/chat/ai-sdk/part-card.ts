// Converts a message's tool part to a card. The frame and the model both read that card, so they
// cannot disagree. It runs in the browser too, so it imports no code from `ai` or the catalog.
import { CARD_VERSION, type Card, type CardEnding } from '../../core/call/card.js';
import { STALE_APPROVAL, asOutcome, endingFor } from '../../core/call/outcome.js';
import { sentenceFor } from '../../core/effect.js';
import { asRecord, asString, isRecord, type JsonObject } from '../../core/util/json.js';
import { TAKEN_BACK, UNRECORDED, ourMetadata, type ToolOutput, type ToolPart } from './wire.js';

/** For a tool that is not from `toTools`, only `result`, `error` and `stopped` are meaningful. */
export function cardOf(part: ToolPart): Card {
  const metadata = ourMetadata(part.toolMetadata) ?? {};
  const { identity, args } = callIn(part, metadata);
  const server = asString(identity.server);
  const facts = metadata.isDeferred ? asRecord(asRecord(metadata.servers)[server ?? '']) : metadata;
  const { title, progress, question, outcome }: ToolOutput = asRecord(part.output);
  return {
    version: CARD_VERSION,
    id: part.toolCallId,
    server,
    serverTitle: asString(facts.serverTitle),
    tool: asString(identity.name) || 'call_tool',
    title: asString(title ?? part.title),
    // With `outcome`, the real result went to another request, so an app has nothing to show.
    hasApp: !!identity.hasApp && !outcome,
    input: asRecord(args),
    approval:
      part.state === 'approval-requested'
        ? { id: part.approval.id, canRemember: !!facts.canRemember }
        : undefined,
    progress,
    question,
    ...endingOf(part),
  };
}

export const hasEnded = ({ result, error, stopped }: CardEnding): boolean =>
  !!(result ?? error ?? stopped);

export const endedAs = (
  { version, id, server, serverTitle, tool, title, hasApp, input }: Card,
  ending: CardEnding,
): Card => ({ version, id, server, serverTitle, tool, title, hasApp, input, ...ending });

/** The backend has not confirmed how this tool call ended, so another tab may have decided it. */
export const isUnconfirmed = (part: ToolPart): boolean =>
  part.state === 'approval-requested' ||
  part.state === 'approval-responded' ||
  part.state === 'output-denied' ||
  (part.state === 'output-available' && !!part.preliminary) ||
  part.errorText === TAKEN_BACK ||
  part.errorText === UNRECORDED;

function callIn(part: ToolPart, metadata: JsonObject): { identity: JsonObject; args: unknown } {
  if (!metadata.isDeferred) return { identity: metadata, args: part.input };
  const { name, arguments: args, resolved } = asRecord(part.input);
  // While input streams, `resolved` could be the model's own text, which must not pick an app.
  const isResolved = part.state !== 'input-streaming' && isRecord(resolved);
  return { identity: isResolved ? resolved : { name }, args };
}

function endingOf(part: ToolPart): CardEnding {
  const { result, refusal, stopped, outcome }: ToolOutput = asRecord(part.output);
  if (outcome) return endingFor(asOutcome(outcome));
  if (part.state === 'output-error' && part.errorText === TAKEN_BACK)
    return { stopped: { reason: 'The call was cancelled.', effect: 'not-sent' } };
  if (part.errorText === UNRECORDED)
    return { error: { code: 'adapter-failed', message: UNRECORDED, effect: 'not-sent' } };
  if (part.state === 'output-error')
    return {
      error: { code: 'adapter-failed', message: asString(part.errorText) || 'The call failed.' },
    };
  // A denied call gets an output only to report that another tab approved it first.
  if (part.approval?.approved === false && !part.output) return endingFor('denied');
  if (part.state !== 'output-denied')
    return { result, stopped, error: refusal && { code: 'denied', ...refusal } };
  if (!part.approval) return endingFor('denied');
  // The part is denied though the user approved it, so it was the backend that refused.
  const message = `${STALE_APPROVAL} ${sentenceFor('not-sent')}`;
  return { error: { code: 'unknown-tool', message, effect: 'not-sent' } };
}

/** The AI SDK sends a step's approvals only once all are answered and the step has finished. */
export const holdsApprovalsBack = (step: readonly unknown[]): boolean =>
  step.some((part) => asRecord(part).state === 'approval-requested' || isUnderWay(part));

/** `input-available` counts only for our tools: others may rest there, awaiting the browser. */
export function isUnderWay(part: unknown): boolean {
  const { state, preliminary, toolMetadata } = asRecord(part);
  if (state === 'streaming' || state === 'input-streaming' || preliminary) return true;
  return state === 'input-available' && !!ourMetadata(toolMetadata);
}

/** Infers an ending from the part's last state, which the AI SDK leaves when a stream stops. */
export function unfinished({ state }: ToolPart, wasHeldBack: boolean): CardEnding {
  if (state === 'approval-requested' || (state === 'approval-responded' && wasHeldBack))
    return endingFor('withdrawn');
  // An approval may have reached the backend, though nothing came back.
  return endingFor(state === 'input-streaming' ? 'not-sent' : 'may-have-run');
}
