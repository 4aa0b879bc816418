// A minimal chat host. It plays the script, and keeps the transcript in step with the stored chat.
import { preloadApp } from 'mcp-web-components/app-frame';
import { CallCard } from './chat-card.ts';
import { SCRIPT, STEP_MS, pause, type ScriptInput, type Step } from './chat-script.ts';
import { createFollower, keepPlace } from './chat-scroll.ts';
import { SERVER, adapter, cardFor, catalog } from './chat-server.ts';
import {
  clearEntries,
  loadEntries,
  onChangeInOtherTab,
  saveEntry,
  type CallEntry,
  type ChatEntry,
  type TextEntry,
} from './chat-store.ts';
import { element, find } from './dom.ts';

const SPEAKERS = {
  user: 'You',
  assistant: 'Script',
  app: 'You, through the app',
  command: 'Lookup',
};

const transcript = find('#transcript');
const playButton = find<HTMLButtonElement>('#play');
const follow = createFollower(transcript);

const rows = new Map<string, HTMLElement>();
/** Each entry's JSON as this tab last read or saved it, to tell what another tab has changed. */
const known = new Map<string, string>();
/** Aborts when the chat is cleared, which stops the script and its call. */
let conversation = new AbortController();

function save(entry: ChatEntry): void {
  // A call can end after its chat was cleared.
  if (!rows.has(entry.id)) return;
  known.set(entry.id, JSON.stringify(entry));
  saveEntry(entry);
}

function place(id: string, row: HTMLElement): void {
  const old = rows.get(id);
  if (old) old.replaceWith(row);
  else transcript.append(row);
  rows.set(id, row);
}

function showText({ id, kind, text }: TextEntry): void {
  const speaker = element('span', 'speaker', SPEAKERS[kind]);
  place(id, element('li', kind, speaker, element('p', '', text)));
}

function addMessage(kind: TextEntry['kind'], text: string): void {
  const entry = { id: crypto.randomUUID(), kind, text };
  showText(entry);
  save(entry);
}

function showCall(entry: CallEntry): CallCard {
  const card: CallCard = new CallCard(entry, {
    onChange: () => save(entry),
    onRetry: () => void retry(card, entry),
    onMessage(text, context) {
      addMessage('app', text);
      addMessage('assistant', `A model would now answer from this: ${context}`);
      transcript.lastElementChild?.scrollIntoView({ block: 'nearest' });
    },
  });
  conversation.signal.addEventListener('abort', () => card.cancel());
  place(entry.id, card.row);
  return card;
}

async function runCall(card: CallCard, entry: CallEntry, input?: ScriptInput): Promise<boolean> {
  const hasResult = await card.run(input);
  save(entry);
  return hasResult;
}

/** Resolves with whether the script can go on. */
async function runStep(step: Step, signal: AbortSignal): Promise<boolean> {
  if ('tool' in step) {
    const id = crypto.randomUUID();
    const entry: CallEntry = { id, kind: 'call', card: cardFor(id, step.tool) };
    return runCall(showCall(entry), entry, step.input);
  }
  if ('user' in step) addMessage('user', step.user);
  else if ('assistant' in step) addMessage('assistant', step.assistant);
  else {
    await catalog.refresh();
    const answer = await catalog.run(step.command);
    if (!signal.aborted) addMessage('command', `${step.command}\n${answer}`);
  }
  return true;
}

async function play(steps: Step[]): Promise<void> {
  const { signal } = conversation;
  playButton.disabled = true;
  follow();
  try {
    for (const step of steps) {
      if (signal.aborted || !(await runStep(step, signal))) break;
      await pause(STEP_MS);
    }
  } catch (error) {
    if (signal.aborted) return;
    addMessage('assistant', `The script has stopped. ${(error as Error).message}`);
  } finally {
    if (!signal.aborted) playButton.disabled = false;
  }
}

/** The script stops at a call with no result, and goes on from there once a retry has one. */
async function retry(card: CallCard, entry: CallEntry): Promise<void> {
  if (!(await runCall(card, entry)) || !card.row.isConnected) return;
  const index = SCRIPT.findIndex((step) => 'tool' in step && step.tool === entry.card.tool);
  await play(SCRIPT.slice(index + 1));
}

function emptyTranscript(): void {
  conversation.abort();
  conversation = new AbortController();
  rows.clear();
  known.clear();
  transcript.replaceChildren();
  playButton.disabled = false;
}

/** Draws what is new in the stored chat. Other rows are left alone, so their apps keep running. */
function showStored(): void {
  const entries = loadEntries();
  const ids = new Set(entries.map(({ id }) => id));
  if ([...known.keys()].some((id) => !ids.has(id))) emptyTranscript();
  for (const entry of entries) {
    const json = JSON.stringify(entry);
    if (known.get(entry.id) === json) continue;
    known.set(entry.id, json);
    if (entry.kind === 'call') showCall(entry);
    else showText(entry);
  }
}

function clear(): void {
  emptyTranscript();
  clearEntries();
}

export function startChat(): void {
  showStored();
  keepPlace(transcript);
  onChangeInOtherTab(showStored);
  playButton.addEventListener('click', () => {
    clear();
    // Preload the app so that it is running by the time its arguments stream in. A failure can be
    // ignored here, because the frame loads the app again and shows the error.
    preloadApp(adapter, { server: SERVER, tool: 'dashboard' }).catch(() => {});
    void play(SCRIPT);
  });
  playButton.disabled = false;
  find('#clear-chat').addEventListener('click', clear);
}
