// Real SDK servers. Each has `announce(kind)`, which sends a change notice.
import { randomUUID } from 'node:crypto';
import { Client as ClientV2 } from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { listen, listenFetch } from './http.js';

export const CLIENT_INFO = { name: 'page', version: '1.0.0' };

const HEADER_MISMATCH = -32020;

const announceOn = (server, kind) =>
  kind === 'tools' ? server.sendToolListChanged() : server.sendResourceListChanged();

/** A connected client and server of one SDK version. */
export async function linkedPair(t, scenario, version, options) {
  const server = scenario[version]();
  const client = new (version === 'v1' ? ClientV1 : ClientV2)(CLIENT_INFO, options);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  await client.connect(near);
  t.after(() => client.close());
  return { client, announce: (kind) => announceOn(server, kind) };
}

/** Streamable HTTP as of 2025, with sessions. */
export async function sessionServer(t, scenario, { lostStatus = 404 } = {}) {
  const sessions = new Map();
  const headers = [];
  const http = await listen(t, async (request, response) => {
    headers.push(request.headers);
    const id = request.headers['mcp-session-id'];
    // A session that its client has deleted has no transport.
    if (id && !sessions.get(id)?.transport) return response.writeHead(lostStatus).end();
    let server = sessions.get(id);
    if (!server) {
      server = scenario.v1();
      const onsessioninitialized = (created) => sessions.set(created, server);
      await server.connect(
        new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized }),
      );
    }
    await server.transport.handleRequest(request, response);
  });
  const endSessions = () => {
    for (const server of sessions.values()) void server.close();
    sessions.clear();
  };
  t.after(endSessions);
  return {
    ...http,
    headers,
    sessions,
    stop() {
      http.stop();
      endSessions();
    },
    clientCapabilities: () => [...sessions.values()][0].getClientCapabilities(),
    announce: (kind) =>
      Promise.all([...sessions.values()].map((each) => each.transport && announceOn(each, kind))),
  };
}

/** Streamable HTTP as of 2026-07-28, which has no sessions. */
export async function sessionlessServer(t, scenario) {
  const handler = createMcpHandler(() => scenario.v2(), { legacy: 'reject' });
  const headers = [];
  let capabilities;
  let required;
  const http = await listenFetch(t, async (request) => {
    headers.push(Object.fromEntries(request.headers));
    const parsedBody = await request.json();
    capabilities = parsedBody.params?._meta?.['io.modelcontextprotocol/clientCapabilities'];
    if (required && parsedBody.method === 'tools/call' && !request.headers.has(required)) {
      const error = { code: HEADER_MISMATCH, message: `${required} is missing` };
      return Response.json({ jsonrpc: '2.0', id: parsedBody.id, error }, { status: 400 });
    }
    return handler.fetch(request, { parsedBody });
  });
  t.after(() => handler.close());
  return {
    ...http,
    headers,
    clientCapabilities: () => capabilities,
    requireHeader: (name) => (required = name),
    announce: async (kind) => handler.notify[`${kind}Changed`](),
  };
}
