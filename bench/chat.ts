// Usage: npm run bench:chat. The kit's share of one turn, without a model or a network.
import { ToolCatalog, type McpAdapter } from 'mcp-web-components';
import { toModelMessages, toTools } from 'mcp-web-components/ai-sdk';
import { forModel, modelTools, type Card } from 'mcp-web-components/chat';
import { memoryStore } from 'mcp-web-components/server';
import { row, turnAbout, type Run } from './statistics.ts';
import { syntheticServers } from './synthetic-tools.ts';

const SIZES = [30, 300, 3_000];
const SMALLEST = SIZES[0]!;
const RESULT = { content: [{ type: 'text' as const, text: 'A row of a result. '.repeat(100) }] };
const CALL = { id: 'call', name: 'mcp_list_invoice_0', arguments: { branchId: 'b' } };

interface Turn {
  tools: number;
  calls: number;
  deferred?: boolean;
}

function catalogOf(count: number): ToolCatalog {
  const servers = syntheticServers(count, 3);
  const adapter: McpAdapter = {
    listServers: async () => servers.map(({ id }) => ({ id })),
    listTools: async ({ server }) => ({ tools: servers.find(({ id }) => id === server)!.tools }),
    callTool: async () => RESULT,
    readResource: async () => ({ contents: [] }),
  };
  return new ToolCatalog(adapter);
}

const timed =
  (work: () => Promise<void>): Run<'ms'> =>
  async () => {
    const start = performance.now();
    await work();
    return { ms: performance.now() - start };
  };

function plainTurn({ tools: count, calls, deferred }: Turn): Run<'ms'> {
  const [catalog, store] = [catalogOf(count), memoryStore()];
  const card: Card = { version: 1, id: 'c', tool: 't', hasApp: false, input: {}, result: RESULT };
  const cards = Array.from({ length: calls }, () => card);
  return timed(async () => {
    await catalog.refresh();
    const tools = modelTools(catalog, { user: 'u', store, deferred });
    forModel(cards);
    const last = await tools.run(CALL, { onCard() {} });
    if (forModel([...cards, last]).at(-1)!.isError) throw new Error(forModel(last).text);
  });
}

function sdkTurn({ tools: count, calls, deferred }: Turn): Run<'ms'> {
  const [catalog, store] = [catalogOf(count), memoryStore()];
  const part = {
    type: `tool-${CALL.name}`,
    state: 'output-available',
    toolMetadata: { 'mcp-web-components': { server: 'server-000', name: 'list_invoice_0' } },
    input: CALL.arguments,
    output: { result: RESULT },
  };
  const messages = Array.from({ length: calls }, (_, i) => [
    { id: `u${i}`, role: 'user', parts: [{ type: 'text', text: 'Go on.' }] },
    { id: `a${i}`, role: 'assistant', parts: [{ ...part, toolCallId: `c${i}` }] },
  ]).flat();
  return timed(async () => {
    await catalog.refresh();
    const tools = toTools(catalog, { user: 'u', store, deferred });
    const options = { toolCallId: 'call', messages: await toModelMessages(messages, { tools }) };
    const [tool, input] = tools.call_tool
      ? [tools.call_tool, { name: CALL.name, arguments: CALL.arguments }]
      : [tools[CALL.name]!, CALL.arguments];
    let last: unknown;
    const outputs = tool.execute!(input, { ...options, context: undefined });
    for await (last of outputs as AsyncIterable<unknown>);
    if (!JSON.stringify(last).includes('A row')) throw new Error(JSON.stringify(last));
  });
}

const SERIES: Record<string, (size: number) => Turn> = {
  tools: (tools) => ({ tools, calls: 10 }),
  'tools, none deferred': (tools) => ({ tools, calls: 10, deferred: false }),
  'earlier calls': (calls) => ({ tools: SMALLEST, calls }),
};

for (const [entry, turn] of Object.entries({ modelTools: plainTurn, toTools: sdkTurn }))
  for (const [label, turnOf] of Object.entries(SERIES)) {
    const sides = Object.fromEntries(SIZES.map((size) => [size, turn(turnOf(size))]));
    const measured = await turnAbout(sides);
    const figures = SIZES.map(String).map(
      (size) =>
        `${measured.of(size, 'ms').toFixed(1)} ms (${measured.ratio(size, `${SMALLEST}`, 'ms').toFixed(1)})`,
    );
    row(`${entry}, ${SIZES.join(', ')} ${label}`, figures.join(', '));
  }
