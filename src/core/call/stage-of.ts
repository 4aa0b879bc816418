import type { McpUiError } from '../errors.js';
import { errorOf, isUnderWay, type Call } from './state.js';

/** How far a tool call has got, in the terms that the UI shows. */
export type CallStage =
  | 'streaming'
  | 'approving'
  | 'waiting'
  | 'running'
  | 'asking'
  | 'done'
  | 'failed'
  | 'denied'
  | 'cancelled';

/**
 * `waitsFor` is what the frame is asking of the user, and `obstacle` is what keeps it from starting
 * the call. A call that has not begun has no stage.
 */
export function stageOf(
  call: Call,
  waitsFor?: 'approving' | 'asking',
  obstacle?: McpUiError,
): CallStage | undefined {
  const { result, status, cancelReason, input, partialInput } = call;
  const error = errorOf(call) ?? obstacle;
  if (result) return result.isError ? 'failed' : 'done';
  if (waitsFor) return waitsFor;
  // Needing a sign-in is not a failure or a denial. `cancelled` shows just whether the tool ran.
  if (error?.reason === 'signed-out') return error.effect && 'cancelled';
  if (error) return error.code === 'denied' ? 'denied' : 'failed';
  if (cancelReason !== undefined) return 'cancelled';
  if (status === 'approving' || status === 'asking') return status;
  if (call.isInherited) return undefined;
  if (status === 'running' && call.isQueued) return 'waiting';
  if (isUnderWay(call) || input) return 'running';
  return partialInput && 'streaming';
}

export const isActive = (stage: CallStage | undefined): boolean =>
  stage === 'streaming' || stage === 'waiting' || stage === 'running';
