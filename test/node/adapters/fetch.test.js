import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fetchAdapter } from '../../../src/entries/fetch.ts';
import { createHandler } from '../../../src/entries/server.ts';
import { fakeAdapter, textOf } from '../support/fake-adapter.js';
import { listenFetch } from '../support/http.js';
import { until } from '../support/until.js';

const CALL = { server: 'a', name: 'run' };
const serve = (t, adapter) => listenFetch(t, createHandler({ adapter, authorize: () => true }));
const answering = (respond) =>
  fetchAdapter('http://127.0.0.1/api', { fetch: async () => respond() });

test('subscribers share one stream, which reconnects and catches up', async (t) => {
  const upstream = fakeAdapter({ a: [] });
  const http = await serve(t, upstream);
  const adapter = fetchAdapter(http.url);
  const heard = [];
  const stops = [
    adapter.subscribe(({ server, kind }) => heard.push(`${server} ${kind}`)),
    adapter.subscribe(() => {}),
  ];
  t.after(() => stops.forEach((stop) => stop()));
  await until(() => upstream.listeners.size);
  upstream.notify('a');
  await until(() => heard.length);
  assert.equal(upstream.listeners.size, 1);

  http.dropConnections();
  upstream.servers.joined = [];
  await until(() => heard.length === 5);
  assert.deepEqual(heard.slice(1), ['a tools', 'a resources', 'joined tools', 'joined resources']);
  stops.forEach((stop) => stop());
  await until(() => !upstream.listeners.size);
});

test('a call whose connection drops is not sent again', async (t) => {
  let calls = 0;
  const callTool = () => new Promise(() => (calls++, http.dropConnections()));
  const http = await serve(t, fakeAdapter({ a: [] }, { callTool }));
  const adapter = fetchAdapter(http.url);
  await assert.rejects(adapter.callTool(CALL), { code: 'adapter-failed', effect: 'may-have-run' });
  await adapter.listServers();
  assert.equal(calls, 1);
});

test('sends fresh headers, the query of the base URL and the caller', async (t) => {
  const upstream = fakeAdapter({ a: [] });
  const seen = [];
  const authorize = ({ headers, url }) =>
    seen.push(`${headers.get('x-token')} ${new URL(url).searchParams.get('team')}`) > 0;
  const { url } = await listenFetch(t, createHandler({ adapter: upstream, authorize }));
  let token = 0;
  const adapter = fetchAdapter(`${url}/api?team=red`, {
    headers: async () => ({ 'x-token': ++token }),
  });
  await adapter.listTools({ server: 'a' });
  await adapter.callTool(CALL, { caller: 'app' });
  assert.deepEqual(seen, ['1 red', '2 red']);
  assert.equal(upstream.calls[0].caller, 'app');
});

test('an answer from something other than the handler says what to do', async () => {
  const page = (status) =>
    answering(() => new Response('<!doctype html>', { status })).listServers();
  await assert.rejects(page(200), { code: 'adapter-failed', message: /handler is served there/ });
  await assert.rejects(page(502), { code: 'adapter-failed', message: /HTTP 502/ });
  await assert.rejects(page(401), { code: 'denied', message: /Sign in/ });
});

// Work that grew with the square of the size would copy 100 GB here, and so never end.
test('reads 10 MB that arrive in 20,000 pieces', { timeout: 30_000 }, async () => {
  const text = '🧭'.padEnd(998, 'x').repeat(10_000);
  const data = JSON.stringify({ content: [{ type: 'text', text }] });
  const bytes = new TextEncoder().encode(`event: result\ndata: ${data}\n\n`);
  let offset = 0;
  const body = new ReadableStream({
    pull: (stream) =>
      offset < bytes.length
        ? stream.enqueue(bytes.subarray(offset, (offset += 499)))
        : stream.close(),
  });
  const headers = { 'content-type': 'text/event-stream' };
  assert.ok(textOf(await answering(() => new Response(body, { headers })).callTool(CALL)) === text);
});

test('reads any valid event stream, as a proxy may have rewritten it', async () => {
  const headers = { 'content-type': 'text/event-stream' };
  for (const body of [
    'event: result\ndata: {"content":\ndata: [{"text":"ok"}]}\n\n',
    'data: {"content":[{"text":"ok"}]}\nevent: result\n\n',
    '\ufeff: hello\r\nid: 1\r\nevent:result\r\ndata:{"content":[{"text":"ok"}]}\r\n\r\n',
    'event: later\ndata: not JSON\n\nevent: result\ndata: {"content":[{"text":"ok"}]}\n\n',
  ]) {
    assert.equal(
      textOf(await answering(() => new Response(body, { headers })).callTool(CALL)),
      'ok',
    );
  }
});
