// `mcp-web-components build`: static docs whose examples and apps run with no server.
import { stripVTControlCharacters } from 'node:util';
import type { Snapshot } from '../../adapters/snapshot/format.js';
import { snapshot } from '../../adapters/snapshot/take.js';
import type { McpAdapter } from '../../core/adapter.js';
import { oneLine } from '../../core/text.js';
import type { BuildFlags } from '../flags.js';
import { stopServers } from '../servers/process-group.js';
import { startServers } from '../servers/start.js';
import { withCause } from '../terminal.js';
import { connectSettings } from './connect-text.js';
import { readExamples, resolveExamples } from './examples.js';
import { lastBuildIn, writeFolder } from './folder.js';
import { Recorder } from './record.js';
import { redactorFor } from './redact.js';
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

  const warnings = new Set<string>();
  const redact = redactorFor(servers, () =>
    warnings.add(
      'A secret or a local path was replaced. Look for HIDDEN, /project and /home/user.',
    ),
  );
  const stderr: string[] = [];
  const onStderr = (_: string, line: string): void =>
    void (stderr.length < 200 && stderr.push(line));
  const { adapter, clients } = startServers(servers, { onStderr }, INTERRUPTED);
  const recorder = new Recorder(adapter, redact);
  let listed: Snapshot;
  try {
    listed = await listAll(adapter, stderr);
    for (const example of resolveExamples(entries, listed)) await recorder.record(example);
  } finally {
    await Promise.all([clients.close(), stopServers()]);
  }

  const recorded = listed.servers.map((server) => ({
    ...server,
    recordings: recorder.byServer.get(server.id),
  }));
  const published = redact({ ...listed, servers: recorded });
  const site = await siteFiles(published, redact(connectSettings(servers, listed)));
  await writeFolder(out, new Map([...recorder.files, ...site]));
  for (const warning of [...recorder.warnings, ...warnings]) console.warn(warning);
  const tools = listed.servers.reduce((sum, server) => sum + server.tools.length, 0);
  console.log(`Wrote ${out}. Tools: ${tools}. Examples: ${entries.length}.`);
}

/** A server that crashes as it starts says why only on its stderr. */
async function listAll(adapter: McpAdapter, stderr: string[]): Promise<Snapshot> {
  try {
    return await snapshot(adapter);
  } catch (cause) {
    const line = stderr.find((each) => /^\S*(error|exception)/i.test(each)) ?? stderr.at(-1);
    const said = line ? ` The server said: ${oneLine(stripVTControlCharacters(line), 200)}` : '';
    throw new Error(withCause(cause) + said, { cause });
  }
}
