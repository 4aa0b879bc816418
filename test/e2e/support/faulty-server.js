// A stdio server that logs each run to the file named by its argument, and can be made to wait.
import { appendFileSync, readFileSync } from 'node:fs';
import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

const APP = `<p>waiting</p><script>
  const post = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  onmessage = ({ data }) => {
    if (data.id === 1) post({ method: 'ui/notifications/initialized' });
    if (data.method?.endsWith('tool-result')) document.body.textContent = data.params.content[0].text;
    if (data.method?.endsWith('tool-cancelled')) document.body.textContent = 'cancelled';
    if (data.method?.endsWith('teardown')) post({ id: data.id, result: {} });
  };
  post({ id: 1, method: 'ui/initialize', params: { protocolVersion: '2026-01-26', appInfo: { name: 'a', version: '1' }, appCapabilities: {} } });
</script>`;

const [log, ...extraTools] = process.argv.slice(2);
const server = new Server(
  { name: 'faulty', version: '1' },
  { capabilities: { tools: { listChanged: true }, resources: {} } },
);
server.setRequestHandler('tools/list', () => ({
  tools: ['work', ...extraTools].map((name) => ({
    name,
    inputSchema: { type: 'object' },
    _meta: { ui: { resourceUri: 'ui://work' } },
  })),
}));
server.setRequestHandler('resources/read', ({ params: { uri } }) => ({
  contents: [{ uri, mimeType: 'text/html;profile=mcp-app', text: APP, _meta: { ui: {} } }],
}));
server.setRequestHandler('tools/call', async ({ params: { arguments: args } }) => {
  const isFirstRun = !readFileSync(log, 'utf8').includes(args.id);
  appendFileSync(log, `${args.id}\n`);
  if (args.hangOnce && isFirstRun) await new Promise(() => {});
  return { content: [{ type: 'text', text: `done ${args.id}` }] };
});
await server.connect(new StdioServerTransport());
