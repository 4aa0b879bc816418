import type { Call } from '../../core/call/state.js';
import type { Dialogs } from './dialogs.js';
import type { FrameSettings } from './settings.js';

/** The frame as the code that runs its app sees it. Each value is current, so none is copied. */
export interface ReadonlyFrame {
  readonly call: Call;
  readonly settings: FrameSettings;
  readonly dialogs: Pick<Dialogs, 'approve' | 'inputsFor'>;
}
