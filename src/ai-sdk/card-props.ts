// Joins a card to its chat. Like `frame-props.ts`, it runs in the browser.
import type { AbstractChat, UIMessage } from 'ai';
import type { FrameHandlers } from '../app-frame/types.js';
import { asRecord } from '../core/json.js';
import { toMessageParts } from './app-messages.js';
import { frameProps, unfinishedProps, type FrameProps } from './frame-props.js';
import { lastStepOf, ourMetadata, type ToolPart } from './wire.js';

/** What `useChat` returns, or a `Chat`. */
export type CardChat = Pick<
  AbstractChat<UIMessage>,
  'status' | 'stop' | 'sendMessage' | 'addToolApprovalResponse'
> & { readonly messages: readonly { parts: readonly unknown[] }[] };

/** Approvals that were given on this page, until the chat is seen to send them. It is idle in between. */
const unsent = new Set<string>();

const isBusy = ({ status }: CardChat): boolean => status === 'submitted' || status === 'streaming';

/**
 * All the properties of `<mcp-app-frame>` for a part of one of the chat's messages, with handlers for
 * approval, Cancel and an app's message, and then your own. It returns `undefined` for any part but a call from `toTools`.
 */
export function cardProps(
  part: { type: string },
  chat: CardChat,
  handlers?: FrameHandlers,
): (FrameProps & { handlers: FrameHandlers }) | undefined {
  const props = frameProps(part);
  if (!props) return undefined;
  const call = part as ToolPart;
  if (chat.status === 'submitted' && call.approval) unsent.delete(call.approval.id);
  const hasEnded = props.toolResult ?? props.toolError;
  return {
    ...props,
    ...(!hasEnded && standstillOf(call, chat)),
    handlers: { ...handlersFor(chat), ...handlers },
  };
}

/** What to show for an unfinished call that the chat is not working on. */
function standstillOf(part: ToolPart, chat: CardChat): Partial<FrameProps> | undefined {
  const step = lastStepOf(chat.messages) as ToolPart[];
  // The AI SDK sends no approval from a step that was cut off, so its button would lead nowhere.
  if (!step.includes(part) || (!isBusy(chat) && step.some(isUnderWay)))
    return unfinishedProps(part);
  if (part.state === 'approval-requested') return undefined;
  if (
    part.state === 'approval-responded' &&
    step.some(({ state }) => state === 'approval-requested')
  )
    return { toolProgress: { progress: 0, message: 'Waiting for the other approvals' } };
  const isAboutToGo =
    chat.status === 'ready' && part.state === 'approval-responded' && unsent.has(part.approval.id);
  return isBusy(chat) || isAboutToGo ? undefined : unfinishedProps(part);
}

/** A product's own tool may wait for the page with its input complete, so only ours count then. */
function isUnderWay(part: unknown): boolean {
  const { state, preliminary, toolMetadata } = asRecord(part);
  if (state === 'streaming' || state === 'input-streaming' || preliminary) return true;
  return state === 'input-available' && !!ourMetadata(toolMetadata);
}

const handlersFor = (chat: CardChat): FrameHandlers => ({
  cancel: () => chat.stop(),
  answerApproval(answer) {
    unsent.add(answer.id);
    return chat.addToolApprovalResponse(answer);
  },
  message({ content }) {
    if (isBusy(chat)) return { isError: true };
    void chat.sendMessage({ parts: toMessageParts(content) });
    return undefined;
  },
});
