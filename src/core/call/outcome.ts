// A tool's result goes only to the request that ran it. Other tabs, and a reloaded page, get only a
// one-word `Outcome` from the backend's store. This file turns that word into text for both the
// card and the model, so that they cannot disagree.
import { isEffect, sentenceFor } from '../effect.js';
import type { CallEffect } from '../errors.js';
import type { CardEnding } from './card.js';

/**
 * - `denied`, `withdrawn`: it needed an approval, and will never have one.
 * - `done`, `failed`: the tool gave a result, or a result with `isError`.
 * - An effect: it ended without a result.
 */
export type Outcome = 'denied' | 'withdrawn' | 'done' | 'failed' | CallEffect;

/** A tool call's entry in the store. While `isLive`, `outcome` applies only if the backend dies. */
export interface OutcomeReport {
  outcome?: Outcome;
  isLive?: boolean;
}

export const STALE_APPROVAL =
  'This approval is too old or was for another user, or its tool has gone or changed since.';

const WITHOUT_EFFECT = ['denied', 'withdrawn', 'done', 'failed'];
const ELSEWHERE = 'went to another tab or an earlier request';

/** An unknown word, perhaps from a later release, cannot prove that the tool did not run. */
export const asOutcome = (word: unknown): Outcome =>
  isEffect(word) || WITHOUT_EFFECT.includes(word as string) ? (word as Outcome) : 'may-have-run';

export function outcomeOf({ result, error, stopped }: CardEnding): Outcome {
  if (result) return result.isError ? 'failed' : 'done';
  if (error?.reason === 'declined') return 'denied';
  return (error ?? stopped)?.effect ?? 'may-have-run';
}

export function endingFor(outcome: Outcome): CardEnding {
  switch (outcome) {
    case 'denied': {
      const message = `The user did not approve this call. ${sentenceFor('not-sent')}`;
      return { error: { code: 'denied', reason: 'declined', message, effect: 'not-sent' } };
    }
    case 'withdrawn': {
      const reason =
        'The request for approval was withdrawn, because the chat has stopped or moved on.';
      return { stopped: { reason, effect: 'not-sent' } };
    }
    case 'done': {
      const text = `The tool has run. Its result ${ELSEWHERE}.`;
      return { result: { content: [{ type: 'text', text }] } };
    }
    case 'failed': {
      const text = `The tool has run, and reported an error, which ${ELSEWHERE}.`;
      return { result: { content: [{ type: 'text', text }], isError: true } };
    }
    default:
      return { stopped: { reason: 'The response was stopped.', effect: outcome } };
  }
}
