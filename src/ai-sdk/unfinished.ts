// The AI SDK leaves a part as it was when its stream ends. The card and the model are both told from
// here what became of such a call, so that they cannot disagree.
import { sentenceFor } from '../core/effect.js';
import type { CallEffect } from '../core/errors.js';
import type { ToolPart } from './wire.js';

interface Unfinished {
  reason: string;
  effect: CallEffect;
}

export const STALE_APPROVAL = `This approval is too old, or its tool has gone or changed since. ${sentenceFor('not-sent')}`;

/** For a part that has no result and will get none. */
export function unfinished({ state }: Pick<ToolPart, 'state'>): Unfinished {
  if (state === 'approval-requested')
    return {
      reason: 'The request for approval was withdrawn, because the chat has stopped or moved on.',
      effect: 'not-sent',
    };
  // An approval may have reached the backend, though nothing came back.
  const effect = state === 'input-streaming' ? 'not-sent' : 'may-have-run';
  return { reason: 'The response was stopped.', effect };
}

export function unfinishedText(part: Pick<ToolPart, 'state'>): string {
  const { reason, effect } = unfinished(part);
  return `${reason} ${sentenceFor(effect)}`;
}
