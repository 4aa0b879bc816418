import type { Tool } from '@modelcontextprotocol/client';
import type { ChangeNotice, McpAdapter, ServerInfo } from './adapter.js';
import { cleanServers, cleanTool } from './clean.js';
import { Emitter } from './emitter.js';
import { collectPages } from './paging.js';
import { SharedCache, type CacheOptions } from './shared-cache.js';

export type ToolMap = ReadonlyMap<string, Tool>;

const directories = new WeakMap<McpAdapter, Directory>();

/** What everyone on one adapter shares: its lists, and one subscription to its changes. */
export class Directory {
  static of(adapter: McpAdapter): Directory {
    let directory = directories.get(adapter);
    if (!directory) directories.set(adapter, (directory = new Directory(adapter)));
    return directory;
  }

  readonly #adapter: McpAdapter;
  readonly #servers = new SharedCache<ServerInfo[]>();
  readonly #tools = new SharedCache<ToolMap>();

  /** Fires before `changes`, for other caches. Listening here opens no subscription. */
  readonly invalidations = new Emitter<ChangeNotice>();

  readonly changes: Emitter<ChangeNotice> = new Emitter(() =>
    this.#adapter.subscribe?.((change) => {
      this.forgetServers();
      if (change.kind === 'tools') this.forgetTools(change.server);
      this.invalidations.emit(change);
      this.changes.emit(change);
    }),
  );

  private constructor(adapter: McpAdapter) {
    this.#adapter = adapter;
  }

  servers(options?: CacheOptions): Promise<ServerInfo[]> {
    return this.#servers.get(
      '',
      async (signal) => cleanServers(await this.#adapter.listServers({ signal })),
      options,
    );
  }

  tools(server: string, options?: CacheOptions): Promise<ToolMap> {
    return this.#tools.get(
      server,
      (signal) =>
        collectPages(
          server,
          'tools',
          (cursor) => this.#adapter.listTools({ server, ...cursor }, { signal }),
          (raw) => {
            const tool = cleanTool(raw);
            return tool && [tool.name, tool];
          },
          signal,
        ),
      options,
    );
  }

  forgetServers(): void {
    this.#servers.drop(() => true);
  }

  forgetTools(server: string): void {
    this.#tools.drop((key) => key === server);
  }
}
