// A real SDK server that speaks only the SSE transport of 2024.
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { listen } from './http.js';

/**
 * `build()` makes the server of one session. A test may set `refusalOf(request)`, which returns an
 * HTTP status to refuse with, and `metadata`, which is its resource metadata.
 */
export async function sseServer(t, build) {
  const sessions = new Map();
  const server = { sessions };
  const http = await listen(t, async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, http.url);
    if (server.metadata && pathname.startsWith('/.well-known/oauth-protected-resource'))
      return response.end(JSON.stringify(server.metadata));
    const isStream = pathname === '/sse' && request.method === 'GET';
    const session = sessions.get(searchParams.get('sessionId'));
    if (!isStream && !session) return response.writeHead(pathname === '/sse' ? 405 : 404).end();
    const status = await server.refusalOf?.(request);
    if (status) return response.writeHead(status).end();
    if (session) return session.transport.handlePostMessage(request, response);
    const transport = new SSEServerTransport('/messages', response);
    sessions.set(transport.sessionId, build());
    response.on('close', () => sessions.delete(transport.sessionId));
    await sessions.get(transport.sessionId).connect(transport);
  });
  return Object.assign(server, http, { url: `${http.url}/sse` });
}
