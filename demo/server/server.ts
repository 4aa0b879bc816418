import { McpServer } from '@modelcontextprotocol/server';
import { createTasks, registerBackup } from './backup.ts';
import { registerDashboard } from './dashboard.ts';
import { registerMaintenance } from './maintenance.ts';
import { registerOrders } from './orders.ts';
import { registerPlainTools } from './plain-tools.ts';
import { registerRunbooks } from './runbooks.ts';

const ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#2f56d3"/><path d="M4 13h4l2.5-6 3 10 2.5-4h4" fill="none" stroke="#fff" stroke-width="2" stroke-linejoin="round"/></svg>';

const INSTRUCTIONS = `Start with \`dashboard\` to see how a service is doing.

- Read the service's runbook before you change anything.
- \`purge_cache\` cannot be undone, so ask the user first.`;

/** The demo's own MCP server. It has no sessions, so stdio and HTTP give the same answers. */
export function createDemoServer(): McpServer {
  const tasks = createTasks();
  const server = new McpServer(
    {
      name: 'demo',
      title: 'Service console',
      version: '1.0.0',
      description:
        'Watch and operate a small fleet of made-up services. All of its data is sample data.',
      icons: [{ src: `data:image/svg+xml,${encodeURIComponent(ICON)}` }],
    },
    {
      instructions: INSTRUCTIONS,
      // The lists never change, so the browser does not need a connection for change notifications.
      capabilities: {
        tools: { listChanged: false },
        resources: { listChanged: false },
        prompts: { listChanged: false },
      },
      extensions: [tasks],
    },
  );
  registerDashboard(server);
  registerPlainTools(server);
  registerOrders(server);
  registerRunbooks(server);
  registerMaintenance(server);
  registerBackup(server, tasks);
  return server;
}
