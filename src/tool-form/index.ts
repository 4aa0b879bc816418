import { define } from '../ui/define.js';
import { McpToolForm } from './element.js';

export { McpToolForm };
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
