import type { Tool } from '@modelcontextprotocol/client';

/** Three tools with which a model finds and runs all others, without loading every schema. */
export const META_TOOLS: readonly Tool[] = [
  {
    name: 'search_tools',
    description: 'Find tools for a task. Returns names and one-line summaries, best first.',
    inputSchema: {
      type: 'object',
      properties: {
        query: { type: 'string', description: 'What you want to do, in a few words.' },
        limit: { type: 'integer', minimum: 1, description: 'How many tools to return.' },
      },
      required: ['query'],
    },
    annotations: { readOnlyHint: true },
  },
  {
    name: 'describe_tool',
    description: 'Get the description and parameter schema of one tool. It does not run the tool.',
    inputSchema: {
      type: 'object',
      properties: { name: { type: 'string', description: 'The name of the tool.' } },
      required: ['name'],
    },
    annotations: { readOnlyHint: true },
  },
  {
    name: 'call_tool',
    description: 'Run one tool. Read its schema with describe_tool first.',
    inputSchema: {
      type: 'object',
      properties: {
        name: { type: 'string', description: 'The name of the tool.' },
        arguments: {
          type: 'object',
          description: 'Arguments that follow the schema of the tool.',
          additionalProperties: true,
        },
      },
      required: ['name'],
    },
  },
];
