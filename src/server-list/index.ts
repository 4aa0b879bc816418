import { define } from '../ui/define.js';
import { McpServerList } from './element.js';

export { McpServerList };
export { McpErrorEvent } from '../ui/events.js';
export { McpServersChangeEvent } from './events.js';
export { SERVER_LIST_WORDS as serverListStrings, type ServerListStrings } from './words.js';

define('mcp-server-list', McpServerList);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-server-list': McpServerList;
  }
}
