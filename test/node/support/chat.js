// A chat without a browser: the AI SDK's own `Chat`, its streams, and a model that follows a plan.
import { Chat } from '@ai-sdk/react';
import {
  isStepCount,
  isToolUIPart,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  simulateReadableStream,
  streamText,
  toUIMessageStream,
} from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { cardProps, toModelMessages, toTools } from '../../../src/entries/ai-sdk.ts';
import { ToolCatalog } from '../../../src/entries/index.ts';
import { until } from './until.js';

const finish = (unified) => ({
  type: 'finish',
  finishReason: { unified },
  usage: { inputTokens: {}, outputTokens: {} },
});

function callChunks([toolName, args = {}]) {
  const [id, input] = [crypto.randomUUID(), JSON.stringify(args)];
  return [
    { type: 'tool-input-start', id, toolName },
    { type: 'tool-input-delta', id, delta: input },
    { type: 'tool-call', toolCallId: id, toolName, input },
  ];
}

/** Makes the calls that the user's last message lists as JSON, and otherwise says nothing. */
export const obedientModel = () =>
  new MockLanguageModelV4({
    async doStream({ prompt }) {
      const { role, content } = prompt.at(-1);
      const calls = role === 'user' ? JSON.parse(content[0].text) : [];
      const chunks = [...calls.flatMap(callChunks), finish(calls.length ? 'tool-calls' : 'stop')];
      return {
        stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }),
      };
    },
  });

/** Each request gets a new catalog, as it would on another instance, or what `setting()` gives. */
export function chatBackend(
  adapter,
  { secret = 'a secret', setting, convert = toModelMessages, ...options } = {},
) {
  const model = obedientModel();
  async function newSetting() {
    const catalog = new ToolCatalog({ ...adapter });
    await catalog.refresh();
    catalog.close();
    return [catalog, options];
  }
  async function sendMessages({ messages, abortSignal }) {
    const tools = toTools(...(await (setting ?? newSetting)()));
    const { stream } = streamText({
      model,
      tools,
      messages: await convert(JSON.parse(JSON.stringify(messages)), { tools, secret }),
      experimental_toolApprovalSecret: secret,
      stopWhen: isStepCount(3),
      abortSignal,
    });
    return toUIMessageStream({ stream, tools });
  }
  const prompt = () => model.doStreamCalls.at(-1).prompt;
  return {
    sendMessages,
    model,
    prompt,
    /** What the model was last told of each call. */
    results: () => prompt().flatMap(({ role, content }) => (role === 'tool' ? content : [])),
  };
}

/** One tab, which may start from a stored transcript. */
export function openChat(transport, stored = []) {
  const chat = new Chat({
    transport,
    messages: JSON.parse(JSON.stringify(stored)),
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
  const parts = () => chat.messages.flatMap((message) => message.parts.filter(isToolUIPart));
  const cards = () => parts().map((part) => cardProps(part, chat));
  return {
    chat,
    parts,
    cards,
    call: (...calls) => chat.sendMessage({ text: JSON.stringify(calls) }),
    answer({ handlers, approvalId: id }, approved = true) {
      return handlers.answerApproval({ id, approved });
    },
    ended: () =>
      until(
        () => chat.status === 'ready' && cards().every((card) => card.toolResult ?? card.toolError),
      ),
  };
}
