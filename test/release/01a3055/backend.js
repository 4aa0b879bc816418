// The backend's end of exchanges.js.
import { McpUiError } from 'mcp-web-components';
import * as first from '../c5c8c74/backend.js';

export const ROUTES = [
  ...first.ROUTES,
  ...['resource-templates', 'prompts', 'prompt', 'complete', 'lists', 'app', 'cancel'],
];

/** All that the released handler reads of a request. */
export async function readRequest(request) {
  const { pathname, searchParams } = new URL(request.url);
  const line = `${request.method} ${pathname}`;
  if (request.method !== 'POST') {
    const keys = ['server', 'cursor', 'uri', 'tool', 'kinds', 'servers'];
    return [line, ...keys.map((key) => searchParams.get(key))];
  }
  const body = await request.json();
  const isJson = /^application\/json\s*(;|$)/i.test(request.headers.get('content-type'));
  const streams = request.headers.get('accept')?.includes('text/event-stream');
  const hasCallId = /^[\w-]{16,64}$/.test(body.callId ?? '');
  const fields = [
    ...['server', 'name', '_meta', 'caller', 'accepts', 'inputResponses', 'requestState'],
    ...['ref', 'argument', 'context'],
  ].map((key) => body[key] ?? undefined);
  return [line, isJson, !!streams, hasCallId, body.arguments ?? {}, ...fields];
}

const SHOP = {
  id: 'shop',
  title: 'The shop',
  name: 'shop-server',
  version: '2',
  description: 'Sells tea.',
  instructions: 'Fill the cart first.',
  websiteUrl: 'https://shop.example/',
  icons: [{ src: 'https://shop.example/icon.png' }],
};

const QUESTION = {
  method: 'elicitation/create',
  params: {
    message: 'Where to?',
    requestedSchema: { type: 'object', properties: { town: { type: 'string' } } },
  },
};

/** The adapter behind the handler. */
export const backend = {
  ...first.backend,
  listServers: async () => [SHOP, { id: 'private' }],
  listResourceTemplates: async () => ({
    resourceTemplates: [{ uriTemplate: 'shop://orders/{id}', name: 'order' }],
  }),
  async listPrompts({ server, cursor }) {
    if (server === 'busy')
      throw new McpUiError('adapter-failed', 'Too many requests.', { reason: 'rate-limited' });
    if (cursor) return { prompts: [{ name: 'thank' }] };
    return { prompts: [{ name: 'review', arguments: [{ name: 'item' }] }], nextCursor: '2' };
  },
  getPrompt: async ({ arguments: { item } }) => ({
    messages: [{ role: 'user', content: { type: 'text', text: `Review ${item}` } }],
  }),
  complete: async ({ argument }) => ({ completion: { values: [`${argument.value}é`] } }),
  async callTool(params, options) {
    if (params.name !== 'ship') return first.backend.callTool(params, options);
    const answer = params.inputResponses?.address;
    if (answer) return { content: [{ type: 'text', text: `Sent to ${answer.content.town}` }] };
    if (!options.accepts?.includes('elicitation'))
      throw new McpUiError('adapter-failed', 'Nobody can answer.', { reason: 'needs-input' });
    return {
      resultType: 'input_required',
      inputRequests: { address: QUESTION },
      requestState: 's',
    };
  },
  subscribe(listener) {
    queueMicrotask(() => {
      listener({ server: 'private', kind: 'prompts' });
      listener({ server: 'shop', kind: 'prompts' });
    });
    return () => {};
  },
};
