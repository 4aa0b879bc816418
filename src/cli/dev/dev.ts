// `mcp-web-components dev`: the catalog on a server that restarts when its files change.
import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { isUiError, messageOf } from '../../core/errors.js';
import { methodsFor, perform } from '../../core/operations.js';
import { sameJson } from '../../core/util/json.js';
import { createHandler } from '../../server/handler/handler.js';
import type { Config } from '../config/types.js';
import type { DevFlags } from '../flags.js';
import { listen, openBrowser } from '../listen.js';
import { localHost, sendFile } from '../local-host.js';
import type { RunningServer } from '../servers/running-server.js';
import { startServers } from '../servers/start.js';
import { DevServer, type Reporter } from './dev-server.js';
import { DevLog } from './log.js';
import { DEV_PAGE } from './page/html.js';
import { SignIn, signInRoutes } from './sign-in.js';
import { sourcesOf } from './source-files.js';
import { watch } from './watch.js';

export async function dev({ config, ...flags }: DevFlags): Promise<void> {
  const missing = flags.watch.find((path) => !existsSync(path));
  if (missing) throw new Error(`--watch needs a file or a folder, and ${missing} does not exist.`);
  const log = new DevLog();
  const signIns = new Map<string, SignIn>();
  const { adapter, notify, running, exiting } = startServers(config.servers, {
    onOutput(server, line) {
      console.error(`[${server}] ${line}`);
      log.line('stderr', server, line);
    },
    onMessage: (server, way, message) => log.message(`${way} ${server}`, message),
    authorizerOf({ id }, url) {
      // A token is valid for one URL, so start afresh if the config file has changed the URL.
      if (signIns.get(id)?.url.href !== new URL(url).href) signIns.set(id, new SignIn(url));
      return signIns.get(id)!.credentials;
    },
  });
  const reporter: Reporter = {
    say(text) {
      console.log(text);
      log.line('stderr', 'host', text);
    },
    report(problem, source = 'host') {
      if (exiting.aborted) return;
      console.error(problem);
      log.line('error', source, problem);
    },
  };
  const onError = (error: unknown): void => reporter.report(messageOf(error));

  const servers = new Map<string, DevServer>();
  const watched = new Set<string>();
  for (const server of running) {
    const { id } = server.entry;
    const { files, folders } = sourcesOf(server.entry);
    const devServer = new DevServer(server, files, reporter, () => {
      for (const kind of ['resources', 'prompts'] as const) notify({ server: id, kind });
    });
    servers.set(id, devServer);
    const given = flags.watch.map((path) => resolve(path));
    for (const path of [...(folders.length ? folders : files), ...given]) watched.add(path);
    await watch({ paths: [...files, ...given], folders }, onError, (...change) =>
      devServer.restarter.noteChange(...change),
    );
  }
  const { file } = config;
  if (file)
    await watch({ paths: [file.path], folders: [] }, onError, () => {
      try {
        followConfig(file.reload(), running, reporter);
      } catch (error) {
        onError(error);
      }
    });

  // The page has no login. The handler refuses other origins, and `localHost` other host names.
  const handler = createHandler({
    adapter: {
      ...adapter,
      ...methodsFor((name, params, options) => {
        const request = (): ReturnType<typeof perform<typeof name>> =>
          perform(adapter, name, params, options);
        return servers.get(params.server)?.send(name === 'callTool', request) ?? request();
      }),
    },
    authorize: () => true,
    // The page shows an `McpUiError` itself, so only other errors are reported here.
    onError: (error) => void (isUiError(error) || onError(error)),
  });
  const routes = localHost()
    .route(
      '/api/mcp',
      signInRoutes(signIns, (id) => servers.get(id)?.server.restart()),
    )
    .all('/api/mcp/*', (c) => handler(c.req.raw))
    .get('/log', (c) => {
      const states = [...servers.values()].map(({ state }) => state);
      return c.json({ ...log.since(c.req.query('since')), servers: states }, 200, {
        'cache-control': 'no-store',
      });
    })
    .get('/', (c) => sendFile(c, '.html', DEV_PAGE));
  const url = await listen(routes, flags.port);
  console.log(`Try it at ${url}`);
  console.log(
    watched.size
      ? `Watching ${[...watched].map((path) => relative('.', path) || 'this folder').join(', ')}. To add files, use --watch.`
      : 'No file is watched. To restart on a change, add --watch PATH.',
  );
  if (flags.open) openBrowser(url);
  for (const problem of config.problems) reporter.report(problem);
  for (const server of running) server.start().catch(() => {});
}

/** Restarts the servers whose command, address or credentials the file has changed. */
function followConfig({ servers }: Config, running: RunningServer[], { say }: Reporter): void {
  for (const { id, target } of servers) {
    const server = running.find(({ entry }) => entry.id === id);
    if (!server) say(`To add server ${JSON.stringify(id)}, start dev again.`);
    else if (!sameJson(target, server.entry.target)) {
      say(`Restarting ${JSON.stringify(id)}, because its settings have changed.`);
      server.entry.target = target;
      server.restart();
    }
  }
}
