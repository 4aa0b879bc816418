// The requests that an adapter can send to one server. Policy, routes and adapters are all built
// from this table, so a new operation is a method of `McpAdapter` and a row here.
import type { CallOptions, McpAdapter } from './adapter.js';
import { cleanMeta } from './clean.js';
import { errorFor } from './errors.js';
import { asRecord } from './util/json.js';

export type OperationName = Exclude<keyof McpAdapter, 'url' | 'listServers' | 'subscribe'>;
export type OperationMethods = Pick<Required<McpAdapter>, OperationName>;
export type ParamsOf<Name extends OperationName> = Parameters<OperationMethods[Name]>[0];
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<OperationMethods[Name]>>;

export type ParamType = 'text' | 'optional-text' | 'object' | 'optional-object' | 'meta' | 'ref';

export interface Operation {
  /** The last segment of its URL, and the `type` that `authorize` sees. */
  route: string;
  method: string;
  /** Its parameters besides `server`. An object that is left out is empty. */
  params: Record<string, ParamType>;
  /** A server without this capability is not asked, and the result is empty. */
  capability?: 'tools' | 'resources' | 'prompts' | 'completions';
  /** For a list: the result's field that holds it. */
  listField?: string;
  /** A server or backend may not know the operation, and the result is then empty. */
  isOptional?: true;
}

export const OPERATIONS = {
  listTools: {
    route: 'tools',
    method: 'tools/list',
    params: { cursor: 'optional-text' },
    capability: 'tools',
    listField: 'tools',
  },
  listResources: {
    route: 'resources',
    method: 'resources/list',
    params: { cursor: 'optional-text' },
    capability: 'resources',
    listField: 'resources',
    isOptional: true,
  },
  listResourceTemplates: {
    route: 'resource-templates',
    method: 'resources/templates/list',
    params: { cursor: 'optional-text' },
    capability: 'resources',
    listField: 'resourceTemplates',
    isOptional: true,
  },
  listPrompts: {
    route: 'prompts',
    method: 'prompts/list',
    params: { cursor: 'optional-text' },
    capability: 'prompts',
    listField: 'prompts',
    isOptional: true,
  },
  getPrompt: {
    route: 'prompt',
    method: 'prompts/get',
    params: { name: 'text', arguments: 'object' },
  },
  complete: {
    route: 'complete',
    method: 'completion/complete',
    params: { ref: 'ref', argument: 'object', context: 'optional-object' },
    capability: 'completions',
    isOptional: true,
  },
  readResource: { route: 'resource', method: 'resources/read', params: { uri: 'text' } },
  callTool: {
    route: 'tool-call',
    method: 'tools/call',
    params: {
      name: 'text',
      arguments: 'object',
      _meta: 'meta',
      inputResponses: 'optional-object',
      requestState: 'optional-text',
    },
  },
} as const satisfies Record<OperationName, Operation>;

export const OPERATION_NAMES = Object.keys(OPERATIONS) as OperationName[];

export const operationOf = (name: OperationName): Operation => OPERATIONS[name];

export type Performer = <Name extends OperationName>(
  name: Name,
  params: ParamsOf<Name>,
  options?: CallOptions,
) => Promise<ResultOf<Name>>;

/** An adapter's methods, each of which hands its name and arguments to `performer`. */
export function methodsFor(performer: Performer, names = OPERATION_NAMES): OperationMethods {
  const methods = names.map((name) => [
    name,
    (params: ParamsOf<typeof name>, options?: CallOptions) => performer(name, params, options),
  ]);
  return Object.fromEntries(methods) as OperationMethods;
}

/** The result from a server that has nothing to offer, for an operation that has such a result. */
export function emptyResult(name: OperationName): object | undefined {
  const { capability, listField } = operationOf(name);
  return listField ? { [listField]: [] } : capability && { completion: { values: [] } };
}

/** The empty result for an optional operation that the server or backend does not implement. */
export const resultIfUnknown = (name: OperationName): object | undefined =>
  operationOf(name).isOptional && emptyResult(name);

/** Runs an operation on an adapter, which need not have every method. */
export async function perform<Name extends OperationName>(
  adapter: McpAdapter,
  name: Name,
  params: ParamsOf<Name>,
  options?: CallOptions,
): Promise<ResultOf<Name>> {
  const method = adapter[name];
  if (method) return Reflect.apply(method, adapter, [params, options]) as Promise<ResultOf<Name>>;
  const empty = emptyResult(name);
  if (empty) return empty as ResultOf<Name>;
  throw errorFor('bad-property', `The adapter has no ${name} method. Add one to it.`);
}

/** Only the parameters that the table names, so that nothing else a caller passes is sent on. */
export function declaredParams(name: OperationName, params: object): Record<string, unknown> {
  const declared = Object.entries(operationOf(name).params).map(([key, type]) => {
    const value: unknown = Reflect.get(params, key);
    if (type === 'meta') return [key, cleanMeta(value)];
    return [key, value ?? (type === 'object' ? {} : undefined)];
  });
  return Object.fromEntries(declared.filter(([, value]) => value !== undefined));
}

/** The prompt or the resource template that a completion's `ref` names. */
export function subjectOf(ref: unknown): { name: string } | { uri: string } {
  const { type, name, uri } = asRecord(ref);
  if (type === 'ref/prompt' && typeof name === 'string') return { name };
  if (type === 'ref/resource' && typeof uri === 'string') return { uri };
  throw errorFor('bad-request', '"ref" must name a prompt or a resource template.');
}
