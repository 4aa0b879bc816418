// A tool for an admin page: a few filters, and a list of made-up records.
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { text } from './text.ts';

const ORDER_COUNT = 200;
const DAY_MS = 86_400_000;
const CUSTOMERS = ['Alder Books', 'Birch Café', 'Cedar Tools', 'Elm Studio', 'Maple Toys'];
const STATUSES = ['shipped', 'paid', 'shipped', 'refunded', 'open', 'shipped'] as const;

const status = z.enum(['open', 'paid', 'shipped', 'refunded']);
const order = z.object({
  id: z.string().meta({ title: 'Order' }),
  customer: z.string(),
  placed_on: z.string(),
  status,
  total: z.number().meta({ title: 'Total (€)' }),
});

const ordersOf = (tenant: string): z.infer<typeof order>[] =>
  Array.from({ length: ORDER_COUNT }, (_, index) => ({
    id: `${tenant.toUpperCase()}-${1001 + index}`,
    customer: CUSTOMERS[(index * 3) % CUSTOMERS.length]!,
    placed_on: new Date(Date.UTC(2026, 0, 1) + index * DAY_MS).toISOString().slice(0, 10),
    status: STATUSES[index % STATUSES.length]!,
    total: (1_299 + ((index * 7_919) % 48_000)) / 100,
  }));

export function registerOrders(server: McpServer): void {
  server.registerTool(
    'list_orders',
    {
      title: 'List orders',
      description: "Find a tenant's orders in the checkout service. The orders are sample data.",
      inputSchema: z.object({
        tenant: z.string().meta({ description: 'Whose orders to list.', examples: ['acme'] }),
        status: status.optional().describe('Any status, if left out.'),
        min_total: z
          .number()
          .min(0)
          .optional()
          .meta({ description: 'In euros.', examples: [250] }),
        placed_since: z.iso.date().optional().describe('The first day to include.'),
      }),
      outputSchema: z.object({ orders: z.array(order) }),
      annotations: { readOnlyHint: true },
    },
    ({ tenant, status, min_total = 0, placed_since = '' }) => {
      const orders = ordersOf(tenant)
        .filter((each) => !status || each.status === status)
        .filter((each) => each.total >= min_total && each.placed_on >= placed_since);
      return { ...text(JSON.stringify({ orders })), structuredContent: { orders } };
    },
  );
}
