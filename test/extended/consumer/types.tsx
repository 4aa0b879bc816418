// Type-checked against the installed package. Each expected error proves that a type is not `any`.
import { ToolCatalog, withPolicy, type McpAdapter } from 'mcp-web-components';
import { preloadApp } from 'mcp-web-components/app-frame';
import { clientAdapter, connectAdapter } from 'mcp-web-components/client';
import { fetchAdapter } from 'mcp-web-components/fetch';
import { McpAppFrame, McpToolCatalog, type McpAppFrameElement } from 'mcp-web-components/react';
import { createHandler } from 'mcp-web-components/server';
import 'mcp-web-components/tool-catalog';
import * as Vue from 'mcp-web-components/vue';
import { Client } from '@modelcontextprotocol/client';
import { createRef } from 'react';
import { h, ref } from 'vue';

const adapter: McpAdapter = withPolicy(fetchAdapter('/api'), { apps: true });
const catalog = new ToolCatalog(connectAdapter('/mcp'), {
  builtins: [{ name: 'now', execute: () => 1 }],
});
createHandler({
  adapter: clientAdapter({ a: new Client({ name: 'a', version: '1' }) }),
  authorize: () => true,
});
// @ts-expect-error authorize is required
createHandler({ adapter });
void preloadApp(adapter, { server: 'a', tool: 't' });

const frame = document.createElement('mcp-app-frame');
frame.hostContext = { styles: { variables: { '--font-sans': 'serif' } } };
frame.addEventListener('mcp-error', (event) => event.error.code.toUpperCase());
// @ts-expect-error not a theme
frame.theme = 'blue';

const element = createRef<McpAppFrameElement>();
void element.current?.call({});
export const react = [
  <McpAppFrame
    ref={element}
    adapter={adapter}
    tool="t"
    autoCall
    onMcpResize={(event) => event.height.toFixed()}
  />,
  <McpToolCatalog catalog={catalog} onMcpSelect={(event) => event.tool.alias} />,
  <mcp-app-frame api-url="/api" tool="t" max-height="300" auto-call />,
  // @ts-expect-error not a number
  <McpAppFrame maxHeight="tall" />,
  // @ts-expect-error not a confirm mode
  <mcp-tool-catalog confirm="sometimes" />,
];

void ref<InstanceType<typeof Vue.McpAppFrame>>().value?.call({});
export const vue = [
  h(Vue.McpAppFrame, { adapter, tool: 't', onMcpResize: (event) => event.height.toFixed() }),
  h(Vue.McpToolCatalog, { selected: 'a', 'onUpdate:selected': (name) => name.trim() }),
  // @ts-expect-error not a number
  h(Vue.McpAppFrame, { maxHeight: 'tall' }),
];
