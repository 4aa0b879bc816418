// Decides which changes restart a server. A server may write a watched file itself, as `npm start`
// does when it builds first, and restarting for that would never end. No system says who wrote a
// file, but an author also saves while the server is idle, and the server cannot.
import { dirname, relative } from 'node:path';
import { within } from '../../core/async.js';
import type { RunningServer } from '../servers/running-server.js';

/** An editor or a compiler writes several files at once, which is one change. */
const QUIET_MS = 250;
/** A change this soon after a start, a call or the file's last change may be the server's own. */
const AFTERMATH_MS = 2_000;
/** How often such a file restarts the server, in case it is the author's after all. */
const DOUBTFUL_RESTARTS = 2;
/** A build that is cut short would never finish, but a start that hangs needs its restart. */
const START_WAIT_MS = 10_000;

export class Restarter {
  readonly #server: RunningServer;
  readonly #say: (text: string) => void;
  /** The files that are known to be the author's. */
  readonly #edited: Set<string>;
  readonly #history = new Map<string, { changedAt: number; restarts: number }>();
  readonly #doubtful = new Set<{ restarts: number }>();
  #timer: NodeJS.Timeout | undefined;
  #calls = 0;
  #activeAt = 0;

  constructor(server: RunningServer, ownFiles: string[], say: (text: string) => void) {
    this.#server = server;
    this.#edited = new Set(ownFiles);
    this.#say = say;
    server.settled.subscribe(() => (this.#activeAt = Date.now()));
  }

  during<T>(call: Promise<T>): Promise<T> {
    this.#calls++;
    return call.finally(() => {
      this.#calls--;
      this.#activeAt = Date.now();
    });
  }

  noteChange(path: string, isNew: boolean): void {
    // A server that writes a file of a new name each time is known by the folder.
    const key = isNew ? dirname(path) : path;
    const file = this.#history.get(key) ?? { changedAt: 0, restarts: 0 };
    this.#history.set(key, file);
    const isBusy = this.#server.isStarting || this.#calls > 0;
    if (!isBusy && Date.now() - Math.max(this.#activeAt, file.changedAt) > AFTERMATH_MS)
      this.#edited.add(path);
    file.changedAt = Date.now();

    const name = relative('.', path);
    if (this.#edited.has(path)) return this.#schedule(name, false);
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
