// `npm start`: reads the flags, starts the MCP servers and serves the demo on loopback.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { withPolicy } from 'mcp-web-components';
import { clientAdapter } from 'mcp-web-components/client';
import { readConfig } from './host/config.ts';
import { ConfigError } from './host/config/file.ts';
import { expandHome } from './host/config/home.ts';
import type { Config } from './host/config/types.ts';
import { connect } from './host/connect.ts';
import { DEFAULT_SERVERS } from './host/default-servers.ts';
import { listen, openBrowser } from './host/listen.ts';
import { stopServers } from './host/process-group.ts';
import { createRoutes } from './host/routes.ts';
import { withToolFilters } from './host/tool-filters.ts';

const USAGE = `Usage: npm start -- [--config FILE] [--project DIR] [--port N] [--no-open]

  --config FILE  Use the servers of a configuration file from Claude, Cursor, VS Code,
                 Gemini CLI, Windsurf, opencode or Zed.
  --project DIR  Read that file as if its program had this folder open.
  --port N       Listen on this port, or on any free one with 0. PORT does the same.
  --no-open      Do not open a browser.`;

const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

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
    const port = values.port ?? (process.env.PORT || undefined);
    if (port !== undefined && !(/^\d+$/.test(port) && Number(port) <= 65535)) {
      throw new Error(`The port must be a number from 0 to 65535, not "${port}".`);
    }
    if (values.project !== undefined && values.config === undefined) {
      throw new Error('--project needs --config.');
    }
    return {
      config: values.config,
      project: values.project,
      port: port === undefined ? undefined : Number(port),
      open: !values['no-open'] && process.stdout.isTTY && !process.env.CI,
    };
  } catch (error) {
    fail(`${messageOf(error)}\n\n${USAGE}`);
  }
}

function loadConfig(file: string | undefined, folder: string | undefined): Config {
  if (file === undefined) return { servers: DEFAULT_SERVERS, problems: [] };
  // npm runs scripts in the package's folder, and puts the user's working folder in INIT_CWD.
  const current = resolve(process.env.INIT_CWD ?? '.');
  const locate = (path: string): string => resolve(current, expandHome(path));
  const project = folder === undefined ? undefined : locate(folder);
  if (project && !statSync(project, { throwIfNoEntry: false })?.isDirectory()) {
    fail(`--project must be a folder, and ${project} is not one.`);
  }
  try {
    return readConfig(locate(file), process.env, { project, current });
  } catch (error) {
    if (error instanceof ConfigError) fail(error.message);
    throw error;
  }
}

const flags = readFlags();
const { servers, problems } = loadConfig(flags.config, flags.project);
for (const problem of problems) console.error(problem);

const clients = clientAdapter(
  Object.fromEntries(servers.map((server) => [server.id, () => connect(server)])),
  { singleUser: true },
);
const policies = Object.fromEntries(servers.map(({ id, policy }) => [id, policy]));
const adapter = withToolFilters(withPolicy(clients, { servers: policies }), servers);

let stopping = false;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => {
    // One Ctrl-C arrives twice: once from the terminal, and once forwarded by npm.
    if (stopping) return;
    stopping = true;
    void clients.close().catch(() => {});
    void stopServers().then(() => process.exit(0));
  });
}

const url = await listen(createRoutes(adapter, problems), flags.port).catch((error: unknown) =>
  fail(`Cannot listen: ${messageOf(error)}. Choose another port with --port.`),
);
console.log(`The demo is at ${url}`);
if (flags.open) openBrowser(url);

for (const { id } of servers) {
  adapter.listTools({ server: id }).then(
    () => console.log(`Server "${id}" is ready.`),
    (error: unknown) => {
      const cause = error instanceof Error && error.cause ? error.cause : error;
      if (!stopping) console.error(`Server "${id}" did not start: ${messageOf(cause)}`);
    },
  );
}
