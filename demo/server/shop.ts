// The server behind the admin page. Like most, it is written for a model: its ids are long, its money
// is in cents, and its descriptions are instructions.
import { McpServer, type CallToolResult } from '@modelcontextprotocol/server';
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { text } from './text.ts';

const DAY_MS = 86_400_000;
const ORDERS_EACH = 4;
const NAMES = ['Alder Books', 'Birch Café', 'Cedar Tools', 'Elm Studio', 'Maple Books'];
const REASONS = { R1: 'Arrived damaged', R2: 'Never arrived', R3: 'Changed their mind' };

const idOf = (name: string): string => createHash('sha1').update(name).digest('hex');

const customers = NAMES.map((name, index) => ({
  id: `cus_${idOf(name)}`,
  name,
  email: `orders@${name.split(' ')[0]!.toLowerCase()}.example`,
  newsletter: index % 2 === 0,
}));

/** A refund lasts until the demo stops. */
const orders = Array.from({ length: customers.length * ORDERS_EACH }, (_, index) => ({
  id: `ord_${idOf(String(index))}`,
  customer_id: customers[index % customers.length]!.id,
  number: `A-${1001 + index}`,
  placed_at: new Date(Date.UTC(2026, 0, 5, 12) + index * 3 * DAY_MS).toISOString(),
  total_cents: 4_900 + ((index * 79_190) % 150_000),
  refunded: false,
}));

const data = (structuredContent: Record<string, unknown>): CallToolResult => ({
  ...text(JSON.stringify(structuredContent)),
  structuredContent,
});

export function createShopServer(): McpServer {
  const server = new McpServer(
    { name: 'shop', version: '1.0.0' },
    { capabilities: { tools: { listChanged: false } } },
  );
  server.registerTool(
    'customers',
    {
      title: 'Find customers',
      inputSchema: z.object({
        q: z.string().optional().describe('Substring match. ALWAYS call this before `orders`.'),
      }),
      annotations: { readOnlyHint: true },
    },
    ({ q = '' }) =>
      data({
        customers: customers.filter(({ name, email }) =>
          `${name} ${email}`.toLowerCase().includes(q.toLowerCase()),
        ),
      }),
  );
  server.registerTool(
    'orders',
    {
      title: 'Orders',
      inputSchema: z.object({ customer_id: z.string() }),
      annotations: { readOnlyHint: true },
    },
    ({ customer_id }) =>
      data({ orders: orders.filter((each) => each.customer_id === customer_id) }),
  );
  const reasons = Object.entries(REASONS).map(([code, title]) => z.literal(code).meta({ title }));
  server.registerTool(
    'refund_v2',
    {
      title: 'Refund an order',
      inputSchema: z.object({
        order: z.string().describe('The `number` from `orders`.'),
        reason_code: z.union(reasons).meta({ title: 'Reason' }),
        idempotency_key: z.string().optional().describe('Generate a UUID when you retry.'),
      }),
      annotations: { destructiveHint: true },
    },
    ({ order: number }) => {
      const order = orders.find((each) => each.number === number);
      if (!order || order.refunded) {
        const problem = order ? 'has been refunded already' : 'does not exist';
        return { ...text(`Order ${number} ${problem}.`), isError: true };
      }
      order.refunded = true;
      return text(`Order ${number} has been refunded.`);
    },
  );
  return server;
}
