// Runs each call at most once. A browser or a proxy sends a POST again when its connection is cut
// before the answer has begun, and the repeat carries the same id.
import type { Progress } from '@modelcontextprotocol/client';
import type { CallOptions, Sender } from '../../core/adapter.js';
import { errorFor, type CallEffect } from '../../core/errors.js';
import { KB, MB } from '../../core/limits.js';
import { MemoryStore, withDeadlines, type CallStore } from '../../core/store/call-store.js';
import { abortable, pause } from '../../core/util/async.js';
import { Emitter } from '../../core/util/emitter.js';
import { sha256 } from '../../core/util/ids.js';
import { encodeError, type Outcome } from '../../core/wire/routes.js';

const CLAIM_TTL_MS = 600_000;
const OUTCOME_TTL_MS = 60_000;
const MAX_CLAIM_CHARS = 16 * MB;
const MAX_OUTCOME_CHARS = 32 * MB;
/** A full shared store evicts claims, so a larger result goes there only if a repeat awaits it. */
const MAX_SHARED_OUTCOME_CHARS = 64 * KB;
/** How long a call goes on after its connection has closed, in case it is repeated. */
const GRACE_MS = 2_000;
/** A running call renews its claim (its store entry), so others notice if this instance dies. */
const RENEW_MS = 5_000;
const MISSED_RENEWALS = 3;
const POLL_MS = 250;

interface CallIdentity {
  callId: string;
  key: string;
  user: string;
  /** A hash of the user and the call's parameters. A repeat must match it to get the result. */
  digest: string;
}

/**
 * Without `userOf`, a sender's id is a hash of their credentials, which can change before a repeat.
 * That id is left out of the key, so the repeat finds the first call and is refused, instead of
 * running the tool again.
 */
const keyOf = (callId: string, { id, isExact }: Sender): string =>
  `mcp-call:${isExact ? `${id}:` : ''}${callId}`;

/** Marks a call id as used, by any user: a repeat that `authorize` refuses may be signed out. */
const seenKeyOf = (callId: string): string => `mcp-call:${callId}:seen`;

interface Claim {
  digest: string;
  /** Absent once the call has ended. */
  renewedAt?: number;
}

const claimOf = ({ digest }: CallIdentity, renewedAt?: number): string =>
  JSON.stringify({ digest, renewedAt } satisfies Claim);

export type Listening = Pick<CallOptions, 'onProgress' | 'onCancel'> & { signal: AbortSignal };
type Work = (options: Listening) => Promise<Outcome>;

interface Run extends CallIdentity {
  controller: AbortController;
  /** Each HTTP request that awaits this call subscribes, so no listeners means nobody waits. */
  progress: Emitter<Progress>;
  outcome: Promise<Outcome>;
}

const interrupted = (message: string, effect: CallEffect = 'may-have-run'): Outcome =>
  encodeError(errorFor('interrupted', message, { effect }));

const stopped = (effect?: CallEffect): Outcome =>
  interrupted('The page stopped this call, or lost its connection.', effect);
const NOT_YOURS = interrupted(
  'A call with this id has already been sent, by another user or with other arguments, and is not run again.',
);
const LOST = interrupted(
  'This call was sent twice, and the outcome of the first is no longer known.',
);

/** Runs `work`. If it is aborted, the outcome says whether its tool has stopped. */
async function outcomeOf(work: Work, listening: Listening): Promise<Outcome> {
  const { signal } = listening;
  if (signal.aborted) return stopped('not-sent');
  let cancelling: Promise<CallEffect> | undefined;
  try {
    return await abortable(
      work({ ...listening, onCancel: (effect) => (cancelling = effect) }),
      signal,
    );
  } catch {
    return stopped(await cancelling);
  }
}

const parseOutcome = (json: string | null | undefined): Outcome =>
  json ? (JSON.parse(json) as Outcome) : LOST;

export class CallLedger {
  readonly #runs = new Map<string, Run>();
  // Calls that ended on this instance, kept even if the shared store loses them. There are two
  // stores, so that large results cannot evict the record that a call has run.
  readonly #digests = new MemoryStore(MAX_CLAIM_CHARS);
  readonly #outcomes = new MemoryStore(MAX_OUTCOME_CHARS);
  readonly #shared: CallStore | undefined;

  constructor(shared: CallStore | undefined) {
    this.#shared = shared && withDeadlines(shared);
  }

