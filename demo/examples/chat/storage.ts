// Keeps the chat across a reload. A real product stores it in its database.
import type { UIMessage } from 'ai';
import { user } from './user.ts';

const KEY = `mcp-chat-example-${user}`;

interface Stored {
  messages: UIMessage[];
  /** Each app's latest model context, by the id of its tool call. */
  contexts: Record<string, object>;
  /** What each app has saved, so that it comes back showing what its context describes. */
  views: Record<string, Record<string, unknown> | null>;
}

export const stored: Stored = {
  messages: [],
  contexts: {},
  views: {},
  ...(JSON.parse(localStorage.getItem(KEY) ?? '{}') as Partial<Stored>),
};

export function store(change: Partial<Stored>): void {
  Object.assign(stored, change);
  try {
    localStorage.setItem(KEY, JSON.stringify(stored));
  } catch (error) {
    console.warn('The chat is too large to survive a reload.', error);
  }
}

export const storeFor = (toolCallId: string, key: 'contexts' | 'views', value: unknown): void =>
  store({ [key]: { ...stored[key], [toolCallId]: value } });
