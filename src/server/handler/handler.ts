import { requestError } from '../../core/effect.js';
import { MAX_BODY_BYTES } from '../../core/limits.js';
import { asString, type JsonObject } from '../../core/util/json.js';
import { encodeError } from '../../core/wire/routes.js';
import { CallRoutes } from './call-routes.js';
import type { HandlerOptions } from './options.js';
import { RequestContext } from './request-context.js';
import { Refusal, errorResponse, isSameOrigin, readParams } from './request.js';
import { CONNECTION_ROUTES, ROUTES, type Route } from './routes.js';

const ROUTES_BY_NAME = new Map(Object.entries({ ...ROUTES, ...CONNECTION_ROUTES }));

/** Responses carry untrusted content, so a browser must never run one as an HTML page. */
const INERT_HEADERS = {
  'content-security-policy': "default-src 'none'; sandbox",
  'x-content-type-options': 'nosniff',
};

/**
 * The server side of `fetchAdapter`: a Fetch handler to mount under any base path.
 * @example
 * const handler = createHandler({
 *   adapter: connectAdapter('https://mcp.example.com/mcp'),
 *   authorize: async (request) => ((await sessionOf(request)) ? true : 'signed-out'),
 * });
 * export { handler as GET, handler as POST };
 */
export function createHandler(options: HandlerOptions): (request: Request) => Promise<Response> {
  const { maxBodyBytes = MAX_BODY_BYTES } = options;
  const allowedOrigins = new Set(options.allowedOrigins);
  const store = options.callStore ?? options.connections?.store;
  // Only handlers read `CallLedger`'s entries, so they can be encrypted. Chat code reads the rest.
  const calls = new CallRoutes(store && (options.connections?.sealed(store) ?? store));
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
    const context = new RequestContext(request, options, store);
    const name = new URL(request.url).pathname.split('/').at(-1)!;
    let params: JsonObject = {};
    try {
      if (!listed && !isSameOrigin(request)) {
        const message = 'This origin is not in the allowedOrigins of the handler.';
        throw new Refusal(403, message, { code: 'denied', reason: 'forbidden' });
      }
      if (listed && request.method === 'OPTIONS') return preflight(request);
      const route = routeFor(name, request.method, !!options.connections);
      params = await readParams(request, route.params, maxBodyBytes);
      const shortcut = route.shortcut?.(params, calls);
      if (shortcut) return Response.json(await shortcut);
      if (route.action) await context.authorize(route.action(params));
      const answer = await route.serve(context, params, calls);
      return answer instanceof Response ? answer : Response.json(answer ?? {});
    } catch (error) {
      const { status, headers } = error instanceof Refusal ? error : {};
      let failure = context.report(error);
      // `calls.serve` reports adapter failures itself, so this request never reached the tool.
      if (name === 'tool-call')
        failure = requestError(failure, await calls.effectOfRefused(asString(params.callId)));
      return errorResponse(encodeError(failure), { status, headers });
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

function routeFor(name: string, method: string, hasConnections: boolean): Route {
  if (!hasConnections && Object.hasOwn(CONNECTION_ROUTES, name)) {
    const message =
      'This handler keeps no servers for its users. Pass connections to createHandler.';
    throw new Refusal(404, message, { reason: 'bad-property' });
  }
  const route = ROUTES_BY_NAME.get(name);
  if (!route) {
    const message = `No such route. The routes are ${Object.keys(ROUTES).join(', ')}. This is the kit's handler, so a page names its base path in api-url.`;
    throw new Refusal(404, message, { reason: 'not-mcp' });
  }
  if (route.method === method) return route;
  const message = `The "${name}" route takes ${route.method}.`;
  throw new Refusal(405, message, { reason: 'bad-request', headers: { allow: route.method } });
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
