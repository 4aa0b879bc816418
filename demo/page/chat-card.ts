// One tool call in the chat. The gate runs the call, and the frame draws its card.
import type { ContentBlock } from '@modelcontextprotocol/client';
import { McpAppFrame } from 'mcp-web-components/app-frame';
import { forModel, modelTools, type Card } from 'mcp-web-components/chat';
import { PARTIAL_MS, partialsOf, pause, type ScriptInput } from './chat-script.ts';
import { adapter, catalog } from './chat-server.ts';
import { loadHeight, saveHeight, type CallEntry } from './chat-store.ts';
import { element } from './dom.ts';

export interface CardListener {
  onChange(): void;
  onRetry(): void;
  /** `context` is what a model would know about the app. */
  onMessage(text: string, context: string): void;
}

const textOf = (content: ContentBlock[] = []): string =>
  content.map((block) => (block.type === 'text' ? block.text : `[${block.type}]`)).join('\n');

export class CallCard {
  readonly row: HTMLLIElement;

  readonly #entry: CallEntry;
  readonly #frame: McpAppFrame;
  #running = new AbortController();

  constructor(entry: CallEntry, chat: CardListener) {
    const context = element('p', 'context', entry.context ?? '');

    // #region frame
    const frame = new McpAppFrame();
    frame.adapter = adapter;
    frame.header = true;
    // These restore the call after a page reload.
    frame.card = entry.card;
    frame.viewState = entry.viewState;
    frame.initialHeight = loadHeight(entry.id);
    frame.handlers = {
      retry: () => chat.onRetry(),
      cancel: () => this.cancel(),
      message({ content }) {
        chat.onMessage(textOf(content), entry.context ?? forModel(entry.card).text);
      },
      updateModelContext({ content }) {
        context.textContent = entry.context = textOf(content);
        chat.onChange();
      },
      saveViewState(state) {
        entry.viewState = state;
        chat.onChange();
      },
    };
    // #endregion

    // The app cannot see the page's address, so the page tells it where its link leads.
    frame.hostContext = { exampleUrl: new URL('/examples/script-tag.html', location.href).href };
    frame.addEventListener('mcp-resize', ({ height }) => saveHeight(entry.id, height));

    this.#entry = entry;
    this.#frame = frame;
    this.row = element('li', 'call', frame, context);
  }

  /** Runs the call, after streaming `input` if it is new. Resolves with whether it has a result. */
  async run(input?: ScriptInput): Promise<boolean> {
    const [entry, frame] = [this.#entry, this.#frame];
    const { signal } = (this.#running = new AbortController());

    // #region stream
    for (const partial of partialsOf(input ?? {})) {
      if (signal.aborted) break;
      frame.toolInputPartial = partial;
      await pause(PARTIAL_MS);
    }
    if (!catalog.tools.length) await catalog.refresh();
    const call = { id: entry.id, name: entry.card.tool, arguments: input ?? entry.card.input };
    const onCard = (card: Card): Card => (frame.card = card);
    entry.card = await modelTools(catalog).run(call, { signal, onCard });
    // #endregion
    return !!entry.card.result;
  }

  cancel(): void {
    this.#running.abort();
  }
}
