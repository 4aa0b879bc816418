import { forModel } from 'mcp-web-components/chat';
import OpenAI from 'openai';

const openai = new OpenAI();

export async function ask(entries, definitions, signal) {
  const results = forModel(entries.flatMap(({ card }) => card ?? []));
  const messages = entries.flatMap(({ role, text, call }) => {
    if (!call) return { role, content: text };
    const { id, ...called } = call;
    return [
      { role: 'assistant', tool_calls: [{ id, type: 'function', function: called }] },
      { role: 'tool', tool_call_id: id, content: results.shift().text },
    ];
  });
  const tools = definitions.map(({ inputSchema, ...tool }) => ({
    type: 'function',
    function: { ...tool, parameters: inputSchema },
  }));
  const request = { model: process.env.MODEL, messages, ...(tools.length && { tools }) };
  const { message } = (await openai.chat.completions.create(request, { signal })).choices[0];
  const calls = (message.tool_calls ?? []).map((call) => ({ id: call.id, ...call.function }));
  return { text: message.content, calls };
}
