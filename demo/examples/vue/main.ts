import { McpAppFrame, McpToolCatalog, McpToolForm } from 'mcp-web-components/vue';
// This build compiles templates in the browser. With single-file components, import from 'vue'.
import { createApp, ref } from 'vue/dist/vue.esm-bundler.js';

// #region app
createApp({
  components: { McpAppFrame, McpToolCatalog, McpToolForm },
  setup: () => ({ selected: ref<string>(), values: ref({ status: 'paid' }) }),
  template: `
    <McpAppFrame
      mcp-url="/mcp"
      tool="dashboard"
      :tool-input="{ service: 'search' }"
      auto-call
    />
    <McpToolForm
      mcp-url="/mcp"
      tool="list_orders"
      :fixed="{ tenant: 'acme' }"
      v-model:values="values"
    />
    <p>Selected: {{ selected ?? 'nothing' }}</p>
    <McpToolCatalog api-url="/api/mcp" v-model:selected="selected" try-it />
  `,
}).mount('#app');
// #endregion
