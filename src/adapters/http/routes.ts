// What the handler does on each route.
import type { CallOptions } from '../../core/adapter.js';
import { abortable, pause } from '../../core/async.js';
import { cutIfTooDeep, refuseIfTooDeep } from '../../core/clean.js';
import type { McpUiErrorCode } from '../../core/errors.js';
import { OPERATIONS, operationOf, perform, subjectOf } from '../../core/operations.js';
import { EVENT_STREAM } from '../network/events.js';
import { appResponse } from './app-response.js';
import type { CallLedger } from './call-ledger.js';
import { serveApp, serveLists } from './combined-routes.js';
import type { OperationRequest, RouteRequest } from './request.js';
import type { Visit } from './visit.js';
import { encodeError, type Outcome, type WireError } from './wire.js';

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
  visit: Visit,
  request: RouteRequest,
  ledger: CallLedger,
): Promise<Response> {
  switch (request.route) {
    case 'servers':
      return Response.json(await visit.servers());
    case 'events':
      return serveEvents(visit);
    case 'lists':
      return serveLists(visit, request);
    case 'app':
      return serveApp(visit, request);
    case 'cancel':
      // `authorize` allowed this call when it began, and only its sender can end it.
      ledger.cancel(request.callId, await visit.sender());
      return Response.json({});
    case 'operation':
      return serveOperation(visit, request, ledger);
  }
}

async function serveEvents(visit: Visit): Promise<Response> {
  const adapter = await visit.adapterFor({ type: 'events' });
  if (!adapter.subscribe) return new Response(null, { status: 204 });
  return visit.stream(async (send, gone) => {
    let unsubscribe: (() => void) | undefined;
    // A page whose stream ends connects again, and so learns that its user is signed out.
    const untilSignedOut = new Promise<void>((end) => {
      unsubscribe = visit.relayChanges(adapter, send, end);
    });
    await visit.outcomeOf(abortable(untilSignedOut, gone), gone);
    unsubscribe?.();
  });
}

async function serveOperation(
  visit: Visit,
  operation: OperationRequest,
  ledger: CallLedger,
): Promise<Response> {
  const { name, params, caller, accepts, callId } = operation;
  // A completion is about the prompt or the template that its `ref` names.
  const given = Object.entries({ ...('ref' in params && subjectOf(params.ref)), ...params });
  const subject = given.filter(([key]) => ACTION_FIELDS.includes(key));
  const adapter = await visit.adapterFor({
    type: OPERATIONS[name].route,
    ...Object.fromEntries(subject),
  });
  const sender = await visit.sender();
  const { signal, headers } = visit.request;
  if (!operationOf(name).hasEffects) {
    const answer = visit.scoped(await perform(adapter, name, params, { signal, sender }));
    const result = operationOf(name).listField ? cutIfTooDeep(answer) : refuseIfTooDeep(answer);
    // Any other resource may be the user's own data, which does not belong on their disk.
    const isApp = 'uri' in params && params.uri.startsWith('ui://');
    return isApp ? appResponse(visit.request, result) : Response.json(result);
  }

  type Listening = CallOptions & { signal: AbortSignal };
  const work = (options: Listening): Promise<Outcome> =>
    visit.outcomeOf(
      perform(adapter, name, params, { ...options, caller, accepts, sender }).then(refuseIfTooDeep),
      options.signal,
    );
  async function run(options: Listening): Promise<Outcome> {
    if (!callId) return work(options);
    try {
      const call = { callId, sender, params };
      return await ledger.once(call, work, options, (error) => visit.log(error));
    } catch (error) {
      return encodeError(visit.report(error, options.signal));
    }
  }

  if (!headers.get('accept')?.includes(EVENT_STREAM)) {
    const outcome = await run({ signal });
    return 'error' in outcome ? errorResponse(outcome) : Response.json(outcome.result);
  }
  return visit.stream(async (send, gone) => {
    // A browser repeats a POST only until its answer has begun, so the headers go out first.
    await pause(0);
    if (gone.aborted) return;
    const outcome = await run({
      signal: gone,
      onProgress: (progress) => send('progress', progress),
    });
    if ('error' in outcome) send('error', outcome);
    else send('result', outcome.result);
  });
}
