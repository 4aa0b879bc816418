// Connects a tool call's frame to the AI SDK's chat. It runs in the browser.
import type { AbstractChat, UIMessage } from 'ai';
import type { CardEnding, FrameProps } from '../../core/call/card.js';
import type { FrameHandlers } from '../../core/call/handlers.js';
import { endingFor } from '../../core/call/outcome.js';
import { pause } from '../../core/util/async.js';
import { asRecord } from '../../core/util/json.js';
import { toMessageParts } from './app-messages.js';
import { partProps } from './frame-props.js';
import { holdsApprovalsBack, isUnderWay, unfinished } from './part-card.js';
import { ALWAYS, TAKEN_BACK, lastStepOf, ourMetadata, stepsOf, type ToolPart } from './wire.js';

/** What `useChat` returns, or a `Chat`. */
export type CardChat = Pick<
  AbstractChat<UIMessage>,
  'status' | 'error' | 'stop' | 'sendMessage' | 'addToolApprovalResponse' | 'addToolOutput'
> & { readonly messages: readonly { parts: readonly unknown[] }[] };

/** A login or a rate limit sends these before the chat's route runs, so no tool has run. */
const REFUSING_STATUSES: unknown[] = [401, 403, 429];

/** Ids of approvals about to be sent. The chat looks idle then, as if the user had stopped it. */
const leaving = new Set<string>();

const isBusy = ({ status }: CardChat): boolean => status === 'submitted' || status === 'streaming';

/**
 * The properties of `<mcp-app-frame>` for a message part, or `undefined` unless it calls a tool
 * from `toTools`. Your `handlers` override those for approval, Cancel and an app's message.
 *
 * @example
 * const props = cardProps(part, chat);
 * return props && <McpAppFrame apiUrl="/api/mcp" header {...props} />;
 */
export function cardProps(
  given: { type: string },
  chat: CardChat,
  handlers?: FrameHandlers,
): (FrameProps & { handlers: FrameHandlers }) | undefined {
  if (!ourMetadata(asRecord(given).toolMetadata)) return undefined;
  const part = given as ToolPart;
  const lastStep = lastStepOf(chat.messages);
  const standstill = standstillOf(part, lastStep, chat);
  const isApproved = part.state === 'approval-responded' && part.approval.approved;
  const isWaiting = isApproved && !standstill && holdsApprovalsBack(lastStep);
  const props = partProps(part, standstill);
  return {
    ...props,
    ...(isWaiting && {
      toolEffect: 'not-sent',
      toolProgress: { progress: 0, message: 'Waiting for the other approvals' },
    }),
    // The chat's stream will bring the outcome, so the frame need not ask the backend for it.
    ...(isBusy(chat) && !standstill && { toolTicket: undefined }),
    handlers: {
      ...handlersFor(chat),
      ...(isWaiting && { cancel: () => takeBack(part, chat) }),
      ...handlers,
    },
  };
}

/** The ending to show for a tool call that the chat has stopped working on. */
function standstillOf(part: ToolPart, lastStep: unknown[], chat: CardChat): CardEnding | undefined {
  if (!lastStep.includes(part))
    return unfinished(part, part.state === 'approval-responded' && wasHeldBack(part, chat));
  if (isBusy(chat)) return undefined;
  // The stream ended in mid-step, so the AI SDK would never send this step's approvals.
  if (lastStep.some(isUnderWay)) return unfinished(part, true);
  if (part.state !== 'approval-responded') return undefined;
  if (holdsApprovalsBack(lastStep) || lastStep.some(isLeaving)) return undefined;
  const wasRefused = REFUSING_STATUSES.includes(asRecord(chat.error).statusCode);
  return wasRefused ? endingFor('not-sent') : unfinished(part, false);
}

function wasHeldBack(part: ToolPart, { messages }: CardChat): boolean {
  const steps = stepsOf(messages.find(({ parts }) => parts.includes(part)));
  return holdsApprovalsBack(steps.find((step) => step.includes(part)) ?? []);
}

const isLeaving = (part: unknown): boolean => leaving.has((part as ToolPart).approval?.id ?? '');

/** Undoes an approval. The AI SDK cannot change one, but skips a tool call that has an output. */
const takeBack = ({ type, toolCallId }: ToolPart, chat: CardChat): unknown =>
  chat.addToolOutput({
    state: 'output-error',
    tool: type.replace(/^tool-/, ''),
    toolCallId,
    errorText: TAKEN_BACK,
  });

const handlersFor = (chat: CardChat): FrameHandlers => ({
  cancel: () => chat.stop(),
  async answerApproval({ id, approved, always }) {
    leaving.add(id);
    try {
      await chat.addToolApprovalResponse({ id, approved, ...(always && { reason: ALWAYS }) });
    } finally {
      void pause(0).then(() => leaving.delete(id));
    }
  },
  message({ content }) {
    if (isBusy(chat)) return { isError: true };
    void chat.sendMessage({ parts: toMessageParts(content) });
    return undefined;
  },
});
