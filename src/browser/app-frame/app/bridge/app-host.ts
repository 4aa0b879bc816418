import type { McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { Call, CallEvent } from '../../../../core/call/state.js';
import type { Target } from '../../../../core/call/target.js';
import type { McpUiError } from '../../../../core/errors.js';
import type { JsonObject } from '../../../../core/util/json.js';
import type { ReadonlyFrame } from '../../readonly-frame.js';
import type { DisplayMode } from '../../types.js';
import type { SandboxPolicy } from '../sandbox/policy.js';

/** All that a connection may know of its session, and report to it. */
export interface AppHost {
  readonly frame: Omit<ReadonlyFrame, 'call'>;
  readonly target: Target;
  readonly granted: SandboxPolicy['granted'];
  /** The app's call. There is none once the frame has moved on to another. */
  call(): Call | undefined;
  context(): McpUiHostContext;
  post(json: string): void;
  emit(event: Event): void;
  /** One of the app's requests has failed. */
  onRequestFailure(error: McpUiError): void;
  onCallEvent(event: CallEvent): void;
  /** The app's first request has been answered, or refused for this reason. */
  onHandshake(request: JsonObject, refusal: string | undefined): void;
  onReady(): void;
  /** A connected app has begun another handshake. */
  onUnready(): void;
  onHeight(height: unknown): void;
  onCloseRequest(): void;
  /** Waits while the user is being asked something. Gives the mode in force afterwards. */
  requestDisplayMode(
    mode: DisplayMode,
    declared: unknown,
    gesture: boolean,
    signal: AbortSignal,
  ): Promise<DisplayMode>;
}
