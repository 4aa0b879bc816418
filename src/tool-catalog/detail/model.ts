import type { McpAdapter } from '../../core/adapter.js';
import type { Translate } from '../../ui/strings.js';
import type { Scheme } from '../../ui/theme.js';
import type { Endpoint } from './connect-settings.js';

/** What every page of the detail pane is drawn with. */
export interface DetailModel {
  adapter: McpAdapter;
  endpoint: Endpoint | undefined;
  tryIt: boolean;
  loadImages: boolean;
  scheme: Scheme | undefined;
  t: Translate;
}
