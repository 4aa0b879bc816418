// One behaviour for servers of either SDK, with a record of what reached them.
import { once } from 'node:events';
import { Server as ServerV1 } from '@modelcontextprotocol/sdk/server/index.js';
import * as v1 from '@modelcontextprotocol/sdk/types.js';
import { ProtocolError, Server as ServerV2 } from '@modelcontextprotocol/server';
import { appResource, tool } from './fake-adapter.js';

const PAGE_SIZE = 2;
const INFO = { name: 'scenario', title: 'Scenario', version: '1.0.0' };
const OPTIONS = {
  capabilities: { tools: { listChanged: true }, resources: { listChanged: true } },
};
const V1_SCHEMAS = {
  'tools/list': v1.ListToolsRequestSchema,
  'tools/call': v1.CallToolRequestSchema,
  'resources/list': v1.ListResourcesRequestSchema,
  'resources/templates/list': v1.ListResourceTemplatesRequestSchema,
  'resources/read': v1.ReadResourceRequestSchema,
};

const text = (value) => ({ content: [{ type: 'text', text: value }] });

export class Scenario {
  tools = ['echo', 'hang', 'steps', 'large', 'nulls'].map((name) => tool(name));
  calls = [];
  cancelled = 0;
  /** Without any, the server does not know the method. */
  templates;
  /** The `steps` tool ends when this does, since SDKs drop progress that arrives with a result. */
  stepsEnd = Promise.resolve();

  page(cursor = '0') {
    const end = Number(cursor) + PAGE_SIZE;
    const nextCursor = end < this.tools.length ? String(end) : undefined;
    return { tools: this.tools.slice(Number(cursor), end), nextCursor };
  }

  v1() {
    const server = new ServerV1(INFO, OPTIONS);
    for (const [method, handle] of Object.entries(this.#handlers(v1.McpError))) {
      server.setRequestHandler(V1_SCHEMAS[method], ({ params = {} }, extra) =>
        handle(params, extra.signal, extra.sendNotification),
      );
    }
    return withUncheckedResults(server);
  }

  v2() {
    const server = new ServerV2(INFO, OPTIONS);
    for (const [method, handle] of Object.entries(this.#handlers(ProtocolError))) {
      server.setRequestHandler(method, ({ params = {} }, { mcpReq }) =>
        handle(params, mcpReq.signal, mcpReq.notify),
      );
    }
    return withUncheckedResults(server);
  }

  #handlers(RpcError) {
    return {
      'tools/list': ({ cursor }) => ({ tools: [], unchecked: this.page(cursor) }),
      'resources/list': () => ({ resources: [{ uri: 'ui://view', name: 'view' }] }),
      'resources/templates/list': () => {
        if (!this.templates) throw new RpcError(-32601, 'Method not found');
        return { resourceTemplates: [], unchecked: { resourceTemplates: this.templates } };
      },
      'resources/read': ({ uri }) => {
        if (uri !== 'ui://view') throw new RpcError(-32002, 'No such resource');
        return { contents: [], unchecked: appResource({ text: '<p>Größe 🧭</p>', _meta: null }) };
      },
      'tools/call': async ({ name, arguments: args, _meta }, signal, notify) => {
        this.calls.push(name);
        const report = (progress) =>
          notify({
            method: 'notifications/progress',
            params: { progressToken: _meta.progressToken, progress, total: 2 },
          });
        switch (name) {
          case 'echo':
            return { content: [], structuredContent: args, _meta: { tag: 'z' } };
          case 'meta':
            return { content: [], structuredContent: { ..._meta } };
          case 'hang':
            await report(0);
            if (!signal.aborted) await once(signal, 'abort');
            this.cancelled++;
            return text('cancelled');
          case 'steps':
            await report(1);
            await report(2);
            await this.stepsEnd;
            return text('done');
          case 'large':
            return text('é🧭\n'.padEnd(1000, 'x').repeat(10_000));
          case 'huge':
            return text('x'.repeat(11 * 1024 * 1024));
          case 'nulls': {
            const content = [{ type: 'text', text: 'ok', annotations: null, _meta: null }];
            const unchecked = { content, isError: null, structuredContent: { kept: null } };
            return { content: [], unchecked };
          }
          case 'fails':
            return { ...text('It went wrong.'), isError: true };
          case 'crashes':
            throw new Error('ENOENT /srv/secret/config.json');
          case 'exits':
            return process.exit(1);
          default:
            throw new RpcError(-32602, `Unknown tool ${name}`);
        }
      },
    };
  }
}

/** Puts a result's `unchecked` fields on the wire, where the server SDK would refuse them. */
function withUncheckedResults(server) {
  const connect = server.connect.bind(server);
  server.connect = (transport) => {
    const send = transport.send.bind(transport);
    transport.send = (message, options) => {
      const { unchecked, ...result } = message.result ?? {};
      return send(
        unchecked ? { ...message, result: { ...result, ...unchecked } } : message,
        options,
      );
    };
    return connect(transport);
  };
  return server;
}
