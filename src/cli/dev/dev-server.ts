// What `dev` adds to one running server: its state for the page, restarts, and a sign-in.
import { McpUiError, errorFor, isUiError } from '../../core/errors.js';
import { within } from '../../core/util/async.js';
import { quote } from '../../core/util/text.js';
import { START_MINUTES } from '../servers/connect.js';
import type { RunningServer } from '../servers/running-server.js';
import { withCause } from '../terminal.js';
import type { ServerState } from './page/wire.js';
import { Restarter } from './restarter.js';

/** A list request waits this long for the server to start, then fails. The page retries later. */
const PATIENCE_MS = 3_000;
const EXIT_KEPT_MS = 2_000;
const RECONNECT_MS = 2_000;

export interface Reporter {
  say(text: string): void;
  report(problem: string, server?: string): void;
}

export class DevServer {
  readonly server: RunningServer;
  readonly restarter: Restarter;

  #version = 0;
  #failure: string | undefined;
  /** `server.restarts` when the page last loaded the lists. Unset after a `starting` error. */
  #shownRestarts: number | undefined;
  #exit: { error: McpUiError; at: number } | undefined;
  #retry: NodeJS.Timeout | undefined;

  constructor(
    server: RunningServer,
    ownFiles: string[],
    { say, report }: Reporter,
    onNews: () => void,
  ) {
    this.server = server;
    this.restarter = new Restarter(server, ownFiles, say);
    server.ended.subscribe(() => {
      const { id, target } = server.entry;
      if (target.type !== 'stdio') return;
      const error = errorFor(
        'unreachable',
        `Server ${quote(id)} has exited. Its output may say why.`,
      );
      this.#exit = { error, at: Date.now() };
      report(error.message);
    });
    server.settled.subscribe((error) => {
      const failure = error && withCause(error);
      if (failure && failure !== this.#failure) report(failure, server.entry.id);
      // After a crash, the page must not reload its lists, or it could crash the server again.
      const isNews =
        failure !== this.#failure ||
        this.#shownRestarts === undefined ||
        (!error && this.#shownRestarts !== server.restarts);
      this.#failure = failure;
      this.#shownRestarts = server.restarts;
      if (isNews) {
        this.#exit = undefined;
        this.#version++;
        onNews();
      }
      clearTimeout(this.#retry);
      // Nothing tells us when an HTTP server is back up, so it is polled.
      if (this.#isDown(error)) this.#retry = setTimeout(() => server.restart(), RECONNECT_MS);
    });
  }

  get state(): ServerState {
    const { entry, isStarting } = this.server;
    return { id: entry.id, isStarting, version: this.#version, failure: this.#failure };
  }

  /** Sends one request. Its error says if the server is still starting, or needs a sign-in. */
  async send<T>(isCall: boolean, request: () => Promise<T>): Promise<T> {
    const { server } = this;
    const { id, target } = server.entry;
    try {
      if (isCall) return await this.restarter.during(request());
      // Fail fast after an exit. If listing crashes the server, restarting for it would loop.
      if (this.#exit && Date.now() - this.#exit.at < EXIT_KEPT_MS) throw this.#exit.error;
      await within(PATIENCE_MS, server.start());
      if (!server.isStarting) return await request();
      this.#shownRestarts = undefined;
      const limit = target.type === 'stdio' ? ` It gets up to ${START_MINUTES} minutes.` : '';
      throw errorFor('starting', `Server ${quote(id)} has not answered yet.${limit}`);
    } catch (error) {
      if (!isUiError(error) || target.type === 'stdio') throw error;
      if (error.reason === 'unreachable' && !this.#failure && !server.isStarting) server.restart();
      if (error.reason !== 'signed-out' && error.reason !== 'forbidden') throw error;
      const signIn = { server: id, method: 'oauth' } as const;
      throw new McpUiError(error.code, error.message, { ...error, signIn });
    }
  }

  #isDown(error: McpUiError | undefined): boolean {
    // A proxy in front of a server that is down answers with HTTP 502 or 504.
    const isSilent = ['unreachable', 'timeout', 'server-error'].includes(error?.reason ?? '');
    return isSilent && this.server.entry.target.type !== 'stdio';
  }
}
