import { McpToolForm } from '../browser/tool-form/element.js';
import { define } from '../browser/ui/define.js';

export { McpToolForm };
export { McpRowSelectEvent } from '../browser/app-frame/events.js';
export type { Fields } from '../browser/ui/form/overlay.js';
export type { Column } from '../browser/ui/result/rendition.js';
export { McpErrorEvent } from '../browser/ui/events.js';
export type { Strings } from '../browser/ui/strings.js';
export { ENGLISH as englishStrings } from '../browser/ui/words.js';
export { McpInputEvent } from '../browser/tool-form/events.js';

define('mcp-tool-form', McpToolForm);
