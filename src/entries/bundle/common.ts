// Shared by every script in `dist/bundle/`.
import { callbackHome } from '../../mcp/oauth/open-popup.js';

export { resetCaches } from '../../core/user-scope.js';

// `oauth-callback.html` is served beside this script. A module script has no `currentScript`.
callbackHome.url =
  (globalThis.document?.currentScript as HTMLScriptElement | null)?.src || import.meta.url || '/';
