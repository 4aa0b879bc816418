// What the handler does on each route.
import type { CallParams, McpAdapter } from '../../core/adapter.js';
import { abortable, pause } from '../../core/async.js';
import { cutIfTooDeep, refuseIfTooDeep } from '../../core/clean.js';
import type { McpUiErrorCode } from '../../core/errors.js';
import { OPERATIONS, operationOf, perform, subjectOf } from '../../core/operations.js';
import { EVENT_STREAM } from '../network/events.js';
import { appResponse } from './app-response.js';
import type { CallRoutes } from './call-routes.js';
import { serveApp, serveLists } from './combined-routes.js';
import type { OperationRequest, RouteRequest } from './request.js';
import type { RequestContext } from './request-context.js';
import type { WireError } from './wire.js';

const STATUS: Partial<Record<McpUiErrorCode, number>> = {
  'unknown-tool': 404,
  'ambiguous-tool': 409,
  'tool-not-allowed': 403,
  denied: 403,
};

const ACTION_FIELDS = ['server', 'name', 'uri', 'arguments', '_meta'];

export const errorResponse = (body: WireError, init: ResponseInit = {}): Response =>
  Response.json(body, { ...init, status: init.status ?? STATUS[body.error.code] ?? 502 });

export async function serveRoute(
  context: RequestContext,
  request: RouteRequest,
  calls: CallRoutes,
): Promise<Response> {
  switch (request.route) {
    case 'servers':
      return Response.json(await context.servers());
    case 'events':
      return serveEvents(context);
    case 'lists':
      return serveLists(context, request);
    case 'app':
      return serveApp(context, request);
    case 'cancel':
      return Response.json(await calls.cancel(context, request.callId));
    case 'question':
      return Response.json({ isClosed: calls.isClosed(request.requestState) });
    case 'answer':
      await calls.answer(context, request);
      return Response.json({});
    case 'outcome':
      return Response.json(await calls.outcome(context, request));
    case 'operation':
      return request.name === 'callTool'
        ? serveCall(context, request, calls)
        : serveLookup(context, request);
  }
}

async function serveEvents(context: RequestContext): Promise<Response> {
  const adapter = await context.adapterFor({ type: 'events' });
  if (!adapter.subscribe) return new Response(null, { status: 204 });
  return context.stream(async (send, gone) => {
    let unsubscribe: (() => void) | undefined;
    // A page whose stream ends connects again, and so learns that its user is signed out.
    const untilSignedOut = new Promise<void>((end) => {
      unsubscribe = context.relayChanges(adapter, send, end);
    });
    await context.outcomeOf(abortable(untilSignedOut, gone), gone);
    unsubscribe?.();
  });
}

function adapterFor(
  context: RequestContext,
  { name, params }: OperationRequest,
): Promise<McpAdapter> {
  // A completion is about the prompt or the template that its `ref` names.
  const given = Object.entries({ ...('ref' in params && subjectOf(params.ref)), ...params });
  const subject = given.filter(([key]) => ACTION_FIELDS.includes(key));
  return context.adapterFor({ type: OPERATIONS[name].route, ...Object.fromEntries(subject) });
}

async function serveLookup(context: RequestContext, request: OperationRequest): Promise<Response> {
  const { name, params } = request;
  const adapter = await adapterFor(context, request);
  const options = { signal: context.request.signal, ...(await context.identity()) };
  const answer = context.scoped(await perform(adapter, name, params, options));
  const result = operationOf(name).listField ? cutIfTooDeep(answer) : refuseIfTooDeep(answer);
  // Any other resource may be the user's own data, which does not belong on their disk.
  const isApp = 'uri' in params && params.uri.startsWith('ui://');
  return isApp ? appResponse(context.request, result) : Response.json(result);
}

async function serveCall(
  context: RequestContext,
  request: OperationRequest,
  calls: CallRoutes,
): Promise<Response> {
  const params = request.params as CallParams;
  // A user who has just signed out must still be able to end their call.
  const withdrawal = calls.withdraw(params);
  if (withdrawal) return Response.json({ content: [], effect: await withdrawal });
  const adapter = await adapterFor(context, request);
  const call = { ...request, params, adapter, identity: await context.identity() };
  const { signal, headers } = context.request;

  if (!headers.get('accept')?.includes(EVENT_STREAM)) {
    const outcome = await calls.run(context, call, { signal });
    return 'error' in outcome ? errorResponse(outcome) : Response.json(outcome.result);
  }
  return context.stream(async (send, gone) => {
    // A browser repeats a POST only until its answer has begun, so the headers go out first.
    await pause(0);
    if (gone.aborted) return;
    const outcome = await calls.run(context, call, {
      signal: gone,
      onProgress: (progress) => send('progress', progress),
    });
    if ('error' in outcome) send('error', outcome);
    else send('result', outcome.result);
  });
}
