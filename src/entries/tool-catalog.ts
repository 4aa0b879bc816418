import { McpToolCatalog } from '../browser/tool-catalog/element.js';
import { define } from '../browser/ui/define.js';

export { McpToolCatalog };
export { McpErrorEvent } from '../browser/ui/events.js';
export type { Strings } from '../browser/ui/strings.js';
export { ENGLISH as englishStrings } from '../browser/ui/words.js';
export { McpOpenEvent, McpSelectEvent } from '../browser/tool-catalog/events.js';

define('mcp-tool-catalog', McpToolCatalog);
