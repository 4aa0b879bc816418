// Reads a message's tool part as a card. The frame and the model are both told from that card, so
// they cannot disagree. It runs in the browser too, so it imports no code from `ai` or the catalog.
import { CARD_VERSION, type Card, type CardEnding } from '../../core/call/card.js';
import { STALE_APPROVAL, asOutcome, endingFor } from '../../core/call/outcome.js';
import { sentenceFor } from '../../core/effect.js';
import { asRecord, asString, isRecord, type JsonObject } from '../../core/util/json.js';
import { TAKEN_BACK, UNRECORDED, ourMetadata, type ToolOutput, type ToolPart } from './wire.js';

/** For a product's own tool, only the card's ending means anything. */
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
    // An app must not take the sentence about another request for its result.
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

/** It has no output from the gate, so another tab may have decided its approval otherwise. */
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
  // Until the input is complete, all of it is the model's own text, which must not choose an app.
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
  // After a denial, an output can only be on its way to say that another tab was first.
  if (part.approval?.approved === false && !part.output) return endingFor('denied');
  if (part.state !== 'output-denied')
    return { result, stopped, error: refusal && { code: 'denied', ...refusal } };
  if (!part.approval) return endingFor('denied');
  // The user has approved it, so the backend has refused it.
  const message = `${STALE_APPROVAL} ${sentenceFor('not-sent')}`;
  return { error: { code: 'unknown-tool', message, effect: 'not-sent' } };
}

/** The AI SDK sends a step's approvals together, and none from a step that was cut off. */
export const holdsApprovalsBack = (step: readonly unknown[]): boolean =>
  step.some((part) => asRecord(part).state === 'approval-requested' || isUnderWay(part));

/** A product's own tool may wait for the page with its input complete, so only ours count then. */
export function isUnderWay(part: unknown): boolean {
  const { state, preliminary, toolMetadata } = asRecord(part);
  if (state === 'streaming' || state === 'input-streaming' || preliminary) return true;
  return state === 'input-available' && !!ourMetadata(toolMetadata);
}

/** The AI SDK leaves a part as it was when its stream ends. This is what the part itself proves. */
export function unfinished({ state }: ToolPart, wasHeldBack: boolean): CardEnding {
  if (state === 'approval-requested' || (state === 'approval-responded' && wasHeldBack))
    return endingFor('withdrawn');
  // An approval may have reached the backend, though nothing came back.
  return endingFor(state === 'input-streaming' ? 'not-sent' : 'may-have-run');
}
