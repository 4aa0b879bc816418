import type { CallToolResult, Progress } from '@modelcontextprotocol/client';
import { cleanResult } from '../core/clean.js';
import { McpUiError, messageOf } from '../core/errors.js';
import { isRecord, plainCopy, sameJson, type JsonObject } from '../core/json.js';
import { parseExact } from '../core/schema/exact-json.js';
import type { ViewState } from './types.js';

export interface CallData {
  toolInput?: JsonObject;
  toolInputPartial?: JsonObject;
  toolResult?: CallToolResult;
  toolCancelled?: string;
  viewState?: ViewState;
}

/** One tool call, from the page's properties or from the frame's own run. */
export interface Call extends CallData {
  /** It has run, here or elsewhere, so `auto-call` leaves it alone. */
  ran?: boolean;
  running?: AbortController;
  progress?: Progress;
  error?: McpUiError;
  /** The app has saved view state, which is then newer than any that the page passes. */
  saved?: boolean;
}

type Key = keyof CallData;

export function readObject(value: unknown): JsonObject {
  const copy = typeof value === 'string' ? parseExact(value) : plainCopy(value);
  if (!isRecord(copy)) throw new TypeError('it must be an object');
  return copy;
}

const READERS: { [K in Key]-?: (value: unknown) => CallData[K] } = {
  toolInput: readObject,
  toolInputPartial: readObject,
  toolResult: (value) => cleanResult(plainCopy(value)),
  toolCancelled: (value) => (value === false ? undefined : value === true ? '' : String(value)),
  viewState: readObject,
};

/**
 * Turns property assignments into calls. Frameworks assign everything on every render, in any
 * order, so assignments are collected and then compared by value with the last ones.
 */
export class CallState {
  call: Call = {};

  /** What the page assigned last. */
  readonly #given: CallData = {};
  readonly #raw = new Map<Key, unknown>();
  /** Keys assigned since the last `apply`, and whether their values changed. */
  readonly #assigned = new Map<Key, boolean>();
  readonly #faults = new Map<Key, McpUiError>();
  /** The input of this call came from the page, which has since cleared it. */
  #inputCleared = false;
  /** The page has taken back the cancellation of a call that never got its input. */
  #uncancelled = false;

  read<K extends Key>(key: K): CallData[K] {
    return this.#assigned.get(key) ? this.#given[key] : this.call[key];
  }

  assign(key: Key, value: unknown): void {
    let next: unknown = this.#given[key];
    const fault = this.#faults.get(key);
    this.#faults.delete(key);
    try {
      // A large result is not copied again for a render that did not change it.
      if (!sameJson(value, this.#raw.get(key)) || fault) {
        next = value == null ? undefined : READERS[key](value);
        this.#raw.set(key, typeof value === 'string' ? value : next);
      }
    } catch (cause) {
      const message = `The ${key} of this frame is not usable: ${messageOf(cause)}`;
      const same = fault?.message === message;
      this.#faults.set(key, same ? fault : new McpUiError('adapter-failed', message, { cause }));
      next = undefined;
    }
    const changed = !sameJson(next, this.#given[key]);
    if (changed) Object.assign(this.#given, { [key]: next });
    this.#assigned.set(key, changed || this.#assigned.get(key) === true);
  }

  /** Why a property could not be read. Nothing runs while there is such a fault. */
  get fault(): McpUiError | undefined {
    return this.#faults.values().next().value;
  }

  /** Starts a call with nothing but its input. */
  begin(toolInput: JsonObject | undefined): Call {
    this.call.running?.abort();
    this.#inputCleared = this.#uncancelled = false;
    return (this.call = { toolInput });
  }

  /** Returns whether the app has to start again. */
  apply(targetChanged: boolean): boolean {
    const given = this.#given;
    const changed = (key: Key): boolean => this.#assigned.get(key) === true;
    const before = this.call;
    if (changed('toolInput')) this.#inputCleared = !given.toolInput;
    const newInput =
      changed('toolInput') && !!given.toolInput && !sameJson(given.toolInput, before.toolInput);
    const streams = changed('toolInputPartial') && !!given.toolInputPartial;
    this.#uncancelled ||=
      changed('toolCancelled') && given.toolCancelled === undefined && !before.toolInput;
    const nextStream =
      (this.#inputCleared && streams) || (this.#uncancelled && (streams || newInput));

    const isNew = targetChanged || nextStream || (newInput && !!before.toolInput);
    const call = isNew ? this.begin(given.toolInput) : before;
    // The app was told `{}` because a result came first, or it began without its saved state.
    const lateInput = newInput && !!call.toolResult && !sameJson(given.toolInput, {});
    const lateState =
      changed('viewState') &&
      !call.saved &&
      !!given.viewState &&
      !sameJson(given.viewState, call.viewState);
    if (newInput) call.toolInput = given.toolInput;

    for (const [key, didChange] of this.#assigned) {
      const value = given[key];
      // A value that equals the last call's is still news to a call that has none.
      const fills = value !== undefined && call[key] === undefined && !call.ran;
      if (key !== 'toolInput' && (didChange || fills)) Object.assign(call, { [key]: value });
    }
    this.#assigned.clear();
    if (call.toolResult || call.toolCancelled !== undefined) call.ran = true;
    return isNew || lateInput || lateState;
  }
}