  /** Runs `work`, or joins the call with the same id. Rejects if the claim cannot be saved. */
  async once(
    { callId, sender, params }: { callId: string; sender: Sender; params: unknown },
    work: Work,
    listening: Listening,
    onStoreError: (error: unknown) => void,
  ): Promise<Outcome> {
    const call = {
      callId,
      key: keyOf(callId, sender),
      user: sender.id,
      digest: await sha256([sender.id, params]),
    };
    listening.signal.throwIfAborted();
    const ended = this.#digests.get(call.key);
    if (ended)
      return ended === call.digest ? parseOutcome(this.#outcomes.get(call.key)) : NOT_YOURS;
    const run = this.#runs.get(call.key) ?? this.#start(call, work, onStoreError);
    if (run.digest !== call.digest) return NOT_YOURS;
    const stop = run.progress.subscribe((progress) => listening.onProgress?.(progress));
    return abortable(run.outcome, listening.signal).finally(stop);
  }

  /**
   * Cancels a call that runs on this instance. One on another instance ends `GRACE_MS` after its
   * connection closes. Resolves with the call's outcome, if that is known yet.
   */
  async cancel(callId: string, sender: Sender): Promise<Outcome | undefined> {
    const key = keyOf(callId, sender);
    const run = this.#runs.get(key);
    if (run && run.user !== sender.id) return undefined;
    run?.controller.abort();
    if (run) return run.outcome;
    const json = this.#outcomes.get(key) ?? (await this.#shared?.get(`${key}:outcome`));
    return json ? parseOutcome(json) : undefined;
  }

  /** Whether a call with this id may have begun on any instance. True if the store fails. */
  async mayKnow(callId: string): Promise<boolean> {
    try {
      return !!(await (this.#shared ?? this.#digests).get(seenKeyOf(callId)));
    } catch {
      return true;
    }
  }

  #start(call: CallIdentity, work: Work, onStoreError: (error: unknown) => void): Run {
    const controller = new AbortController();
    const { signal } = controller;
    const progress = new Emitter<Progress>(
      () => () => void this.#endIfUnwanted(run).catch(onStoreError),
    );
    const listening = { signal, onProgress: (value: Progress): void => progress.emit(value) };
    const outcome = this.#claimAndRun(call, work, listening, onStoreError).finally(() =>
      this.#runs.delete(call.key),
    );
    const run: Run = { ...call, controller, progress, outcome };
    this.#runs.set(call.key, run);
    return run;
  }

  async #claimAndRun(
    call: CallIdentity,
    work: Work,
    listening: Listening,
    onStoreError: (error: unknown) => void,
  ): Promise<Outcome> {
    const { key, digest } = call;
    const shared = this.#shared;
    // The `await` is needed without a shared store too: it lets the caller subscribe before the first
    // progress.
    const [isClaimed] = await Promise.all([
      shared?.add(key, claimOf(call, Date.now()), CLAIM_TTL_MS),
      (shared ?? this.#digests).add(seenKeyOf(call.callId), 'yes', CLAIM_TTL_MS),
    ]);
    if (shared && !isClaimed)
      return this.#awaitOther(shared, call, listening.signal).catch((error: unknown) => {
        onStoreError(error);
        return LOST;
      });

    // A renewal also puts the claim back into a store that has lost it.
    const renew = async (): Promise<unknown> =>
      shared?.set(key, claimOf(call, Date.now()), CLAIM_TTL_MS);
    const renewal = setInterval(() => renew().catch(onStoreError), RENEW_MS);
    const outcome = await outcomeOf(work, listening);
    clearInterval(renewal);
    this.#digests.set(key, digest, CLAIM_TTL_MS);
    // The tool has run, so a slow or failing store must not cost the user its result.
    this.#record(call, outcome).catch(onStoreError);
    return outcome;
  }

  async #record(call: CallIdentity, outcome: Outcome): Promise<void> {
    const { key } = call;
    const json = JSON.stringify(outcome);
    this.#outcomes.set(key, json, OUTCOME_TTL_MS);
    const shared = this.#shared;
    if (!shared) return;
    try {
      if (json.length <= MAX_SHARED_OUTCOME_CHARS || (await shared.get(`${key}:wanted`)))
        await shared.set(`${key}:outcome`, json, OUTCOME_TTL_MS);
    } finally {
      await shared.set(key, claimOf(call), CLAIM_TTL_MS);
    }
  }

  /** Polls the shared store for the outcome of a call that another instance has claimed. */
  async #awaitOther(
    shared: CallStore,
    { key, digest }: CallIdentity,
    signal: AbortSignal,
  ): Promise<Outcome> {
    let last = { renewedAt: 0, seenAt: Date.now() };
    while (!signal.aborted) {
      const claim = JSON.parse((await shared.get(key)) ?? 'null') as Claim | null;
      // A store that has lost the claim gets it back with the other instance's next renewal.
      if (claim) {
        const { renewedAt } = claim;
        if (claim.digest !== digest) return NOT_YOURS;
        if (!renewedAt) return parseOutcome(await shared.get(`${key}:outcome`));
        // Clocks differ between instances, so note when `renewedAt` changes and ignore its value.
        if (renewedAt !== last.renewedAt) last = { renewedAt, seenAt: Date.now() };
      }
      if (Date.now() - last.seenAt > RENEW_MS * MISSED_RENEWALS) return LOST;
      if (this.#runs.get(key)?.progress.hasListeners)
        await shared.set(`${key}:wanted`, 'yes', GRACE_MS);
      await pause(POLL_MS, signal);
    }
    return stopped();
  }

  /** Cancels a run that nobody waits for any more, here or on another instance. */
  async #endIfUnwanted(run: Run): Promise<void> {
    const isDeserted = (): boolean => this.#runs.get(run.key) === run && !run.progress.hasListeners;
    try {
      do {
        if (!isDeserted()) return;
        await pause(GRACE_MS, run.controller.signal);
      } while (await this.#shared?.get(`${run.key}:wanted`));
    } finally {
      if (isDeserted()) run.controller.abort();
    }
  }
}
