import { propsOf, type CardEnding, type FrameProps } from '../../core/call/card.js';
import { asRecord } from '../../core/util/json.js';
import { cardOf, endedAs, hasEnded, isUnconfirmed, unfinished } from './part-card.js';
import { ourMetadata, type ToolPart } from './wire.js';

/**
 * The properties of `<mcp-app-frame>` for a part of a message, or `undefined` if the part is not a
 * call to a tool from `toTools`.
 *
 * The AI SDK leaves a part as it was when its stream ends early. Set `stopped` once the message
 * gets no more updates, and an unfinished call shows as cancelled.
 *
 * @example
 * <McpAppFrame apiUrl="/api/mcp" header {...frameProps(part, { stopped: true })} />
 */
export function frameProps(
  part: { type: string },
  { stopped = false }: { stopped?: boolean } = {},
): FrameProps | undefined {
  if (!ourMetadata(asRecord(part).toolMetadata)) return undefined;
  const call = part as ToolPart;
  const isOver = stopped && call.state !== 'approval-requested';
  return partProps(call, isOver ? unfinished(call, false) : undefined);
}

/** `standstill` is the ending to show if the chat stopped before the part got one. */
export function partProps(part: ToolPart, standstill: CardEnding | undefined): FrameProps {
  const card = cardOf(part);
  const props = propsOf(standstill && !hasEnded(card) ? endedAs(card, standstill) : card);
  const isStreaming = part.state === 'input-streaming';
  const { approval, toolCallId: callId } = part;
  const hasTicket = approval && isUnconfirmed(part) && ourMetadata(part.toolMetadata)?.hasStore;
  return {
    ...props,
    ...(isStreaming && { toolInputPartial: props.toolInput, toolInput: undefined }),
    ...(part.state === 'output-error' && { toolError: card.error?.message }),
    toolTicket: hasTicket ? { id: approval.id, callId } : undefined,
  };
}
