// Usage: npm run bench:budget [-- WAY...]. bench/README.md gives the method.
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';
import type { McpAdapter } from 'mcp-web-components';
import { modelTools } from 'mcp-web-components/chat';
import { createConnections, type UserServers } from 'mcp-web-components/connections';
import { fetchAdapter } from 'mcp-web-components/fetch';
import { createHandler, memoryStore } from 'mcp-web-components/server';
import { misbehavingServer } from '../test/node/support/misbehaving-server.js';

const MAX_STALL_MS = 250;
const TURNS = 4;
const CALL_MS = 1_500;
/** Each way to misbehave, and with how many servers at once. The first three are large but proper. */
const WAYS: Record<string, number> = {
  large: 1,
  'large?modern': 1,
  'many-tools': 1,
  schemas: 1,
  'many-schemas': 1,
  'huge-pages': 1,
  'long-list': 1,
  'many-values': 1,
  'most-values': 1,
  'most-values?modern': 1,
  'new-names': 1,
  'long-handshake': 10,
  'long-list?several': 10,
  'huge-result': 1,
  unfinished: 10,
  pings: 1,
  batch: 1,
  notifications: 1,
  questions: 1,
  'retry-0': 1,
  echo: 1,
};

/** Each mock has a process of its own, so that its work is not counted, and holds up no other. */
async function serve(): Promise<void> {
  const server = createServer(misbehavingServer().listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.send!(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  process.on('disconnect', () => process.exit());
}

const connections = createConnections({
  store: memoryStore(),
  secret: 'the secret of the benchmark, long enough',
  allowUrl: ({ hostname }) => hostname === '127.0.0.1',
});
const handler = createHandler({
  connections,
  userOf: ({ headers }) => headers.get('user')!,
  authorize: () => true,
  onError() {},
});

const pageOf = (user: string): McpAdapter =>
  fetchAdapter('http://127.0.0.1/api', {
    headers: { user },
    fetch: (url, init) => handler(new Request(url, init)),
  });

/** What a chat with an open panel does. It resolves with the limits that were named. */
async function use(user: UserServers, urls: string[]): Promise<string[]> {
  const limits = new Set<string>();
  const note = (error?: Error): void => {
    const [, limit] = /limit of (.*?)\./.exec(error?.message ?? '') ?? [];
    if (limit) limits.add(limit);
  };
  const added = await Promise.all(
    urls.map((url) => user.add({ url, token: 'a-token-that-is-long' })),
  );
  const closePanel = user.adapter.subscribe!(({ kind }) => kind === 'tools' && void user.list());
  for (let turn = 0; turn < TURNS; turn++) {
    await user.catalog.refresh();
    for (const { error } of [...added, ...user.catalog.servers]) note(error);
    await pause(0);
    modelTools(user.catalog);
    await Promise.all(
      added.map(({ id: server }) =>
        user.adapter
          .callTool(
            { server, name: 't0' },
            { signal: AbortSignal.timeout(CALL_MS), accepts: ['elicitation'] },
          )
          .catch(note),
      ),
    );
  }
  closePanel();
  for (const { id } of added) await user.remove(id);
  return [...limits];
}

/** Time in which other programs had the processor is no stall of this one, so it is left out. */
function watchEventLoop(): () => number {
  let [longest, since, usage] = [0, performance.now(), process.cpuUsage()];
  const timer = setInterval(() => {
    const { user, system } = process.cpuUsage(usage);
    longest = Math.max(longest, Math.min(performance.now() - since, (user + system) / 1000));
    [since, usage] = [performance.now(), process.cpuUsage()];
  }, 1);
  return () => (clearInterval(timer), Math.round(longest));
}

async function measure(way: string, mock: string, bystander: McpAdapter): Promise<boolean> {
  const urls = Array.from(
    { length: WAYS[way]! },
    (_, i) => `${mock}/${way}${way.includes('?') ? '&' : '?'}${i}`,
  );
  globalThis.gc!();
  const longestStall = watchEventLoop();
  let limits: string[] | undefined;
  const misbehaving = use(connections.of(way), urls).then((named) => (limits = named));
  let [calls, failures, heap] = [0, 0, 0];
  while (!limits) {
    await bystander.callTool({ server: 'server', name: 't0' }).then(
      () => calls++,
      () => failures++,
    );
    heap = Math.max(heap, process.memoryUsage().heapUsed);
    await pause(10);
  }
  const named = await misbehaving;
  const stall = longestStall();
  console.log(
    `${way}: longest stall ${stall} ms, heap up to ${Math.round(heap / 1e6)} MB, another user's calls ${calls} of ${calls + failures}. ${named.join('; ')}`,
  );
  return stall <= MAX_STALL_MS && !failures;
}

const urlOf = async (mock: ChildProcess): Promise<string> =>
  (await once(mock, 'message'))[0] as string;

if (process.send) await serve();
else {
  console.log(
    `Node ${process.version}, heap limit ${Math.round(getHeapStatistics().heap_size_limit / 2 ** 20)} MB`,
  );
  const mocks = [0, 1].map(() => fork(import.meta.filename, { execArgv: ['--import', 'tsx'] }));
  try {
    const [bad, good] = await Promise.all(mocks.map(urlOf));
    await connections.of('bystander').add({ url: `${good}/healthy` });
    for (const way of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS))
      if (!(await measure(way, bad!, pageOf('bystander')))) process.exitCode = 1;
  } finally {
    await connections.close();
    for (const mock of mocks) mock.disconnect();
  }
}
