import { McpAppFrame, McpToolForm, type McpAppFrameElement } from 'mcp-web-components/react';
import { StrictMode, useRef, useState, type ReactElement } from 'react';
import { createRoot } from 'react-dom/client';

const euros = new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' });
const day = (time: string): string => new Date(time).toLocaleDateString();

function Refunds(): ReactElement {
  const [{ customer, order }, pick] = useState<{ customer?: string; order?: string }>({});
  const orders = useRef<McpAppFrameElement>(null);
  return (
    <>
      <McpToolForm
        mcpUrl="/shop"
        tool="customers"
        submitLabel="Search"
        fields={{ q: { title: 'Name or email', description: '' } }}
        columns={[{ key: 'name' }, { key: 'email' }]}
        selectable
        onMcpRowSelect={({ row }) => pick({ customer: String(row.id) })}
      />
      {customer && (
        <McpAppFrame
          ref={orders}
          mcpUrl="/shop"
          tool="orders"
          toolInput={{ customer_id: customer }}
          autoCall
          columns={[
            { key: 'number', title: 'Order' },
            { key: 'placed_at', title: 'Placed', format: day },
            {
              key: 'total_cents',
              title: 'Total',
              format: (cents: number) => euros.format(cents / 100),
            },
            { key: 'refunded' },
          ]}
          selectable
          onMcpRowSelect={({ row }) => pick({ customer, order: String(row.number) })}
        />
      )}
      {order && (
        <McpToolForm
          mcpUrl="/shop"
          tool="refund_v2"
          submitLabel={`Refund ${order}`}
          fixed={{ order }}
          fields={{ idempotency_key: { hidden: true } }}
          onMcpToolResult={() => orders.current?.call()}
        />
      )}
    </>
  );
}

createRoot(document.getElementById('app')!).render(
  <StrictMode>
    <Refunds />
  </StrictMode>,
);
