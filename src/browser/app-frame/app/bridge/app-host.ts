import type { McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { Call, CallEvent } from '../../../../core/call/state.js';
import type { Target } from '../../../../core/call/target.js';
import type { McpUiError } from '../../../../core/errors.js';
import type { JsonObject } from '../../../../core/util/json.js';
import type { ReadonlyFrame } from '../../readonly-frame.js';
import type { DisplayMode } from '../../types.js';
import type { SandboxPolicy } from '../sandbox/policy.js';

/** What an `AppConnection` may read from its `AppSession`, and report to it. */
export interface AppHost {
  readonly frame: Omit<ReadonlyFrame, 'call'>;
  readonly target: Target;
  readonly granted: SandboxPolicy['granted'];
  /** The tool call that the app shows. Undefined once the frame has moved on to another. */
  call(): Call | undefined;
  context(): McpUiHostContext;
  post(json: string): void;
  emit(event: Event): void;
  onRequestFailure(error: McpUiError): void;
  onCallEvent(event: CallEvent): void;
  /** The app's handshake request has been answered. `refusal` is the error's message, if any. */
  onHandshake(request: JsonObject, refusal: string | undefined): void;
  onReady(): void;
  /** A connected app has begun another handshake. */
  onUnready(): void;
  onHeight(height: unknown): void;
  onCloseRequest(): void;
  /** Waits while a prompt to the user blocks layout changes. Resolves with the resulting mode. */
  requestDisplayMode(
    mode: DisplayMode,
    declared: unknown,
    gesture: boolean,
    signal: AbortSignal,
  ): Promise<DisplayMode>;
}
