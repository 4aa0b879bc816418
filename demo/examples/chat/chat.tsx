'use client';

import { isToolUIPart, type UIMessage } from 'ai';
import { appTextOf } from 'mcp-web-components/ai-sdk';
import { McpServerList } from 'mcp-web-components/react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Card, useMcpChat } from './mcp.tsx';
import { store, stored } from './storage.ts';
import { USERS, switchTo, user } from './user.ts';

const SUGGESTIONS = [
  'Show the dashboard',
  'Purge the cache',
  'Purge two caches',
  'Run a load test',
  'Book maintenance',
  'Check the backup',
];

const startsEmpty = !stored.messages.length;

function Text({ part }: { part: UIMessage['parts'][number] }): ReactNode {
  const fromApp = appTextOf(part);
  if (fromApp === undefined) return part.type === 'text' && <p>{part.text}</p>;
  return (
    <p className="from-app">
      <small>From an app</small> {fromApp}
    </p>
  );
}

export function Chat(): ReactNode {
  const chat = useMcpChat();
  const { messages, status, error } = chat;
  const isBusy = status === 'submitted' || status === 'streaming';
  const [draft, setDraft] = useState('');
  const scroller = useRef<HTMLDivElement>(null);
  const panel = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    // The column is reversed, so 0 is its end.
    scroller.current?.scrollTo({ top: 0 });
  }, [messages.length]);

  function send(text: string): boolean {
    if (isBusy || !text.trim()) return false;
    if (panel.current) panel.current.open = false;
    void chat.sendMessage({ text });
    return true;
  }

  function clear(): void {
    store({ contexts: {}, views: {} });
    chat.setMessages([]);
    chat.clearError();
  }

  return (
    <main className="chat">
      <header>
        <h1>AI SDK chat</h1>
        <select
          aria-label="Sample user"
          value={user}
          onChange={({ target }) => switchTo(target.value)}
        >
          {USERS.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <button onClick={clear} disabled={isBusy || !messages.length}>
          New chat
        </button>
        <p>The replies come from a script, not a model. The tools run on sample data.</p>
        <details ref={panel} open={startsEmpty}>
          <summary>Your servers</summary>
          <McpServerList apiUrl="api/mcp" />
        </details>
      </header>

      <div className="scroller" ref={scroller}>
        <div role="log" aria-label="Messages">
          {messages.map((message) => (
            <article key={message.id} className={message.role}>
              {message.parts.map((part, index) =>
                isToolUIPart(part) ? (
                  <Card key={part.toolCallId} part={part} chat={chat} />
                ) : (
                  <Text key={index} part={part} />
                ),
              )}
            </article>
          ))}
          {error && <p role="alert">The reply failed: {error.message}</p>}
        </div>
      </div>

      <div className="suggestions">
        {SUGGESTIONS.map((text) => (
          <button key={text} onClick={() => send(text)} aria-disabled={isBusy}>
            {text}
          </button>
        ))}
      </div>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (send(draft)) setDraft('');
        }}
      >
        <input
          aria-label="Message"
          placeholder="Write a message"
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
        />
        {/* One button for both, so that it keeps the focus. */}
        <button
          type="button"
          onClick={({ currentTarget }) =>
            isBusy ? chat.stop() : currentTarget.form?.requestSubmit()
          }
        >
          {isBusy ? 'Stop' : 'Send'}
        </button>
      </form>
    </main>
  );
}
