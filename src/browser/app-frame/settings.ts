import type { McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { McpAdapter, ProgramInfo } from '../../core/adapter.js';
import type { Holder } from '../../core/cache/cached-value.js';
import type { Ticket } from '../../core/call/card.js';
import type { Confirm } from '../../core/call/consent.js';
import type { FrameHandlers } from '../../core/call/handlers.js';
import type { ToolQuestion } from '../../core/call/input.js';
import type { QuestionMemory } from '../../core/call/questions.js';
import type { Target, TargetName } from '../../core/call/target.js';
import type { CallEffect } from '../../core/errors.js';
import { titleOf } from '../../core/tool-meta.js';
import { oneLine } from '../../core/util/text.js';
import type { Translate } from '../ui/strings.js';
import type { Scheme } from '../ui/theme.js';
import type { DisplayMode, HostContext } from './types.js';
import type { ConsentRow } from './views/consent-rows.js';

/** Changing one of these restarts the app. */
export interface SandboxSettings {
  sandboxUrl: string | undefined;
  strictCsp: boolean;
  allowDomains: string | undefined;
  allowPermissions: string | undefined;
}

/** The document around the element, and what it looks like. */
export interface FrameEnvironment {
  document: Document;
  isConnected: boolean;
  /** False while a frame with `loading` set to `lazy` or `auto` is far from the viewport. */
  isNear: boolean;
  scheme(): Scheme;
  pageContext(): McpUiHostContext;
}

/** A form makes a new frame for each run of its tool. This is the state that those frames share. */
export interface RunSeries {
  /** The requests for which the user chose "Always allow". */
  granted: Set<string>;
  questions: QuestionMemory;
  /** The form's title and field labels, which the consent prompt shows in place of raw JSON. */
  wording?: { title: string; rows(t: Translate): ConsentRow[] };
  /** Replaces the frame's Retry, so that the form's current values are sent. */
  runAgain(): void;
  /** Called when more is known of whether the tool ran, even after the frame has been removed. */
  onEffect?(): void;
}

/** The element's properties as plain values. The controller and views read only these. */
export interface FrameSettings {
  adapter: McpAdapter | undefined;
  /** Keeps the tool list and the app's HTML in the cache while the frame is in the document. */
  holder: Holder;
  name: TargetName;
  autoCall: boolean;
  confirm: Confirm | undefined;
  approvalId: string | undefined;
  offersAlways: boolean;
  question: ToolQuestion | undefined;
  ticket: Ticket | undefined;
  /** `toolTitle`, `serverTitle` and `toolEffect`, for a call that the page runs itself. */
  title: string | undefined;
  serverTitle: string | undefined;
  effect: CallEffect | undefined;
  handlers: FrameHandlers;
  series: RunSeries | undefined;
  /** The page stores an app's state, or the frame keeps it while the app is unloaded. */
  canSaveViewState: boolean;
  sandbox: SandboxSettings;
  handshakeTimeout: number | undefined;
  height: number | undefined;
  initialHeight: number | undefined;
  maxHeight: number | undefined;
  displayMode: DisplayMode;
  hostContext: HostContext | undefined;
  hostInfo: ProgramInfo;
  t: Translate;
  environment: FrameEnvironment;
}

export const toolLabel = ({ name, title }: FrameSettings, target: Target | undefined): string =>
  oneLine(
    (target?.tool && titleOf(target.tool)) || title || name.tool || name.resourceUri || '',
    80,
  );

export const appTitle = (settings: FrameSettings, target: Target | undefined): string =>
  settings.t('appTitle', { tool: toolLabel(settings, target) });
