// Decides which file changes restart a server. A server may write a watched file itself, as `npm
// start` does when it builds first, and restarting for that would loop. The OS does not say who
// wrote a file, so timing decides: servers write at startup, in tool calls or on a timer.
import { dirname, relative } from 'node:path';
import { within } from '../../core/util/async.js';
import type { RunningServer } from '../servers/running-server.js';

/** An editor or a compiler writes several files at once, which is one change. */
const QUIET_MS = 250;
/** A change this soon after a start, a tool call or the file's last change may be the server's. */
const AFTERMATH_MS = 2_000;
/** If the pauses between a file's changes differ by less than this, the server writes it on a timer. */
const JITTER_MS = 1_200;
/** How many restarts a file may cause when the server itself seems to be writing it. */
const DOUBTFUL_RESTARTS = 2;
/** A server that builds at startup gets this long to finish, before its own files restart it. */
const START_WAIT_MS = 10_000;

export class Restarter {
  readonly #server: RunningServer;
  readonly #say: (text: string) => void;
  /** The files that the server's command names, which always restart it. */
  readonly #ownFiles: string[];
  /** The files that have changed while the server was idle, and so are taken for the author's. */
  readonly #edited = new Set<string>();
  readonly #history = new Map<string, { changedAt: number; interval: number; restarts: number }>();
  readonly #doubtful = new Set<{ restarts: number }>();
  #timer: NodeJS.Timeout | undefined;
  #calls = 0;
  #startedAt = 0;
  #calledAt = 0;

  constructor(server: RunningServer, ownFiles: string[], say: (text: string) => void) {
    this.#server = server;
    this.#ownFiles = ownFiles;
    this.#say = say;
    server.settled.subscribe(() => (this.#startedAt = Date.now()));
  }

  during<T>(call: Promise<T>): Promise<T> {
    this.#calls++;
    return call.finally(() => {
      this.#calls--;
      this.#calledAt = Date.now();
    });
  }

  noteChange(path: string, isNew: boolean): void {
    // New files are counted by folder, since a server may write under another name each time.
    const key = isNew ? dirname(path) : path;
    const file = this.#history.get(key) ?? { changedAt: 0, interval: 0, restarts: 0 };
    this.#history.set(key, file);
    const now = Date.now();
    const interval = now - Math.max(this.#startedAt, file.changedAt);
    if (!this.#server.isStarting && interval > AFTERMATH_MS) {
      const isIdle = !this.#calls && now - this.#calledAt > AFTERMATH_MS;
      if (Math.abs(interval - file.interval) < JITTER_MS) this.#edited.delete(path);
      else if (isIdle) {
        this.#edited.add(path);
        file.restarts = 0;
      }
      file.interval = interval;
    }
    file.changedAt = now;

    const name = relative('.', path);
    if (this.#ownFiles.includes(path) || this.#edited.has(path)) return this.#schedule(name, false);
    if (file.restarts < DOUBTFUL_RESTARTS) {
      this.#doubtful.add(file);
      this.#schedule(name, this.#server.isStarting);
    } else if (file.restarts++ === DOUBTFUL_RESTARTS)
      this.#say(
        `Not restarting for ${name}, which the server seems to write. If it is yours, save it again.`,
      );
  }

  #schedule(name: string, waitsForStart: boolean): void {
    clearTimeout(this.#timer);
    const timer = (this.#timer = setTimeout(async () => {
      if (waitsForStart && this.#server.isStarting)
        await within(START_WAIT_MS, this.#server.settled.next());
      if (timer !== this.#timer) return;
      for (const file of this.#doubtful) file.restarts++;
      this.#doubtful.clear();
      this.#say(`Restarting, because ${name} has changed.`);
      this.#server.restart();
    }, QUIET_MS));
  }
}
