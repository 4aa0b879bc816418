import type { Call } from '../core/call/state.js';
import type { Prompts } from './prompts.js';
import type { FrameSettings } from './settings.js';

/** The frame as the code that runs its app sees it. Each value is current, so none is copied. */
export interface ReadonlyFrame {
  readonly call: Call;
  readonly settings: FrameSettings;
  readonly prompts: Pick<Prompts, 'approve' | 'inputsFor'>;
}
