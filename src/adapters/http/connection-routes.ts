// The handler's side of the routes for a user's own servers: it reads, authorizes and passes on.
import { isUiError } from '../../core/errors.js';
import { CONNECTION_ROUTES, type ConnectionRoute } from './connection-wire.js';
import type { Action, HandlerConnections } from './options.js';
import type { RequestContext } from './request-context.js';
import { Refusal, checkMethod, readBody, readText } from './request.js';

export function connectionRouteOf(request: Request): ConnectionRoute | undefined {
  const name = new URL(request.url).pathname.split('/').at(-1)!;
  return Object.hasOwn(CONNECTION_ROUTES, name) ? (name as ConnectionRoute) : undefined;
}

export async function serveConnection(
  context: RequestContext,
  route: ConnectionRoute,
  connections: HandlerConnections | undefined,
  maxBodyBytes: number,
): Promise<Response> {
  if (!connections) {
    const message =
      'This handler keeps no servers for its users. Pass connections to createHandler.';
    throw new Refusal(404, message, { reason: 'bad-property' });
  }
  const { request } = context;
  const url = new URL(request.url);
  checkMethod(request, route, CONNECTION_ROUTES[route]);
  const fields =
    request.method === 'GET'
      ? { server: url.searchParams.get('server') }
      : await readBody(request, maxBodyBytes);
  const action: Action = { type: route };
  if (route === 'connection-add') action.url = readText('url', fields.url);
  else if (route !== 'connections') action.server = readText('server', fields.server);
  const refusal = await context.refusalOf(action);
  if (refusal) throw refusal;

  // Behind a proxy, the request's own URL is not the page's.
  const origin = request.headers.get('origin') ?? url.origin;
  const asked = { route, server: action.server ?? '', fields, origin };
  const answer = await connections.serve(await context.user(), asked).catch(asRefusal);
  return Response.json(answer ?? {});
}

/** What a user has entered wrongly is no failure of the backend, and does not belong in its log. */
function asRefusal(error: unknown): never {
  if (!isUiError(error)) throw error;
  const isUsers =
    error.code === 'limit-exceeded' || /^bad-(address|request)$/.test(error.reason ?? '');
  throw isUsers ? new Refusal(400, error.message, error) : error;
}
