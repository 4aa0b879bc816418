// Every route of the handler: its method, its parameters, what `authorize` is asked, and what it does.
import { cutIfTooDeep, refuseIfTooDeep } from '../../core/clean.js';
import { isUiError } from '../../core/errors.js';
import {
  OPERATIONS,
  operationOf,
  perform,
  subjectOf,
  type OperationName,
  type ParamsOf,
} from '../../core/operations.js';
import { OutcomeLog } from '../../core/store/outcome-log.js';
import { giveAnswer } from '../../core/store/question-box.js';
import { abortable } from '../../core/util/async.js';
import { asString, without, type JsonObject } from '../../core/util/json.js';
import type { ConnectionRoute } from '../../core/wire/connections.js';
import { methodOf, type RouteName } from '../../core/wire/routes.js';
import type { CallRequest, CallRoutes } from './call-routes.js';
import { appResponse, serveApp, serveLists } from './combined-routes.js';
import type { Action } from './options.js';
import type { RequestContext } from './request-context.js';
import {
  Refusal,
  callId,
  caller,
  inputKinds,
  listKinds,
  object,
  optional,
  optionalText,
  paramsOf,
  serverIds,
  text,
  unchecked,
  type Readers,
} from './request.js';

export interface Route<Params = JsonObject> {
  method: 'GET' | 'POST';
  params: Readers<Params>;
  /** What `authorize` must allow before `serve` runs. A route with `null` says why that is safe. */
  action: ((params: Params) => Action) | null;
  /** Answers in place of `authorize` and `serve`, unless it returns `undefined`. */
  shortcut?(params: Params, calls: CallRoutes): Promise<unknown> | undefined;
  /** Returns a `Response`, or a value to send as JSON. */
  serve(context: RequestContext, params: Params, calls: CallRoutes): unknown;
}

/** Infers a route's parameter types from its `params` validators. */
const route = <Params>(row: Route<Params>): Route => row as unknown as Route;

const ACTION_FIELDS = ['server', 'name', 'uri', 'arguments', '_meta'];

/** The routes that every handler has. */
export const ROUTES: Record<RouteName, Route> = {
  servers: route({
    method: 'GET',
    params: {},
    action: () => ({ type: 'servers' }),
    serve: (context) => context.visibleServers(),
  }),
  tools: lookup('listTools'),
  resources: lookup('listResources'),
  'resource-templates': lookup('listResourceTemplates'),
  prompts: lookup('listPrompts'),
  prompt: lookup('getPrompt'),
  complete: lookup('complete'),
  resource: lookup('readResource'),
  'tool-call': route<CallRequest>({
    method: 'POST',
    params: {
      ...paramsOf('callTool'),
      caller: optional(caller),
      accepts: optional(inputKinds),
      callId: optional(callId),
    },
    action: (params) => actionFor('callTool', params),
    // A user who has just signed out must still be able to end their call.
    shortcut: (params, calls) => calls.withdraw(params),
    serve: (context, params, calls) => calls.serve(context, params),
  }),
  events: route({
    method: 'GET',
    params: {},
    action: () => ({ type: 'events' }),
    serve: serveEvents,
  }),
  lists: route({
    method: 'GET',
    params: { kinds: listKinds, servers: optional(serverIds) },
    action: null, // Each list is authorized as on its own route.
    serve: serveLists,
  }),
  app: route({
    method: 'GET',
    params: { server: optionalText, tool: optionalText, uri: optionalText },
    action: null, // Each list and resource is authorized as on its own route.
    serve: serveApp,
  }),
  cancel: route({
    method: 'POST',
    params: { callId },
    action: null, // The call was authorized when it began, and only its sender can end it.
    serve: (context, params, calls) => calls.cancel(context, params.callId),
  }),
  question: route({
    method: 'POST',
    params: { requestState: text },
    action: null, // The state cannot be guessed, and only the call's own page was given it.
    serve: (_, { requestState }, calls) => ({ isClosed: calls.isClosed(requestState) }),
  }),
  answer: route({
    method: 'POST',
    params: { id: text, answer: object },
    action: () => ({ type: 'answer' }),
    serve: async (context, params) =>
      giveAnswer(context.store, { ...params, user: (await context.identity()).user }),
  }),
  outcome: route({
    method: 'POST',
    params: { id: text, callId: text },
    action: () => ({ type: 'answer' }),
    serve: ({ store }, ticket) => store && new OutcomeLog(store, ticket).read(),
  }),
};

