import { McpAppFrame, McpToolForm } from 'mcp-web-components/vue';
// This build compiles templates in the browser. With single-file components, import from 'vue'.
import { createApp, ref } from 'vue/dist/vue.esm-bundler.js';

const euros = new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' });
const day = (time: string): string => new Date(time).toLocaleDateString();
const orderColumns = [
  { key: 'number', title: 'Order' },
  { key: 'placed_at', title: 'Placed', format: day },
  { key: 'total_cents', title: 'Total', format: (cents: number) => euros.format(cents / 100) },
  { key: 'refunded' },
];

createApp({
  components: { McpAppFrame, McpToolForm },
  setup: () => ({ orderColumns, picked: ref({}) }),
  template: `
    <McpToolForm
      mcp-url="/shop"
      tool="customers"
      submit-label="Search"
      :fields="{ q: { title: 'Name or email', description: '' } }"
      :columns="[{ key: 'name' }, { key: 'email' }]"
      selectable
      @mcp-row-select="picked = { customer: $event.row.id }"
    />
    <McpAppFrame
      v-if="picked.customer"
      ref="orders"
      mcp-url="/shop"
      tool="orders"
      :tool-input="{ customer_id: picked.customer }"
      auto-call
      :columns="orderColumns"
      selectable
      @mcp-row-select="picked.order = $event.row.number"
    />
    <McpToolForm
      v-if="picked.order"
      mcp-url="/shop"
      tool="refund_v2"
      :submit-label="'Refund ' + picked.order"
      :fixed="{ order: picked.order }"
      :fields="{ idempotency_key: { hidden: true } }"
      @mcp-tool-result="$refs.orders.call()"
    />
  `,
}).mount('#app');
