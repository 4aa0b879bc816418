// A real MCP server behind a bearer check, on an origin of its own.
import { appResource, tool } from '../../node/support/fake-adapter.js';
import { listenGateway } from '../../node/support/http.js';
import { sessionServer, sessionlessServer } from '../../node/support/mcp-servers.js';
import { Server as ServerV1 } from '@modelcontextprotocol/sdk/server/index.js';
import * as v1 from '@modelcontextprotocol/sdk/types.js';
import { Server as ServerV2 } from '@modelcontextprotocol/server';

const CORS = {
  'access-control-allow-origin': '*',
  'access-control-allow-methods': '*',
  'access-control-allow-headers': '*, authorization',
  'access-control-expose-headers': 'www-authenticate, mcp-session-id',
};
/** Not the well-known path, so that only the challenge leads to it. */
const METADATA_PATH = '/about';
const SCOPE_OF = { write: 'write', admin: 'admin' };

const APP = `<html lang="en"><title>App</title><meta name="color-scheme" content="light dark"><button>Save</button><p></p><script>
  const post = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  window.heard = [];
  onmessage = ({ data }) => {
    heard.push(data);
    if (data.id === 1) post({ method: 'ui/notifications/initialized' });
    else if (data.id) document.querySelector('p').textContent = data.error ? 'Refused' : 'Saved';
  };
  let id = 1;
  document.querySelector('button').onclick = () => post({ id: ++id, method: 'tools/call', params: { name: 'note', arguments: { text: 'app' } } });
  post({ id, method: 'ui/initialize', params: { protocolVersion: '2026-01-26', appInfo: { name: 'a', version: '1' }, appCapabilities: {} } });
</script>`;

const harmless = { annotations: { destructiveHint: false } };
const TOOLS = [
  tool('note', 'Saves a note.', {
    ...harmless,
    inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
  }),
  tool('write', 'Needs the scope write.', harmless),
  tool('admin', 'Needs the scope admin.', harmless),
  tool('view', 'Has an app.', { ...harmless, _meta: { ui: { resourceUri: 'ui://view' } } }),
];
const HANDLERS = [
  ['tools/list', v1.ListToolsRequestSchema, () => ({ tools: TOOLS })],
  ['resources/list', v1.ListResourcesRequestSchema, () => ({ resources: [] })],
  ['resources/read', v1.ReadResourceRequestSchema, () => appResource({ text: APP })],
  [
    'tools/call',
    v1.CallToolRequestSchema,
    ({ params }) => ({ content: [{ type: 'text', text: `Ran ${params.name}` }] }),
  ],
];

function build(Server, keyIndex) {
  const capabilities = { tools: { listChanged: true }, resources: {} };
  const server = new Server({ name: 'notes', version: '1.0.0' }, { capabilities });
  for (const entry of HANDLERS) server.setRequestHandler(entry[keyIndex], entry[2]);
  return server;
}
export const SERVERS = { v1: () => build(ServerV1, 1), v2: () => build(ServerV2, 0) };

/**
 * `login` has the issuer's `url` and `accessOf(token)`. With `publicLists`, only calls need a token.
 * With `header`, it takes its token there, and has no OAuth.
 * A test may set `before(message, token)`, which can delay a request or answer it, and `metadata`.
 */
export async function protectedServer(
  t,
  login,
  { revision = 2026, publicLists = false, header = 'authorization' } = {},
) {
  const inner = await (revision === 2025 ? sessionServer : sessionlessServer)(t, SERVERS);
  const server = { sessions: inner.sessions, publicLists, runs: [], refusals: 0 };

  function refuse(status, details) {
    server.refusals++;
    if (header !== 'authorization') return new Response('Refused', { status });
    const challenge = `Bearer ${details}, resource_metadata="${gateway.url}${METADATA_PATH}"`;
    return new Response('Refused', { status, headers: { 'www-authenticate': challenge } });
  }

  async function answer(request, message, forward) {
    const { pathname } = new URL(request.url);
    if (request.method === 'OPTIONS') return new Response(null, { status: 204 });
    if (pathname === METADATA_PATH)
      return Response.json({
        resource: server.url,
        authorization_servers: [login.url],
        ...server.metadata,
      });
    if (pathname !== '/mcp') return new Response(null, { status: 404 });
    const token = request.headers.get(header)?.replace('Bearer ', '');
    const early = await server.before?.(message, token);
    if (early) return early;
    const isCall = message.method === 'tools/call';
    if (server.publicLists && !isCall) return forward();
    const access = token && (await login.accessOf(token));
    if (!access) return refuse(401, 'scope="read"');
    if (!isCall) return forward();
    const { name, arguments: args } = message.params;
    const scope = SCOPE_OF[name] ?? 'read';
    // It quotes the token, as careless servers do.
    if (!access.scope.split(' ').includes(scope))
      return refuse(
        403,
        `error="insufficient_scope", scope="${scope}", error_description="${token}"`,
      );
    server.runs.push([access.accountId, name, args?.text].filter(Boolean).join(' '));
    return forward();
  }

  const gateway = await listenGateway(t, inner.url, async (...request) => {
    const response = await answer(...request);
    for (const [name, value] of Object.entries(CORS)) response.headers.set(name, value);
    return response;
  });
  return Object.assign(server, { ...gateway, url: `${gateway.url}/mcp` });
}
