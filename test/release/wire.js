// Plays either end of a release's exchanges.js. It shares no code with the kit's own two ends.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';

const STREAM = 'text/event-stream';

/** `actual` without the fields that `released` lacks, so that only additions go unnoticed. */
function releasedPart(actual, released) {
  const isObject = (value) => typeof value === 'object' && value !== null;
  if (!isObject(actual) || !isObject(released)) return actual;
  if (Array.isArray(actual)) return actual.map((item, i) => releasedPart(item, released[i]));
  // A call's arguments are the user's, and nothing may be added to them.
  const part = (key) =>
    key === 'arguments' ? actual[key] : releasedPart(actual[key], released[key]);
  return Object.fromEntries(Object.keys(released).map((key) => [key, part(key)]));
}

export const assertReleased = (actual, released) =>
  assert.deepEqual(releasedPart(actual, released), released);

function parse(text) {
  const [head, ...rest] = text.trim().replace(/^ +/gm, '').split('\n\n');
  const [first, ...lines] = head.split('\n');
  const headers = lines.map((line) => line.split(': '));
  return { first, headers, body: rest.join('\n\n') || undefined };
}

export function requestOf(text, origin, signal) {
  const { first, headers, body } = parse(text);
  const [method, path] = first.split(' ');
  return new Request(origin + path, { method, headers, body, signal });
}

export function responseOf(text) {
  const { first, headers, body } = parse(text);
  return new Response(body && `${body}\n\n`, { status: Number(first), headers });
}

/** As the released client: the name of an event carries over, and each `data:` line is whole. */
async function* eventsOf({ body }) {
  let [event, unfinished] = ['', ''];
  for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
    const lines = (unfinished + chunk).split('\n');
    unfinished = lines.pop();
    for (const line of lines) {
      if (line.startsWith('event:')) event = line.slice(6).trim();
      if (line.startsWith('data:')) yield { event, data: line.slice(5) };
    }
  }
}

/** What the released client makes of a response. It leaves `events` after `noticeCount` notices. */
export async function readAsReleased(response, isCall, noticeCount = Infinity) {
  const outcome = {
    status: response.status,
    progress: [],
    lists: {},
    value: undefined,
    error: undefined,
  };
  const failed = ({ error }) => ({ ...outcome, error: { rpcCode: undefined, ...error } });
  if (response.status === 204) return outcome;
  if (!response.ok) return failed(await response.json());
  if (!response.headers.get('content-type')?.startsWith(STREAM))
    return { ...outcome, value: await response.json() };
  const notices = [];
  for await (const { event, data } of eventsOf(response)) {
    if (!isCall) {
      if (event === 'list') {
        const { kind, server, ...list } = JSON.parse(data);
        outcome.lists[`${kind} of ${server}`] = list;
      }
      if (event === 'change' && notices.push(JSON.parse(data)) === noticeCount) break;
      continue;
    }
    // In a call it parses the data of unknown events too, so that must be JSON.
    const value = JSON.parse(data);
    if (event === 'progress') outcome.progress.push(value);
    if (event === 'result') return { ...outcome, value };
    if (event === 'error') return failed(value);
  }
  return { ...outcome, value: notices };
}

/**
 * A backend with a release's routes and no other. `served` names the rows that it has played, and
 * `strays` has the requests to those routes that fit no row.
 */
export function releasedBackend({ ROUTES, EXCHANGES, readRequest }, rows = EXCHANGES) {
  const [served, strays, streams] = [[], [], []];
  const encoder = new TextEncoder();

  async function fetch(request) {
    const { origin, pathname } = new URL(request.url);
    if (!ROUTES.some((route) => pathname === `/api/mcp/${route}`))
      return responseOf(EXCHANGES['any other route'].response);
    const got = await readRequest(request);
    for (const [name, row] of Object.entries(rows)) {
      if (!isDeepStrictEqual(got, await readRequest(requestOf(row.request, origin)))) continue;
      served.push(name);
      const response = responseOf(row.response);
      if (!response.body || !(row.staysOpen || pathname.endsWith('/events'))) return response;
      const first = await response.text();
      const stream = { open: true };
      const body = new ReadableStream({
        start(controller) {
          stream.write = (text) => controller.enqueue(encoder.encode(text));
          stream.write(first);
          streams.push(stream);
        },
        cancel: () => void (stream.open = false),
      });
      return new Response(body, response);
    }
    strays.push(got);
    return responseOf(EXCHANGES['a request that lacks a parameter'].response);
  }

  return { fetch, served, strays, streams };
}
