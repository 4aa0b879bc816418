import type { McpAdapter } from '../../../core/adapter.js';
import type { McpUiError } from '../../../core/errors.js';
import type { Translate } from '../../ui/strings.js';
import type { Scheme } from '../../ui/theme.js';
import type { Endpoint } from './connect-settings.js';

export interface Failures {
  /** Draws an error, as an invitation to sign in where that can mend it. */
  view(error: McpUiError, server: string, retry: () => void): unknown;
  report(error: McpUiError): void;
}

/** What every topic of the detail pane is drawn with. */
export interface DetailModel {
  adapter: McpAdapter;
  endpoint: Endpoint | undefined;
  manyServers: boolean;
  tryIt: boolean;
  /** The `samples` attribute. */
  samples: string | undefined;
  /** Whether the page's address names what is open. */
  hasLink: boolean;
  failures: Failures;
  loadImages: boolean;
  scheme: Scheme | undefined;
  t: Translate;
}
