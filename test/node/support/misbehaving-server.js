// An MCP server that misbehaves in the way that its path names. The tests and a benchmark share it.
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { MULTIPLYING_SCHEMAS, many, named } from './large-schemas.js';

const MB = 1024 * 1024;
const STREAM = { 'content-type': 'text/event-stream' };
const CHANGE = { method: 'notifications/tools/list_changed' };
const DONE = { content: [{ type: 'text', text: 'done' }] };

const event = (message) => `data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`;
const tool = (name, more) => ({ name, inputSchema: { type: 'object' }, ...more });
const pages =
  (count, make) =>
  ({ cursor = '0' }) => ({
    tools: make(cursor),
    nextCursor: +cursor + 1 < count ? String(+cursor + 1) : undefined,
  });
const field = (i) => ({
  type: 'string',
  description: `Field ${i}, which is described in a sentence as long as a real one.`,
});

/** `list` and `call` return a result, or nothing if they have answered by themselves. */
const WAYS = {
  healthy: {},
  large: {
    list: () => ({ tools: many(1_000, (i) => tool(`t${i}`, { inputSchema: named(80, field) })) }),
    call: () => ({
      content: [{ type: 'text', text: '<p class="a">[1, {}],</p>\n'.repeat(300_000) }],
    }),
  },
  'many-tools': { list: () => ({ tools: many(20_000, (i) => tool(`t${i}`)) }) },
  schemas: {
    list: () => ({
      tools: Object.values(MULTIPLYING_SCHEMAS).map((inputSchema, i) =>
        tool(`t${i}`, { inputSchema }),
      ),
    }),
  },
  'many-schemas': {
    list: () => ({
      tools: many(100, (i) =>
        tool(`t${i}`, { inputSchema: { oneOf: many(300), anyOf: many(300) } }),
      ),
    }),
  },
  'huge-pages': { list: pages(18, (at) => [tool(`t${at}`, { description: 'x'.repeat(30 * MB) })]) },
  'long-list': { list: pages(40, (at) => [tool(`t${at}`, { description: 'x'.repeat(12 * MB) })]) },
  'many-values': { list: () => `{"tools":[${'{},'.repeat(5_000_000)}{}]}` },
  'most-values': {
    list: () => ({ tools: [tool('t0', { inputSchema: { properties: { ...many(230_000) } } })] }),
  },
  'new-names': {
    list: (_, { seen }) => ({ tools: many(20_000, (i) => tool(`t${seen.lists}_${i}`)) }),
  },
  'long-handshake': { instructions: 'x'.repeat(15 * MB) },
  'huge-result': {
    call(_, { id, response }) {
      response.writeHead(200, STREAM).end(event({ id, result: { text: 'x'.repeat(17 * MB) } }));
    },
  },
  unfinished: {
    call: (_, { response }) =>
      void response.writeHead(200, STREAM).write(`data: ${'x'.repeat(15 * MB)}`),
  },
  'never-closes': {
    call: (_, { id, response }) =>
      void response.writeHead(200, STREAM).write(event({ id, result: DONE })),
  },
  pings: {
    call({ arguments: { hang } }, { id, response }) {
      if (hang) return;
      const pings = many(3_000, (i) => event({ id: `ping-${i}`, method: 'ping' }));
      response.writeHead(200, STREAM).end(pings.join('') + event({ id, result: DONE }));
    },
  },
  batch: {
    call(_, { response }) {
      const pings = many(20_000, (i) => ({ jsonrpc: '2.0', id: `ping-${i}`, method: 'ping' }));
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(pings));
    },
  },
  notifications: {
    call({ arguments: { count = 20_000 } }, { id, response }) {
      response
        .writeHead(200, STREAM)
        .end(event(CHANGE).repeat(count) + event({ id, result: DONE }));
    },
  },
  questions: {
    call(_, { response }) {
      const params = {
        message: 'x'.repeat(MB),
        requestedSchema: { type: 'object', properties: {} },
      };
      response.writeHead(200, STREAM);
      for (let i = 0; i < 50; i++)
        response.write(event({ id: `ask-${i}`, method: 'elicitation/create', params }));
    },
  },
  'retry-0': {
    call: (_, { response }) =>
      void response.writeHead(200, STREAM).end('retry: 0\nid: 1\ndata:\n\n'),
  },
  echo: {
    list(_, { seen }) {
      setTimeout(() => seen.stream?.write(event(CHANGE)), 5);
      return { tools: [tool('t0')] };
    },
  },
};

/** With `?modern`, it speaks protocol 2026-07-28. `seen` counts what it has been asked. */
export function misbehavingServer() {
  const seen = { lists: 0, resumptions: 0, heldReplies: 0, stream: undefined };

  async function listener(request, response) {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const way = WAYS[pathname.slice(1)];
    const isModern = searchParams.has('modern');
    if (request.headers['last-event-id']) {
      seen.resumptions++;
      return response.writeHead(200, STREAM).end('retry: 0\nid: 1\ndata:\n\n');
    }
    if (request.method === 'GET') {
      if (way !== WAYS.echo) return response.writeHead(405).end();
      return (seen.stream = response.writeHead(200, STREAM)).flushHeaders();
    }
    const { id, method, params = {} } = JSON.parse(await text(request).catch(() => '{}'));
    if (!method) return void seen.heldReplies++;
    if (id === undefined) return response.writeHead(202).end();

    const about = {
      capabilities: { tools: {} },
      serverInfo: { name: 'mock', version: '1' },
      instructions: way.instructions,
    };
    const { list = () => ({ tools: [tool('t0')] }), call = () => DONE } = way;
    const answers = {
      initialize: () => ({ ...about, protocolVersion: '2025-11-25' }),
      'server/discover': isModern && (() => ({ ...about, supportedVersions: ['2026-07-28'] })),
      'tools/list': () => (seen.lists++, list(params, { seen })),
      'tools/call': () => call(params, { id, response }),
    };
    if (!answers[method]) return response.writeHead(400).end();
    const result = answers[method]();
    if (!result) return;
    const modern = isModern && { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
    const json = typeof result === 'string' ? result : JSON.stringify({ ...result, ...modern });
    response.writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip' });
    response.end(
      gzipSync(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${json}}`, { level: 1 }),
    );
  }

  return { listener, seen };
}
