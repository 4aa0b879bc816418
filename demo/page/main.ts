import type { McpToolCatalog } from 'mcp-web-components/tool-catalog';
import { startChat } from './chat.ts';
import { find } from './dom.ts';
import { startModelView } from './model-view.ts';
import { startProtocolLog } from './protocol-log.ts';
import { startSwitches } from './switches.ts';

startSwitches();
startProtocolLog();
startChat();

const tools = find<McpToolCatalog>('#tools');
await tools.updateComplete;
if (tools.catalog) startModelView(tools.catalog);
