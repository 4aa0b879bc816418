// The chat example's sample server: the demo's own, with two more tools. Neither changes anything.
import { acceptedContent, inputRequired, type McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { createDemoServer } from './server.ts';
import { text } from './text.ts';

const inputSchema = z.object({ service: z.string() });

export function createChatServer(): McpServer {
  const server = createDemoServer();
  server.registerTool(
    'check_backup',
    {
      title: 'Check a backup',
      description: 'Check the latest backup of a service. This sample always fails.',
      inputSchema,
      annotations: { readOnlyHint: true },
    },
    ({ service }) => ({ ...text(`The sample backup of ${service} is damaged.`), isError: true }),
  );

  server.registerTool(
    'book_maintenance',
    {
      title: 'Book maintenance',
      description: 'Book a maintenance window. It asks the user for the day.',
      inputSchema,
      annotations: { destructiveHint: false },
    },
    ({ service }, { mcpReq }) => {
      if (mcpReq.inputResponses) {
        const day = acceptedContent(mcpReq.inputResponses, 'when')?.day;
        return text(day ? `Sample booking: ${service} on ${String(day)}.` : 'Nothing was booked.');
      }
      const when = inputRequired.elicit({
        message: `When may ${service} go offline?`,
        requestedSchema: {
          type: 'object',
          properties: { day: { type: 'string', title: 'Day', default: 'Sunday' } },
          required: ['day'],
        },
      });
      return inputRequired({ inputRequests: { when } });
    },
  );
  return server;
}
