// The two ways for the relay to put an app's HTML into its iframe. Both inherit the relay's CSP.

export interface AppDocument {
  load(html: string): void;
  /** Whether a navigation that the CSP has blocked was the app reloading itself. */
  isReload(blockedUrl: string): boolean;
}

/**
 * `document.write` needs the relay and the app to share an origin. It is not used in WebKit, which
 * (as of WebKitGTK 2.50) checks even a `#fragment` link against `frame-src`, unless the document's
 * URL is `about:srcdoc`. A written app could not follow its own links there.
 */
export const canWrite = (): boolean => origin !== 'null' && !navigator.vendor.startsWith('Apple');

/** With `srcdoc` the app has no URL, and the browser handles a reload without the relay's help. */
export const srcdocIn = (frame: HTMLIFrameElement): AppDocument => ({
  load(html) {
    frame.srcdoc = html;
    document.body.append(frame);
  },
  isReload: () => false,
});

/**
 * For an app that shares the relay's origin. `document.write` gives it the relay's URL, which
 * routers need. A reload would fetch that URL, so the CSP blocks it and the relay writes again.
 */
export function writtenIn(frame: HTMLIFrameElement): AppDocument {
  let url = location.href;
  const noteUrl = (): void => {
    try {
      url = frame.contentWindow!.location.href;
    } catch {
      // Chromium 156 has already replaced the blocked document with a cross-origin error page.
    }
  };
  return {
    load(html) {
      const lastUrl = url;
      frame.onload = (): void => {
        frame.onload = null;
        const app = frame.contentWindow!;
        app.document.open();
        app.history.replaceState(null, '', (url = lastUrl));
        app.addEventListener('pagehide', noteUrl);
        app.document.write(html);
        app.document.close();
      };
      // An iframe's initial `about:blank` has no proper history, so write over an empty `srcdoc`.
      frame.srcdoc = '';
      document.body.append(frame);
    },
    isReload(blockedUrl) {
      noteUrl();
      // A browser may cut the URL short in its CSP violation report.
      return blockedUrl.startsWith(origin) && url.startsWith(blockedUrl);
    },
  };
}
