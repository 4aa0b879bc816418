import type { Call } from '../../core/call/state.js';
import type { Dialogs } from './dialogs.js';
import type { FrameSettings } from './settings.js';

/** A live, read-only view of `FrameController`, for the code that runs the app. */
export interface ReadonlyFrame {
  readonly call: Call;
  readonly settings: FrameSettings;
  readonly dialogs: Pick<Dialogs, 'approve' | 'inputsFor'>;
}
