// A card is one state of a model's tool call, as plain JSON. Chats store their cards, so every
// later release must read this format. docs/formats.md describes it.
import type { CallToolResult, Progress } from '@modelcontextprotocol/client';
import {
  McpUiError,
  type CallEffect,
  type McpUiErrorCode,
  type McpUiErrorReason,
  type SignInTarget,
} from '../errors.js';
import type { JsonObject } from '../util/json.js';
import type { ToolQuestion } from './input.js';

export const CARD_VERSION = 1;

/** Which tool a card shows. A tool from the catalog's `builtins` has no server. */
export interface CardSubject {
  server?: string;
  serverTitle?: string;
  tool: string;
  title?: string;
  hasApp: boolean;
  input: JsonObject;
}

/** What a call waits for, or how far it has got. */
export interface CardActivity {
  approval?: { id: string; canRemember: boolean };
  question?: ToolQuestion;
  progress?: Progress;
}

/** A call that has ended has exactly one of these. */
export interface CardEnding {
  result?: CallToolResult;
  /** A denial has the reason `declined`. The message says whether the tool ran. */
  error?: {
    code: McpUiErrorCode;
    reason?: McpUiErrorReason;
    message: string;
    effect?: CallEffect;
    signIn?: SignInTarget;
  };
  stopped?: { reason: string; effect: CallEffect };
}

export interface Card extends CardSubject, CardActivity, CardEnding {
  version: typeof CARD_VERSION;
  /** The id that the model gave the call. */
  id: string;
  /** With this, the frame can ask the handler how an unfinished call has ended. */
  ticket?: string;
}

/** The key of a tool call's outcome in the backend's store. */
export interface Ticket {
  id: string;
  /** The AI SDK's `toolCallId`. For a card from `modelTools`, this repeats `id`. */
  callId: string;
  /** The entry was written before the card was sent, so a missing entry has expired. */
  isEntered?: boolean;
}

/** Unset keys are `undefined`, so assigning these to a frame clears its earlier state. */
export interface FrameProps {
  server: string | undefined;
  serverTitle?: string | undefined;
  tool: string;
  toolTitle?: string | undefined;
  resourceUri: 'none' | undefined;
  toolInputPartial: JsonObject | undefined;
  toolInput: JsonObject | undefined;
  approvalId: string | undefined;
  offersAlways?: boolean | undefined;
  toolProgress: Progress | undefined;
  toolQuestion?: ToolQuestion | undefined;
  toolResult: CallToolResult | undefined;
  toolError: string | Error | undefined;
  toolCancelled: string | undefined;
  toolEffect?: CallEffect | undefined;
  toolTicket?: Ticket | undefined;
}

export const UNREADABLE_CARD: CardEnding = {
  error: {
    code: 'adapter-failed',
    reason: 'bad-property',
    message: `This is not a card of version ${CARD_VERSION}, so what became of its call is unknown. A later release of mcp-web-components may read it.`,
  },
};

export function propsOf(given: Partial<Card>): FrameProps {
  const card: Partial<Card> = given.version === CARD_VERSION ? given : UNREADABLE_CARD;
  const { ticket, approval, error, stopped } = card;
  return {
    server: card.server,
    serverTitle: card.serverTitle,
    tool: card.tool ?? '',
    toolTitle: card.title,
    resourceUri: card.hasApp ? undefined : 'none',
    toolInputPartial: undefined,
    toolInput: card.input,
    approvalId: approval?.id,
    offersAlways: approval?.canRemember,
    toolProgress: card.progress,
    toolQuestion: card.question,
    toolResult: card.result,
    toolError: error && new McpUiError(error.code, error.message, error),
    toolCancelled: stopped?.reason,
    toolEffect: stopped?.effect,
    toolTicket: ticket ? { id: ticket, callId: ticket, isEntered: true } : undefined,
  };
}
