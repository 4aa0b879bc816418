// Saves the chat in localStorage. Each call is saved with its outcome, so a reload runs no tool.
import type { Card } from 'mcp-web-components/chat';
import { cardFor } from './chat-server.ts';
import { readStored, writeStored } from './storage.ts';

const KEY = 'mcp-web-components-demo-chat';
const VERSION = 1;
/** Every open tab writes heights by itself. Under their own key, they cannot overwrite a message. */
const HEIGHTS_KEY = `${KEY}-heights`;

export interface TextEntry {
  id: string;
  kind: 'user' | 'assistant' | 'app' | 'command';
  text: string;
}

export interface CallEntry {
  id: string;
  kind: 'call';
  card: Card;
  viewState?: Record<string, unknown> | null;
  /** What the app last asked the host to tell the model. */
  context?: string;
}

export type ChatEntry = TextEntry | CallEntry;

export function loadEntries(): ChatEntry[] {
  const record = readStored(KEY) as { version?: number; entries?: unknown } | null;
  if (record?.version !== VERSION || !Array.isArray(record.entries)) return [];
  // Older chats have no ids. The position gives an entry the same id in every tab.
  return (record.entries as (Partial<ChatEntry> | null)[])
    .filter((entry) => entry?.kind)
    .map((entry, index) => ({ id: String(index), ...entry }) as ChatEntry)
    .map((entry) => (entry.kind === 'call' && !entry.card ? withCard(entry) : entry));
}

/** Older chats have a call's fields in its entry. */
function withCard(entry: CallEntry): CallEntry {
  const { tool, input, result, error, cancelled, ...rest } = entry as CallEntry &
    Pick<Card, 'tool' | 'input' | 'result'> & { error?: string; cancelled?: string };
  const card: Card = { ...cardFor(entry.id, tool), input, result };
  if (error) card.error = { code: 'adapter-failed', message: error };
  if (cancelled) card.stopped = { reason: cancelled, effect: 'may-have-run' };
  return { ...rest, card };
}

/** Changes only this entry, so that what another tab has saved is kept. */
export function saveEntry(entry: ChatEntry): void {
  const entries = loadEntries();
  const index = entries.findIndex(({ id }) => id === entry.id);
  entries[index < 0 ? entries.length : index] = entry;
  writeStored(KEY, { version: VERSION, entries });
}

export function clearEntries(): void {
  writeStored(KEY, { version: VERSION, entries: [] });
  writeStored(HEIGHTS_KEY, {});
}

export function onChangeInOtherTab(listener: () => void): void {
  // The key is null when the whole storage is cleared.
  addEventListener('storage', ({ key }) => (key === KEY || key === null) && listener());
}

const loadHeights = (): Record<string, number> => ({ ...(readStored(HEIGHTS_KEY) as object) });

export const loadHeight = (id: string): number | undefined => loadHeights()[id];

export function saveHeight(id: string, height: number): void {
  writeStored(HEIGHTS_KEY, { ...loadHeights(), [id]: height });
}
