import { McpAppFrame, McpServerList, McpToolCatalog } from 'mcp-web-components/vue';
import { createSSRApp, h, onMounted, reactive, ref, version } from 'vue';

export const app = (adapter) =>
  createSSRApp({
    setup() {
      const state = reactive({ adapter, renders: 0, selected: '' });
      const frame = ref();
      onMounted(() => {
        window.framework = version;
        window.reloadFrame = () => frame.value.reload();
      });
      return () =>
        h('main', [
          h('button', { id: 'render', onClick: () => state.renders++ }, `renders ${state.renders}`),
          h('output', state.selected),
          h(McpAppFrame, {
            ref: frame,
            // The proxy and the object behind it, turn about.
            adapter: state.renders % 2 ? adapter : state.adapter,
            tool: 'get-time',
            'auto-call': '',
            toolInput: reactive({ nested: { list: [1] } }),
            hostContext: reactive({ locale: 'de' }),
            handlers: { message() {} },
            onMcpReady: () => window.events.push('ready'),
            onMcpToolCall: () => window.events.push('call'),
          }),
          h(
            McpToolCatalog,
            {
              adapter,
              selected: state.selected,
              'onUpdate:selected': (name) => (state.selected = name),
            },
            { header: () => 'Our tools' },
          ),
          h(McpServerList, {
            adapter: state.adapter,
            strings: reactive({ noServers: 'Nothing here' }),
            onMcpServersChange: ({ change }) => window.events.push(change),
          }),
        ]);
    },
  });
