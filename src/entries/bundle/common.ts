// What every script does and exports.
import { callbackHome } from '../../mcp/oauth/open-popup.js';

export { resetCaches } from '../../core/user-scope.js';

// `oauth-callback.html` is served beside the script. Only the classic script is a `currentScript`.
callbackHome.url =
  (globalThis.document?.currentScript as HTMLScriptElement | null)?.src || import.meta.url || '/';
