import { McpServerList } from '../browser/server-list/element.js';
import { define } from '../browser/ui/define.js';

export { McpServerList };
export { McpErrorEvent } from '../browser/ui/events.js';
export { McpServersChangeEvent } from '../browser/server-list/events.js';
export {
  SERVER_LIST_WORDS as serverListStrings,
  type ServerListStrings,
} from '../browser/server-list/words.js';

define('mcp-server-list', McpServerList);
