// `mcp-web-components dev`: the catalog on a server that restarts when its files change.
import { relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { createHandler } from '../../adapters/http/handler.js';
import type { DevFlags } from '../flags.js';
import { listen, openBrowser } from '../listen.js';
import { localHost, sendFile } from '../local-host.js';
import { startServers } from '../servers/start.js';
import { withCause } from '../terminal.js';
import { DevLog } from './log.js';
import { DEV_PAGE } from './page/html.js';
import { filesOf, watch } from './watch.js';

export async function dev({ config: { servers, problems }, ...flags }: DevFlags): Promise<void> {
  const log = new DevLog();
  const { adapter, notify, stop, exiting } = startServers(servers, {
    onStderr(server, line) {
      console.error(`[${server}] ${line}`);
      log.line('stderr', server, stripVTControlCharacters(line));
    },
    onMessage: (server, way, message) => log.message(`${way} ${server}`, message),
  });
  function report(problem: string): void {
    if (exiting.aborted) return;
    console.error(problem);
    log.line('error', 'host', problem);
  }

  /** Counts the restarts. A start that a later one has cut short has nothing to report. */
  let run = 0;
  async function start(): Promise<void> {
    const own = run;
    const onFailure = (error: unknown): void => void (own === run && report(withCause(error)));
    await Promise.all(servers.map(({ id }) => adapter.listTools({ server: id }).catch(onFailure)));
    if (own !== run) return;
    log.run = run;
    for (const { id } of servers)
      for (const kind of ['resources', 'prompts'] as const) notify({ server: id, kind });
  }

  const watched = flags.watch ?? servers.flatMap(filesOf);
  await watch(watched, report, async (path) => {
    const text = `Restarting, because ${path} has changed.`;
    console.log(text);
    log.line('stderr', 'host', text);
    run++;
    await stop();
    // A server that hangs as it starts must not hold up the restart that mends it.
    void start();
  });

  // The page has no login. The handler refuses other origins, and `localHost` other host names.
  const handler = createHandler({
    adapter,
    authorize: () => true,
    onError: (error) => log.line('error', 'host', withCause(error)),
  });
  const routes = localHost()
    .all('/api/mcp/*', (c) => handler(c.req.raw))
    .get('/log', (c) =>
      c.json(log.since(c.req.query('since')), 200, { 'cache-control': 'no-store' }),
    )
    .get('/', (c) => sendFile(c, '.html', DEV_PAGE));
  const url = await listen(routes, flags.port);
  console.log(`Try it at ${url}`);
  console.log(
    watched.length
      ? `Watching ${watched.map((path) => relative('.', path) || '.').join(', ')}. Use --watch for other files.`
      : 'No file is watched. To restart on a change, add --watch PATH.',
  );
  if (flags.open) openBrowser(url);
  problems.forEach(report);
  await start();
}
