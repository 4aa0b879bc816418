// Browsers allow a popup only during a click, so this step of a sign-in cannot be lazy-loaded.
import { errorFor } from '../../core/errors.js';
import { randomId } from '../../core/util/ids.js';
import { absoluteUrl } from '../../core/util/url.js';
import { SIGN_IN_CHANNEL } from './callback-page.js';

/** The base URL of `oauth-callback.html`. Each script bundle sets it to its own URL. */
export const callbackHome = { url: '/' };

export interface OpenedPopup {
  view: Window;
  popup: Window;
  attempt: string;
}

/** The OAuth redirect URL, for a sign-in that runs in the browser without a backend. */
export function redirectUrlFor(givenRedirectUrl: string | undefined): string {
  const path = givenRedirectUrl || 'oauth-callback.html';
  const base = givenRedirectUrl ? document.baseURI : absoluteUrl(callbackHome.url);
  const redirectUrl = URL.canParse(path, base) ? new URL(path, base) : undefined;
  if (redirectUrl?.origin !== origin) {
    throw errorFor(
      'bad-property',
      `Serve the kit's oauth-callback.html on ${origin}, and set oauth-redirect-url to it.`,
    );
  }
  // PKCE needs `crypto.subtle`, which exists only in a secure context.
  if (!isSecureContext) throw errorFor('bad-property', 'To sign in, serve this page over https.');
  return redirectUrl.href;
}

export function openPopup(view: Window): OpenedPopup {
  // A popup gets a copy of this tab's session storage, so the callback page can name this attempt.
  const attempt = randomId();
  try {
    view.sessionStorage.setItem(SIGN_IN_CHANNEL, attempt);
  } catch {
    // Storage is blocked. OAuth's `state` parameter still identifies the attempt.
  }
  const popup = view.open('', '_blank', 'popup,width=520,height=680');
  if (!popup)
    throw errorFor(
      'popup-blocked',
      'The browser blocked the sign-in window. Allow popups for this site, then try again.',
    );
  // The login page must not be able to navigate this one.
  popup.opener = null;
  return { view, popup, attempt };
}

/** Closes the blank popup if the OAuth code fails to load. */
export const closingOnFailure = <Code>(
  opened: OpenedPopup | undefined,
  loading: Promise<Code>,
): Promise<Code> =>
  loading.catch((error: unknown) => {
    opened?.popup.close();
    throw error;
  });
