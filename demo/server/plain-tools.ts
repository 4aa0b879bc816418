// Tools without an app. None of them changes anything.
import { setTimeout as delay } from 'node:timers/promises';
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { service } from './sample-data.ts';
import { text } from './text.ts';

const LOGS = [
  { level: 'error', line: '09:41:07 payment gateway timed out after 3000 ms' },
  { level: 'warn', line: '09:41:09 retry 1 of 3 succeeded' },
  { level: 'info', line: '09:52:30 cache warmed with 18,204 keys' },
  { level: 'warn', line: '10:15:44 connection pool at 85% of its limit' },
  { level: 'info', line: '10:20:02 health check passed in every region' },
] as const;

const alertSchema = z.object({
  name: z.string().min(3).max(60).describe('What the alert is called.'),
  service: service.describe('The service to watch.'),
  condition: z
    .object({
      metric: z.enum(['latency', 'errors', 'cpu']),
      above: z.number().min(0).describe('The value that sets the alert off.'),
      forMinutes: z.int().min(1).max(60).default(5).describe('How long it must last.'),
    })
    .describe('When the alert fires.'),
  notify: z
    .array(
      z.discriminatedUnion('kind', [
        z.object({ kind: z.literal('email'), address: z.email() }).meta({ title: 'Email' }),
        z.object({ kind: z.literal('webhook'), url: z.url() }).meta({ title: 'Webhook' }),
      ]),
    )
    .optional()
    .describe('Where to send it.'),
  labels: z.record(z.string(), z.string()).optional().describe('Free-form tags.'),
  enabled: z.boolean().default(true),
});

export function registerPlainTools(server: McpServer): void {
  server.registerTool(
    'search_logs',
    {
      title: 'Search logs',
      description: 'Find recent log lines of a service. The lines are sample data.',
      inputSchema: z.object({
        service: service.describe('Whose logs to read.'),
        levels: z
          .array(z.enum(['info', 'warn', 'error']))
          .optional()
          .describe('Every level, if left out.'),
        contains: z.string().optional().describe('Text that a line must have.'),
      }),
      annotations: { readOnlyHint: true },
    },
    ({ service, levels, contains = '' }) => {
      const found = LOGS.filter(
        ({ level, line }) => (!levels?.length || levels.includes(level)) && line.includes(contains),
      );
      const lines = found.map(({ level, line }) => `${level.padEnd(5)} ${line}`);
      return text([`Sample log of ${service}: ${found.length} found.`, '', ...lines].join('\n'));
    },
  );

  server.registerTool(
    'create_alert',
    {
      title: 'Create an alert',
      description:
        'Define an alert on a metric of a service.\n\nThis sample **saves nothing**: it returns the rule as the server read it.',
      inputSchema: alertSchema,
    },
    (rule) => ({ ...text(`The sample alert "${rule.name}" is valid.`), structuredContent: rule }),
  );

  server.registerTool(
    'purge_cache',
    {
      title: 'Purge a cache',
      description:
        'Drop every cached entry of a service. It is marked destructive, so the page asks first. This sample drops nothing.',
      inputSchema: z.object({ service: service.default('media') }),
      annotations: { destructiveHint: true, idempotentHint: true },
    },
    ({ service }) => text(`The sample cache of ${service} is purged.`),
  );

  server.registerTool(
    'run_load_test',
    {
      title: 'Run a load test',
      description:
        'Pretend to put a service under load. It reports progress, and can be cancelled.',
      inputSchema: z.object({
        seconds: z.int().min(1).max(60).default(5).describe('How long it runs.'),
      }),
      annotations: { destructiveHint: false },
    },
    async ({ seconds }, { mcpReq }) => {
      const progressToken = mcpReq._meta?.progressToken;
      const total = seconds * 4;
      for (let progress = 1; progress <= total; progress++) {
        await delay(250, undefined, { signal: mcpReq.signal });
        if (progressToken === undefined) continue;
        await mcpReq.notify({
          method: 'notifications/progress',
          params: { progressToken, progress, total, message: `Stage ${progress} of ${total}` },
        });
      }
      return text(`The sample load test passed all ${total} stages.`);
    },
  );
}
