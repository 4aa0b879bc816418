import { useChat } from '@ai-sdk/react';
import { DefaultChatTransport, lastAssistantMessageIsCompleteWithApprovalResponses } from 'ai';
import type { DynamicToolUIPart, ToolUIPart } from 'ai';
import { cardProps, type CardChat } from 'mcp-web-components/ai-sdk';
import { McpAppFrame } from 'mcp-web-components/react';
import { useEffect } from 'react';
import { store, storeFor, stored } from './storage.ts';

export function useMcpChat() {
  const chat = useChat({
    messages: stored.messages,
    transport: new DefaultChatTransport({
      api: 'api/chat',
      body: () => ({ contexts: stored.contexts }),
    }),
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
  useEffect(() => store({ messages: chat.messages }), [chat.messages]);
  return chat;
}

// #region card
export function Card({ part, chat }: { part: ToolUIPart | DynamicToolUIPart; chat: CardChat }) {
  const id = part.toolCallId;
  const props = cardProps(part, chat, {
    updateModelContext: (context) => storeFor(id, 'contexts', context),
    saveViewState: (state) => storeFor(id, 'views', state),
  });
  return props && <McpAppFrame apiUrl="api/mcp" header viewState={stored.views[id]} {...props} />;
}
// #endregion
