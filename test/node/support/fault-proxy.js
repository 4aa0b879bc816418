// A proxy with no sockets under it, so that a mocked clock can run through its longest waits.
import { abortable } from '../../../src/core/util/async.ts';

const failed = (code) => new TypeError('fetch failed', { cause: { code } });
const status = (code) => new Response(null, { status: code });
const never = () => new Promise(() => {});

/** Each gets `deliver`, which passes the request on and resolves with a way to hang up on it. */
export const FAULTS = {
  refused: () => Promise.reject(failed('ECONNREFUSED')),
  'HTTP 401': async () => status(401),
  'HTTP 429': async () => status(429),
  'HTTP 502 before delivery': async () => status(502),
  'silence before delivery': never,
  async 'cut after delivery'(deliver) {
    (await deliver())();
    throw failed('ECONNRESET');
  },
  async 'HTTP 502 after delivery'(deliver) {
    (await deliver())();
    return status(502);
  },
  'silence after delivery': (deliver) => deliver().then(never),
};

function subjectOf(url, { method = 'GET', body }) {
  const message = JSON.parse(body ?? '{}');
  const { inputResponses } = message.params ?? message;
  const name = url.pathname === '/mcp' ? (message.method ?? (body ? 'answer' : method)) : '';
  const isAnswer = inputResponses && !/tasks/.test(name);
  const isWithdrawal = isAnswer && /withdrawn/.test(Object.keys(inputResponses));
  return `${name || url.pathname}${isWithdrawal ? ' withdrawal' : isAnswer ? ' answer' : ''}`;
}

/** Like a socket, it fails its reader and closes its other end when the signal aborts. */
export async function connect(handler, url, init, signal) {
  signal?.throwIfAborted();
  const response = await abortable(handler(new Request(url, { ...init, signal })), signal);
  const body = response.body?.pipeThrough(new TransformStream(), { signal });
  return new Response(body, response);
}

export class FaultProxy {
  /** The names of the requests since `breakOne`, such as `tasks/get #2`. */
  seen = [];
  onRequest = () => {};
  #handlers;
  #plan;

  /** `handlers` has a Fetch handler for the first segment of each path. */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  breakOne(request, fault) {
    this.seen = [];
    this.#plan = { request, fault };
  }

  fetch = async (given, init = {}) => {
    const url = new URL(given);
    const handler = this.#handlers[url.pathname.split('/')[1]];
    const subject = subjectOf(url, init);
    const count = this.seen.filter((each) => each.startsWith(`${subject} #`)).length;
    const name = `${subject} #${count + 1}`;
    this.seen.push(name);
    this.onRequest(name);
    if (name !== this.#plan?.request) return connect(handler, url, init, init.signal);
    const deliver = async () => {
      const upstream = new AbortController();
      const answer = connect(handler, url, init, upstream.signal);
      answer.then((response) => response.text()).catch(() => {});
      await new Promise((resolve) => setTimeout(resolve, 50));
      return () => upstream.abort();
    };
    return abortable(FAULTS[this.#plan.fault](deliver), init.signal);
  };
}
