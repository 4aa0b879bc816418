// The one step of a sign-in that must happen during the click, and so cannot be loaded on demand.
import { errorFor } from '../../core/errors.js';
import { randomId } from '../../core/util/ids.js';
import { absoluteUrl } from '../../core/util/url.js';
import { SIGN_IN_CHANNEL } from './callback-page.js';

/** The URL beside which `oauth-callback.html` is served. Each script bundle sets it to its own. */
export const callbackHome = { url: '/' };

export interface OpenedPopup {
  /** The window that opened it. */
  view: Window;
  popup: Window;
  attempt: string;
}

/** Where the popup returns to, for a sign-in that the page does by itself. */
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
  // PKCE needs `crypto.subtle`, which other pages do not have.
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

/** Waits for the sign-in's code to load. If it does not, a blank popup must not stay open. */
export const closingOnFailure = <Code>(
  opened: OpenedPopup | undefined,
  loading: Promise<Code>,
): Promise<Code> =>
  loading.catch((error: unknown) => {
    opened?.popup.close();
    throw error;
  });
