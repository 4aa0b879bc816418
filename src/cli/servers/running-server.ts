// Starts, restarts and stops one server, so that at most one process or session of it exists.
import {
  StreamableHTTPClientTransport,
  type Client,
  type Transport,
} from '@modelcontextprotocol/client';
import { errorFor, type McpUiError } from '../../core/errors.js';
import { within } from '../../core/util/async.js';
import { Emitter } from '../../core/util/emitter.js';
import { quote } from '../../core/util/text.js';
import { failureOf } from '../../mcp/client/failure.js';
import type { ServerEntry } from '../config/types.js';
import { connect, START_MINUTES, type ServerHost } from './connect.js';

/** A failed start is kept this long, or each of the page's list requests would start it again. */
const FAILURE_KEPT_MS = 2_000;
const GOODBYE_MS = 1_000;

interface Run {
  client: Promise<Client>;
  transport?: Transport;
  /** `clientAdapter` has this client. If it asks for one again, it has lost the connection. */
  isTaken?: boolean;
}

async function close(transport: Transport): Promise<void> {
  // An HTTP session stays on its server until the client deletes it.
  if (transport instanceof StreamableHTTPClientTransport)
    await within(GOODBYE_MS, transport.terminateSession());
  await transport.close();
}

export class RunningServer {
  readonly entry: ServerEntry;
  /** Emits when a start succeeds, or with its error. Not for a start that a restart cuts short. */
  readonly settled = new Emitter<McpUiError | undefined>();
  /** The connection has closed, though nobody stopped the server. */
  readonly ended = new Emitter<void>();
  isStarting = false;
  restarts = 0;

  readonly #host: ServerHost;
  readonly #exiting: AbortSignal;
  #run: Run | undefined;
  #stopping: Promise<unknown> = Promise.resolve();

  constructor(entry: ServerEntry, host: ServerHost, exiting: AbortSignal) {
    this.entry = entry;
    this.#host = host;
    this.#exiting = exiting;
  }

  /** Starts the server if need be. Concurrent callers share one process, however long it takes. */
  start(): Promise<Client> {
    return (this.#run ??= this.#begin()).client;
  }

  /** The `connect` function of `clientAdapter`, which calls it again after a lost connection. */
  take(): Promise<Client> {
    if (this.#run?.isTaken) this.#run = undefined;
    const run = (this.#run ??= this.#begin());
    run.isTaken = true;
    return run.client;
  }

  /** Does not wait. The outcome of the new start is emitted on `settled`. */
  restart(): void {
    this.restarts++;
    void this.stop();
    this.start().catch(() => {});
  }

  /** Stops the server, even one that hangs while starting. */
  stop(): Promise<unknown> {
    const { transport } = this.#run ?? {};
    this.#run = undefined;
    return (this.#stopping = Promise.allSettled([this.#stopping, transport && close(transport)]));
  }

  #begin(): Run {
    this.isStarting = true;
    // Wait for the previous process to end, since it may still hold a port or a lock.
    const run: Run = { client: this.#stopping.then(() => this.#connect(run)) };
    return run;
  }

  async #connect(run: Run): Promise<Client> {
    const forget = (): void => void (this.#run === run && (this.#run = undefined));
    try {
      const client = await connect(this.entry, this.#host, (transport) => {
        this.#exiting.throwIfAborted();
        if (this.#run !== run) throw new Error('The server was stopped.');
        run.transport = transport;
      });
      if (this.#run !== run) throw new Error('The server was stopped.');
      client.onclose = () => {
        if (this.#run === run) this.ended.emit();
        forget();
      };
      this.#settle(undefined);
      return client;
    } catch (cause) {
      // Whoever waited for a start that was cut short gets the next one.
      if (this.#run && this.#run !== run) return this.#run.client;
      const error = this.#failureOf(cause);
      if (this.#run) this.#settle(error);
      setTimeout(forget, FAILURE_KEPT_MS).unref();
      throw error;
    }
  }

  #settle(error: McpUiError | undefined): void {
    this.isStarting = false;
    this.settled.emit(error);
  }

  #failureOf(cause: unknown): McpUiError {
    const { id, target } = this.entry;
    const error = failureOf(id, cause, false, undefined, true);
    if (error.reason !== 'timeout' || target.type !== 'stdio') return error;
    const message = `Server ${quote(id)} did not answer within ${START_MINUTES} minutes of its start. Check that it speaks MCP over stdio.`;
    return errorFor('timeout', message);
  }
}
