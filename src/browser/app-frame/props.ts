// Turns assignments to a frame's properties into call events. Frameworks assign every property on
// every render, in any order, so assignments are collected, compared by value, and handed over as
// one batch. Every function here is pure.
import type { McpAdapter } from '../../core/adapter.js';
import {
  FIRST_CALL,
  endReasonOf,
  transition,
  type Call,
  type CallData,
  type CallEvent,
} from '../../core/call/state.js';
import type { TargetName } from '../../core/call/target.js';
import { cleanResult } from '../../core/clean.js';
import { McpUiError, errorFor, isUiError, messageOf } from '../../core/errors.js';
import { parseExact } from '../../core/schema/exact-json.js';
import { isRecord, plainCopy, sameJson, type JsonObject } from '../../core/util/json.js';

export type PropKey = keyof CallData;

export interface CallSource extends TargetName {
  adapter?: McpAdapter;
}

export interface Props {
  /** What the page assigned last. */
  readonly given: CallData;
  /** The properties that the page has assigned since the last batch. */
  readonly assigned: Partial<Record<PropKey, 'changed' | 'repeated'>>;
  /** Why a value could not be read. Nothing runs while there is such an error. */
  readonly errors: Partial<Record<PropKey, McpUiError>>;
  /** The adapter, and the last URL, server, tool and resource that were not empty. */
  readonly source: CallSource & { url?: string };
}

export const NO_PROPS: Props = { given: {}, assigned: {}, errors: {}, source: {} };

export function readObject(value: unknown): JsonObject {
  const copy = typeof value === 'string' ? parseExact(value) : plainCopy(value);
  if (!isRecord(copy)) throw new TypeError('it must be an object');
  return copy;
}

/** Keeps the assigned value as `cause`, so that the `toolError` getter can return it. */
function readError(cause: unknown): McpUiError | undefined {
  if (cause === false || cause === '') return undefined;
  const {
    code = 'adapter-failed',
    reason,
    rpcCode,
    effect,
    signIn,
  } = isUiError(cause) ? cause : {};
  return new McpUiError(code, messageOf(cause), { reason, rpcCode, effect, signIn, cause });
}

/** An error's `message` is not enumerable, so `sameJson` would take any two errors for equal. */
const isSame = (a: unknown, b: unknown): boolean =>
  a instanceof Error || b instanceof Error
    ? isUiError(a) && isUiError(b) && a.message === b.message && a.reason === b.reason
    : sameJson(a, b);

const READERS: { [Key in PropKey]-?: [property: string, (value: unknown) => CallData[Key]] } = {
  input: ['toolInput', readObject],
  partialInput: ['toolInputPartial', readObject],
  result: ['toolResult', (value) => cleanResult(plainCopy(value))],
  cancelReason: [
    'toolCancelled',
    (value) => (value === false ? undefined : value === true ? '' : String(value)),
  ],
  viewState: ['viewState', readObject],
  pageError: ['toolError', readError],
  pageProgress: ['toolProgress', (value) => readObject(value) as CallData['pageProgress']],
};

export function assign(props: Props, key: PropKey, raw: unknown): Props {
  const before = props.given[key];
  const { value, error } = read(key, raw, before);
  const changed = !isSame(value, before);
  // A render that repeats a bad value is not a new error.
  const known = props.errors[key];
  return {
    ...props,
    given: changed ? { ...props.given, [key]: value } : props.given,
    assigned: {
      ...props.assigned,
      [key]: changed ? 'changed' : (props.assigned[key] ?? 'repeated'),
    },
    errors: { ...props.errors, [key]: error?.message === known?.message ? known : error },
  };
}

function read(
  key: PropKey,
  raw: unknown,
  before: unknown,
): { value?: unknown; error?: McpUiError } {
  const [property, reader] = READERS[key];
  try {
    // A large result is not copied again for a render that did not change it.
    if (isSame(raw, before)) return { value: before };
    return { value: raw == null ? undefined : reader(raw) };
  } catch (cause) {
    const message = `The ${property} of this frame is not usable: ${messageOf(cause)}`;
    return { error: errorFor('bad-property', message, { cause }) };
  }
}

export const propertyErrorOf = ({ errors }: Props): McpUiError | undefined =>
  Object.values(errors).find(Boolean);

/** What a property's getter returns: a change that awaits its batch, or else the call's value. */
export function valueOf<Key extends PropKey>(props: Props, call: Call, key: Key): CallData[Key] {
  const values: CallData = { ...call, cancelReason: endReasonOf(call) };
  return (props.assigned[key] === 'changed' ? props.given : values)[key];
}

/** The tool call's state after a change of user. It keeps only what the host page has set. */
export function callForNextUser({ given }: Props, last: Call): Call {
  const call = (Object.keys(READERS) as PropKey[])
    // A value that differs from `last` is from an earlier call, or the last user has replaced it.
    .filter((key) => given[key] !== undefined && (key === 'input' || isSame(given[key], last[key])))
    .map((key) => ({ type: key, value: given[key] }) as CallEvent)
    .reduce(transition, FIRST_CALL);
  const hadBegun = last.status !== 'pending' || last.isInherited;
  return {
    ...call,
    ...(last.withdrawn?.input && { withdrawn: { input: {} } }),
    ...(hadBegun && call.status === 'pending' && { isInherited: true }),
  };
}

/**
 * Ends a batch. Its events come in a fixed order: cleared properties, then whatever can begin a new
 * tool call, and last the other values, so that those apply to the new call and not the old one.
 */
export function takeBatch(props: Props, source: CallSource): { props: Props; events: CallEvent[] } {
  const { given, assigned } = props;
  const changes = (...keys: PropKey[]): CallEvent[] =>
    keys
      .filter((key) => assigned[key] === 'changed')
      .map((key) => ({ type: key, value: given[key] }) as CallEvent);
  const withdrawals = (...keys: PropKey[]): CallEvent[] =>
    changes(...keys.filter((key) => given[key] === undefined));
  const values = (...keys: PropKey[]): CallEvent[] =>
    changes(...keys.filter((key) => given[key] !== undefined));
  const repeated = (Object.keys(assigned) as PropKey[])
    .filter((key) => assigned[key] === 'repeated' && given[key] !== undefined)
    .map((key) => [key, given[key]]);

  const next = mergeSource(props.source, source);
  const events = [
    ...withdrawals(
      'input',
      'partialInput',
      'result',
      'cancelReason',
      'viewState',
      'pageError',
      'pageProgress',
    ),
    ...(isRetargeted(props.source, next)
      ? [{ type: 'retarget', input: given.input } as const]
      : []),
    ...values('input', 'partialInput'),
    ...(repeated.length ? [{ type: 'repeat', values: Object.fromEntries(repeated) } as const] : []),
    ...values('result', 'cancelReason', 'viewState', 'pageError', 'pageProgress'),
  ];
  return { props: { ...props, assigned: {}, source: next }, events };
}

const mergeSource = (last: Props['source'], now: CallSource): Props['source'] => ({
  adapter: now.adapter,
  // Read once for each adapter, because a relative URL moves with the page's address.
  url: (now.adapter !== last.adapter && now.adapter?.url) || last.url,
  server: now.server || last.server,
  tool: now.tool || last.tool,
  resourceUri: now.resourceUri || last.resourceUri,
});

/** A property that is set for the first time does not start a new call. */
const isRetargeted = (last: Props['source'], next: Props['source']): boolean =>
  (['url', 'server', 'tool', 'resourceUri'] as const).some(
    (key) => last[key] && last[key] !== next[key],
  );
