// `mcp-web-components build`: static docs whose examples and apps run with no server.
import type { Snapshot } from '../../adapters/snapshot/format.js';
import { snapshot } from '../../adapters/snapshot/take.js';
import type { BuildFlags } from '../flags.js';
import { startServers } from '../servers/start.js';
import { withCause } from '../terminal.js';
import { connectSettings } from './connect-text.js';
import { readExamples, resolveExamples } from './examples.js';
import { lastBuildIn, writeFolder } from './folder.js';
import { Recorder } from './record.js';
import { Redactor } from './redact.js';
import { siteFiles } from './site.js';

const INTERRUPTED = 130;

/** Nothing is written until everything has worked, so a failure leaves the last build whole. */
export async function build({
  config: { servers, problems },
  out,
  examples,
}: BuildFlags): Promise<void> {
  if (problems.length || !servers.length)
    throw new Error(problems[0] ?? 'The config file has no server that is switched on.');
  const entries = examples === undefined ? [] : readExamples(examples);
  lastBuildIn(out);

  const redactor = new Redactor(servers);
  const { adapter, stop } = startServers(servers, { onStderr() {} }, INTERRUPTED);
  const recorder = new Recorder(adapter, redactor);
  let listed: Snapshot;
  try {
    listed = await snapshot(adapter).catch((cause: unknown) => {
      throw new Error(withCause(cause), { cause });
    });
    for (const example of resolveExamples(entries, listed)) await recorder.record(example);
  } finally {
    await stop();
  }

  const recorded = listed.servers.map((server) => ({
    ...server,
    // The catalog would head the list with the id, which for a command or a URL is just "server".
    ...(servers.length === 1 && { title: server.title ?? server.name }),
    recordings: recorder.byServer.get(server.id),
  }));
  const site = await siteFiles(
    redactor.redact({ ...listed, servers: recorded }),
    redactor.redact(connectSettings(servers, listed)),
  );
  await writeFolder(out, new Map([...recorder.files, ...site]));
  for (const warning of recorder.warnings) console.warn(warning);
  if (redactor.replaced.size)
    console.warn(`Kept out of the docs: ${[...redactor.replaced].join(', ')}.`);
  const tools = listed.servers.reduce((sum, server) => sum + server.tools.length, 0);
  console.log(`Wrote ${out}. Tools: ${tools}. Examples: ${entries.length}.`);
}