/** The routes that `connections` adds. `../connections/routes.ts` implements them. */
export const CONNECTION_ROUTES = Object.fromEntries([
  connection('connections', 'GET', {}),
  connection('connection', 'GET', { server: text }),
  connection('connection-add', 'POST', { url: text }, ['title', 'token', 'headers']),
  connection('connection-update', 'POST', { server: text }, ['enabled', 'tools', 'askAgain']),
  connection('connection-remove', 'POST', { server: text }),
  connection('connection-token', 'POST', { server: text }, ['token', 'headers']),
  connection('connection-sign-in', 'POST', { server: text }),
  connection('connection-callback', 'POST', { server: text }, ['query']),
  connection('connection-sign-out', 'POST', { server: text }),
]);

function actionFor(name: OperationName, params: ParamsOf<OperationName>): Action {
  // A completion is about the prompt or the resource template that its `ref` names.
  const given = Object.entries({ ...('ref' in params && subjectOf(params.ref)), ...params });
  const subject = given.filter(([key]) => ACTION_FIELDS.includes(key));
  return { type: OPERATIONS[name].route, ...Object.fromEntries(subject) };
}

/** A route that passes a request without side effects to one method of the adapter. */
function lookup(name: Exclude<OperationName, 'callTool'>): Route {
  return route<ParamsOf<typeof name>>({
    method: methodOf(name),
    params: paramsOf(name),
    action: (params) => actionFor(name, params),
    async serve(context, params) {
      const adapter = await context.adapter();
      const options = { signal: context.request.signal, ...(await context.identity()) };
      const answer = context.scoped(await perform(adapter, name, params, options));
      const result = operationOf(name).listField ? cutIfTooDeep(answer) : refuseIfTooDeep(answer);
      // Only apps may go into the browser's cache. Any other resource may be the user's own data.
      const isApp = 'uri' in params && params.uri.startsWith('ui://');
      return isApp ? appResponse(context.request, result) : Response.json(result);
    },
  });
}

/** Makes a row for a route of the server panel. `authorize` sees only the `subject` parameters. */
function connection(
  name: ConnectionRoute,
  method: Route['method'],
  subject: Readers<JsonObject>,
  others: string[] = [],
): [ConnectionRoute, Route] {
  const row: Route = {
    method,
    params: { ...subject, ...Object.fromEntries(others.map((key) => [key, unchecked])) },
    action: (fields) => ({ type: name, ...without(fields, others) }),
    async serve(context, fields) {
      const { headers, url } = context.request;
      // Behind a proxy, the request's own URL is not the page's.
      const origin = headers.get('origin') ?? new URL(url).origin;
      const asked = { route: name, server: asString(fields.server) ?? '', fields, origin };
      return context.options.connections!.serve(await context.user(), asked).catch(asRefusal);
    },
  };
  return [name, row];
}

/** Turns a user's input error into a `Refusal`, so that it gets HTTP 400 and is not logged. */
function asRefusal(error: unknown): never {
  if (!isUiError(error)) throw error;
  const isUsers =
    error.code === 'limit-exceeded' || /^bad-(address|request)$/.test(error.reason ?? '');
  throw isUsers ? new Refusal(400, error.message, error) : error;
}

async function serveEvents(context: RequestContext): Promise<Response> {
  const adapter = await context.adapter();
  if (!adapter.subscribe) return new Response(null, { status: 204 });
  return context.stream(async (send, gone) => {
    let unsubscribe: (() => void) | undefined;
    // End the stream on sign-out. The page then reconnects, and learns of it from the 401.
    const untilSignedOut = new Promise<void>((end) => {
      unsubscribe = context.relayChanges(adapter, send, end);
    });
    await context.outcomeOf(abortable(untilSignedOut, gone), gone);
    unsubscribe?.();
  });
}
