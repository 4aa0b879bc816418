// Joins a card to its chat. It runs in the browser.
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

/** A login or a rate limit gives these before the chat's route has done anything. */
const REFUSING_STATUSES: unknown[] = [401, 403, 429];

/** Approvals that the chat is about to send. For that moment it looks idle, as after a Stop. */
const leaving = new Set<string>();

const isBusy = ({ status }: CardChat): boolean => status === 'submitted' || status === 'streaming';

/**
 * All the properties of `<mcp-app-frame>` for a part of one of the chat's messages, with handlers for
 * approval, Cancel and an app's message, and then your own. It returns `undefined` for any part but a call from `toTools`.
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
    // The answer is on its way through the chat.
    ...(isBusy(chat) && !standstill && { toolTicket: undefined }),
    handlers: {
      ...handlersFor(chat),
      ...(isWaiting && { cancel: () => takeBack(part, chat) }),
      ...handlers,
    },
  };
}

/** How a call has ended if the chat is no longer working on it. */
function standstillOf(part: ToolPart, lastStep: unknown[], chat: CardChat): CardEnding | undefined {
  if (!lastStep.includes(part))
    return unfinished(part, part.state === 'approval-responded' && wasHeldBack(part, chat));
  if (isBusy(chat)) return undefined;
  // The step was cut off, so the buttons of an approval would lead nowhere.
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

/** The AI SDK cannot change an answer, but it runs no call that has an output. */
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
