import type { McpUiError } from '../../core/errors.js';
import type { ConnectionAnswers, ListedServer, ListedTool } from '../../core/wire/connections.js';

export type Check = Omit<ConnectionAnswers['connection'], 'failure'> & { error?: McpUiError };

/** One server as the backend has last described it, and what the user is doing to it. */
export class Row {
  server: ListedServer;
  /** The server's status and tools, from the backend's test connection. Absent while loading. */
  check: Check | undefined;
  /** Why the user's last change failed. */
  failure: McpUiError | undefined;
  /** Which inline form is open under the row. */
  prompt: 'token' | 'address' | 'remove' | undefined;
  showsTools = false;
  isSigningIn = false;
  isBusy = false;
  /** An attempt to sign in has shown that this server offers no OAuth that the backend can use. */
  needsToken = false;
  /** The last change request. The next one waits for it, so that clicks are saved in order. */
  lastChange: Promise<unknown> = Promise.resolve();

  /** Optimistic switch states by tool name, until saved. The server's own key is `undefined`. */
  readonly #wanted = new Map<string | undefined, { isOn: boolean }>();

  constructor(server: ListedServer) {
    this.server = server;
  }

  isOn(tool?: ListedTool): boolean {
    return this.#wanted.get(tool?.name)?.isOn ?? (tool ?? this.server).enabled;
  }

  /** Shows these switches as the user has set them, until the returned function is called. */
  want(switches: (string | undefined)[], isOn: boolean): () => void {
    const wish = { isOn };
    for (const each of switches) this.#wanted.set(each, wish);
    return () => {
      for (const each of switches) if (this.#wanted.get(each) === wish) this.#wanted.delete(each);
    };
  }
}
