import { define } from '../ui/define.js';
import { McpToolForm } from './element.js';

export { McpToolForm };
export { McpRowSelectEvent } from '../app-frame/events.js';
export type { Fields } from '../ui/form/overlay.js';
export type { Column } from '../ui/result/rendition.js';
export { McpErrorEvent } from '../ui/events.js';
export type { Strings } from '../ui/strings.js';
export { ENGLISH as englishStrings } from '../ui/words.js';
export { McpInputEvent } from './events.js';

define('mcp-tool-form', McpToolForm);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-tool-form': McpToolForm;
  }
}
