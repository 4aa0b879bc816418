import type { McpAdapter } from '../../../core/adapter.js';
import type { McpUiError } from '../../../core/errors.js';
import type { Translate } from '../../ui/strings.js';
import type { Scheme } from '../../ui/theme.js';
import type { Endpoint } from './connect-settings.js';

export interface Failures {
  /** Draws an error, with a sign-in button if signing in could fix it. */
  view(error: McpUiError, server: string, retry: () => void): unknown;
  report(error: McpUiError): void;
}

export interface DetailModel {
  adapter: McpAdapter;
  endpoint: Endpoint | undefined;
  manyServers: boolean;
  tryIt: boolean;
  /** The `samples` attribute. */
  samples: string | undefined;
  /** Whether `deep-link` is on, so that the URL names the open topic and can be copied. */
  hasLink: boolean;
  failures: Failures;
  loadImages: boolean;
  scheme: Scheme | undefined;
  t: Translate;
}
