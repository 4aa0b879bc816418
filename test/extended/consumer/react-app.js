import { McpAppFrame, McpServerList, McpToolCatalog } from 'mcp-web-components/react';
import { StrictMode, createElement as h, useEffect, useRef, useState, version } from 'react';

function Page({ adapter }) {
  const [renders, setRenders] = useState(0);
  const [selected, setSelected] = useState('');
  const frame = useRef();
  useEffect(() => {
    window.framework = version;
    window.reloadFrame = () => frame.current.reload();
  }, []);
  return h(
    'main',
    null,
    h('button', { id: 'render', onClick: () => setRenders(renders + 1) }, `renders ${renders}`),
    h('output', null, selected),
    h(McpAppFrame, {
      ref: frame,
      adapter,
      tool: 'get-time',
      autoCall: true,
      toolInput: { nested: { list: [1] } },
      toolResult: undefined,
      hostContext: { locale: 'de' },
      handlers: { message() {} },
      onMcpReady: () => window.events.push('ready'),
      onMcpToolCall: () => window.events.push('call'),
    }),
    h(McpToolCatalog, {
      adapter,
      query: '',
      selected,
      onMcpSelect: (event) => setSelected(event.selected),
    }),
    h(McpServerList, {
      adapter,
      strings: { noServers: 'Nothing here' },
      onMcpServersChange: ({ change }) => window.events.push(change),
    }),
  );
}

export const app = (adapter) => h(StrictMode, null, h(Page, { adapter }));
