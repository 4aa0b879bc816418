import { isContinuation } from '../../core/call/input.js';
import { requestError } from '../../core/effect.js';
import { MAX_BODY_BYTES } from '../../core/limits.js';
import { CallRoutes } from './call-routes.js';
import { connectionRouteOf, serveConnection } from './connection-routes.js';
import type { HandlerOptions } from './options.js';
import { Refusal, isSameOrigin, readRequest, type RouteRequest } from './request.js';
import { errorResponse, serveRoute } from './routes.js';
import { RequestContext } from './request-context.js';
import { encodeError, withSentence } from './wire.js';

/** Whatever a response holds, a browser must not show it as a page. */
const INERT_HEADERS = {
  'content-security-policy': "default-src 'none'; sandbox",
  'x-content-type-options': 'nosniff',
};

/** The server side of `fetchAdapter`: a Fetch handler to mount under any base path. */
export function createHandler(options: HandlerOptions): (request: Request) => Promise<Response> {
  const { maxBodyBytes = MAX_BODY_BYTES } = options;
  const allowedOrigins = new Set(options.allowedOrigins);
  const store = options.callStore ?? options.connections?.store;
  const calls = new CallRoutes(store, store && (options.connections?.sealed(store) ?? store));
  if (typeof options.authorize !== 'function') {
    throw new TypeError('createHandler needs authorize(request, action). It decides who may call.');
  }
  if (!options.adapter && !options.connections) {
    throw new TypeError('createHandler needs an adapter, or connections.');
  }
  if (options.connections && !options.userOf) {
    throw new TypeError(
      'With connections, createHandler needs userOf(request), which names the user.',
    );
  }
  if (options.heartbeatMs !== undefined && !(options.heartbeatMs >= 1)) {
    throw new TypeError('heartbeatMs must be a positive number of milliseconds.');
  }

  async function respond(request: Request, listed: boolean): Promise<Response> {
    const context = new RequestContext(request, options);
    let read: RouteRequest | undefined;
    try {
      if (!listed && !isSameOrigin(request)) {
        const message = 'This origin is not in the allowedOrigins of the handler.';
        throw new Refusal(403, message, { code: 'denied', reason: 'forbidden' });
      }
      if (listed && request.method === 'OPTIONS') return preflight(request);
      const route = connectionRouteOf(request);
      if (route) return await serveConnection(context, route, options.connections, maxBodyBytes);
      read = await readRequest(request, maxBodyBytes);
      return await serveRoute(context, read, calls);
    } catch (error) {
      const { status, headers } = error instanceof Refusal ? error : {};
      const failure = context.report(error);
      if (!new URL(request.url).pathname.endsWith('/tool-call'))
        return errorResponse(encodeError(failure), { status, headers });
      // Once a call is passed on, its failure is an answer, and is not thrown.
      const call = read?.route === 'operation' ? read : undefined;
      const refusal = encodeError(requestError(failure, await calls.effectOfRefused(call?.callId)));
      const hadBegun = !!call && isContinuation(call.params);
      return errorResponse(withSentence(refusal, hadBegun), { status, headers });
    }
  }

  return async (request) => {
    const origin = request.headers.get('origin');
    const listed = origin !== null && allowedOrigins.has(origin);
    const response = await respond(request, listed);
    for (const [name, value] of Object.entries(INERT_HEADERS)) response.headers.set(name, value);
    if (!response.headers.has('cache-control')) response.headers.set('cache-control', 'no-store');
    response.headers.append('vary', 'origin');
    if (listed) {
      response.headers.set('access-control-allow-origin', origin);
      response.headers.set('access-control-allow-credentials', 'true');
      // Lets the page see that it is on HTTP/2, where it need not ration its connections.
      response.headers.set('timing-allow-origin', origin);
    }
    return response;
  };
}

const preflight = (request: Request): Response =>
  new Response(null, {
    status: 204,
    headers: {
      'access-control-allow-methods': 'GET, POST',
      'access-control-allow-headers': request.headers.get('access-control-request-headers') ?? '',
      'access-control-max-age': '600',
    },
  });
