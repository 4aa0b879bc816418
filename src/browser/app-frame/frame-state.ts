import type { Call } from '../../core/call/state.js';
import type { AppPhase, AppStatus } from './app/lifecycle.js';
import type { FrameState } from './types.js';

/** The state for a tool with no app, which follows its tool call. */
function plainState({ result, cancelReason, input, partialInput, isInherited }: Call): FrameState {
  if (result || cancelReason !== undefined) return 'ready';
  return (input || partialInput) && !isInherited ? 'loading' : 'idle';
}

const STATES: Record<AppPhase, FrameState | ((call: Call) => FrameState)> = {
  idle: 'idle',
  sourceless: ({ result }) => (result ? 'ready' : 'idle'),
  finding: 'loading',
  'finding-slowly': 'loading',
  plain: plainState,
  starting: 'loading',
  running: 'ready',
  static: 'ready',
  unloaded: 'idle',
  failed: 'error',
  closing: 'ready',
  closed: 'closed',
};

export function frameState(
  { phase, target }: AppStatus,
  call: Call,
  hasError: boolean,
): FrameState {
  if (hasError && phase !== 'closed') return 'error';
  // A declared app is not ready until its handshake, even if it has already drawn something.
  if (phase === 'static' && target?.uri) return 'loading';
  const state = STATES[phase];
  return typeof state === 'function' ? state(call) : state;
}
