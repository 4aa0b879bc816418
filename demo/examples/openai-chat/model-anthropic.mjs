import Anthropic from '@anthropic-ai/sdk';
import { forModel } from 'mcp-web-components/chat';

const anthropic = new Anthropic();

const toBlock = ({ type, text, data, mimeType }) =>
  type === 'text'
    ? { type, text }
    : { type, source: { type: 'base64', media_type: mimeType, data } };

export async function ask(entries, definitions, signal) {
  // #region request
  const results = forModel(entries.flatMap(({ card }) => card ?? []));
  const messages = entries.flatMap(({ role, text, call }) => {
    if (!call) return { role, content: text };
    const { id, name, arguments: input } = call;
    const { content, isError } = results.shift();
    const result = { tool_use_id: id, content: content.map(toBlock), is_error: isError };
    return [
      { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
      { role: 'user', content: [{ type: 'tool_result', ...result }] },
    ];
  });
  const tools = definitions.map(({ inputSchema, ...tool }) => ({
    ...tool,
    input_schema: inputSchema,
  }));
  // #endregion
  const request = { model: process.env.MODEL, max_tokens: 4096, messages, tools };
  const { content } = await anthropic.messages.create(request, { signal });
  const uses = content.filter(({ type }) => type === 'tool_use');
  const calls = uses.map(({ id, name, input }) => ({ id, name, arguments: input }));
  return { text: content.map(({ text }) => text ?? '').join(''), calls };
}
