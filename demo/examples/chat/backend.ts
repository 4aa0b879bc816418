import { createUIMessageStreamResponse, isStepCount, streamText, toUIMessageStream } from 'ai';
import { toModelMessages, toTools } from 'mcp-web-components/ai-sdk';
import { createConnections, fileStore } from 'mcp-web-components/connections';
import { createHandler } from 'mcp-web-components/server';
import { folder, model, offered, redirectUrl, secret, userOf } from './product.ts';

const store = fileStore(folder);
const connections = createConnections({ store, secret, offered, redirectUrl });
const authorize = (request: Request) => (userOf(request) ? true : 'signed-out');

export const mcp = createHandler({ connections, userOf, authorize });

export async function chat(request: Request): Promise<Response> {
  const user = userOf(request);
  if (!user) return new Response('Sign in first.', { status: 401 });
  const { messages, contexts } = await request.json();
  const { catalog } = connections.of(user);
  await catalog.refresh();
  const tools = toTools(catalog, { user, store });
  const { stream } = streamText({
    model,
    tools,
    messages: await toModelMessages(messages, { tools, contexts, secret }),
    experimental_toolApprovalSecret: secret,
    stopWhen: isStepCount(10),
    abortSignal: request.signal,
  });
  return createUIMessageStreamResponse({ stream: toUIMessageStream({ stream, tools }) });
}
