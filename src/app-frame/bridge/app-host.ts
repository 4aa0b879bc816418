import type { McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { Call } from '../call-state.js';
import type { Policy } from '../sandbox/policy.js';
import type { Target } from '../target.js';
import type { ApprovalRequest, Confirm, DisplayMode, FrameHandlers } from '../types.js';

/** All that a connection may know of its frame, and do to it. */
export interface AppHost {
  readonly target: Target;
  readonly call: Call;
  readonly granted: Policy['granted'];
  isCurrent(): boolean;
  handlers(): FrameHandlers;
  confirm(): Confirm | undefined;
  context(): McpUiHostContext;
  ask(request: ApprovalRequest, signal: AbortSignal): Promise<boolean>;
  post(json: string): void;
  emit(event: Event): void;
  onReady(): void;
  /** A connected app has begun another handshake. */
  onUnready(): void;
  onHeight(height: unknown): void;
  onCloseRequest(): void;
  /** Returns the mode in force afterwards. */
  requestDisplayMode(mode: DisplayMode, declared: unknown, gesture: boolean): DisplayMode;
}
