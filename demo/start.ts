// `npm start`: reads the flags, starts the MCP servers and serves the demo on loopback.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import {
  fail,
  listen,
  loadConfig,
  messageOf,
  openBrowser,
  readPort,
  shouldOpen,
  startServers,
  withCause,
  type Config,
} from '#cli';
import { DEFAULT_SERVERS } from './host/default-servers.ts';
import { createRoutes } from './host/routes.ts';

const USAGE = `Usage: npm start -- [--config FILE] [--project DIR] [--port N] [--no-open]

  --config FILE  Use the servers of a configuration file from Claude, Cursor, VS Code,
                 Gemini CLI, Windsurf, opencode or Zed.
  --project DIR  Read that file as if its program had this folder open.
  --port N       Listen on this port, or on any free one with 0. PORT does the same.
  --no-open      Do not open a browser.`;

function readFlags(): { config?: string; project?: string; port?: number; open: boolean } {
  try {
    const { values } = parseArgs({
      options: {
        config: { type: 'string' },
        project: { type: 'string' },
        port: { type: 'string' },
        'no-open': { type: 'boolean' },
        help: { type: 'boolean', short: 'h' },
      },
    });
    if (values.help) {
      console.log(USAGE);
      process.exit(0);
    }
    if (values.project !== undefined && values.config === undefined) {
      throw new Error('--project needs --config.');
    }
    return {
      config: values.config,
      project: values.project,
      port: readPort(values.port ?? (process.env.PORT || undefined)),
      open: shouldOpen(values),
    };
  } catch (error) {
    fail(`${messageOf(error)}\n\n${USAGE}`);
  }
}

function serversOf(file: string | undefined, project: string | undefined): Config {
  if (file === undefined) return { servers: DEFAULT_SERVERS, problems: [] };
  try {
    // npm runs scripts in the package's folder, and puts the user's working folder in INIT_CWD.
    return loadConfig(file, project, resolve(process.env.INIT_CWD ?? '.'));
  } catch (error) {
    fail(error);
  }
}

const flags = readFlags();
const { servers, problems } = serversOf(flags.config, flags.project);
for (const problem of problems) console.error(problem);
const { adapter, exiting } = startServers(servers, {
  onOutput: (server, line) => console.error(`[${server}] ${line}`),
});

const url = await listen(createRoutes(adapter, problems), flags.port).catch(fail);
console.log(`The demo is at ${url}`);
if (flags.open) openBrowser(url);

for (const { id } of servers) {
  adapter.listTools({ server: id }).then(
    () => console.log(`Server "${id}" is ready.`),
    (error: unknown) => {
      if (!exiting.aborted) console.error(`Server "${id}" did not start: ${withCause(error)}`);
    },
  );
}
