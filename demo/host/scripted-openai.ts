// A script behind OpenAI's chat API, so that the example needs no key and reaches no other host.
import { randomUUID } from 'node:crypto';
import type { ChatCompletionCreateParams, ChatCompletionMessage } from 'openai/resources';
import { answerTo } from '../examples/chat/script.ts';

function messageFor({
  messages,
  tools = [],
}: ChatCompletionCreateParams): Partial<ChatCompletionMessage> {
  const { role, content } = messages.at(-1)!;
  if (role === 'tool') return { content: `A model would now answer from this: ${String(content)}` };
  const names = tools.flatMap((tool) => (tool.type === 'function' ? tool.function.name : []));
  const answer = answerTo(String(content), names);
  if (typeof answer === 'string') return { content: answer };
  return {
    content: null,
    tool_calls: answer.map(([name, input]) => ({
      id: `call_${randomUUID().slice(-12)}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    })),
  };
}

export async function scriptedOpenAi(request: Request): Promise<Response> {
  const message = { role: 'assistant', ...messageFor(await request.json()) };
  return Response.json({ object: 'chat.completion', choices: [{ index: 0, message }] });
}
