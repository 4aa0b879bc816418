// `mcp-web-components build`: static docs whose examples and apps run with no server.
import type { McpUiError } from '../../core/errors.js';
import type { Snapshot } from '../../core/snapshot/format.js';
import { withoutEscapes } from '../../core/snapshot/inert-markdown.js';
import { toMarkdown } from '../../core/snapshot/markdown.js';
import { snapshot } from '../../core/snapshot/take.js';
import { quote } from '../../core/util/text.js';
import type { BuildFlags } from '../flags.js';
import type { RunningServer } from '../servers/running-server.js';
import { startServers } from '../servers/start.js';
import { withCause } from '../terminal.js';
import { readConnects } from './connect-text.js';
import { readExamples, resolveExamples } from './examples.js';
import { lastBuildIn, writeFolder } from './folder.js';
import { valuesGivenTo } from './given-values.js';
import { leakCheck } from './leak-check.js';
import { folderReplacer } from './local-folders.js';
import { Recorder } from './record.js';
import { connectMarkdown, siteFiles } from './site.js';

const INTERRUPTED = 130;
const ENV_ADVICE = 'A server gets only the basic variables. Pass any other with --env NAME.';
const CONNECT_ADVICE =
  'The docs have no Connect section. To add one, pass the public command or URL, as in --connect "npx -y your-package".';

/** Nothing is written until everything has worked, so a failure leaves the last build whole. */
export async function build({
  config: { servers, problems },
  ...flags
}: BuildFlags): Promise<void> {
  if (problems.length || !servers.length)
    throw new Error(problems[0] ?? 'The config file has no server that is switched on.');
  const entries = flags.examples === undefined ? [] : readExamples(flags.examples);
  const connects = readConnects(flags.connect, servers);
  lastBuildIn(flags.out);

  // HTTP ignores the case of a header's name.
  const publicNames = flags.public.map((name) => name.replace(/^--/, '').toLowerCase());
  const given = servers
    .flatMap((server) => valuesGivenTo(server, servers.length === 1))
    .filter(({ name }) => !publicNames.includes(name.toLowerCase()));
  const cwds = servers.flatMap(({ target }) => target.cwd ?? []);
  const withoutFolders = folderReplacer([process.cwd(), ...cwds], given);
  const refuseLeak = leakCheck(given, [
    ...flags.connect,
    ...flags.public,
    JSON.stringify([...connects.values()]),
  ]);
  function publishable<T>(data: T, place: string): T {
    const copy = withoutFolders(data);
    refuseLeak(copy, place);
    return copy;
  }

  const { adapter, running, stop } = startServers(servers, { onOutput() {} }, INTERRUPTED);
  const recorder = new Recorder(adapter, publishable);
  let listed: Snapshot;
  try {
    await Promise.all(running.map(start));
    listed = await snapshot(adapter);
    for (const example of resolveExamples(entries, listed)) await recorder.record(example);
  } finally {
    await stop();
  }

  const published = {
    ...listed,
    servers: listed.servers.map((server) => {
      const data = { ...server, recordings: recorder.byServer.get(server.id) };
      return {
        ...publishable(data, `server ${quote(server.id)}`),
        connect: connects.get(server.id),
      };
    }),
  };
  // Without a title the catalog shows the id, which for a command or a URL is just "server".
  if (servers.length === 1) for (const only of published.servers) only.title ??= only.name;
  // Stripping terminal escapes can join two halves of a secret, so check the Markdown too.
  refuseLeak(toMarkdown(published), 'llms-full.txt');
  await writeFolder(flags.out, new Map([...recorder.files, ...(await siteFiles(published))]));

  for (const warning of recorder.warnings) console.warn(withoutEscapes(warning));
  const tools = listed.servers.reduce((sum, server) => sum + server.tools.length, 0);
  console.log(`Wrote ${flags.out}. Tools: ${tools}. Examples: ${entries.length}.\n`);
  console.log(connectMarkdown(published) || CONNECT_ADVICE);
}

const start = (server: RunningServer): Promise<unknown> =>
  server.start().catch((cause: McpUiError) => {
    const advice = server.entry.target.type === 'stdio' ? ` (${ENV_ADVICE})` : '';
    throw new Error(withCause(cause) + advice, { cause });
  });
