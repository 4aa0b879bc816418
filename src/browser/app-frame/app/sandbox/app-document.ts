// The two ways in which the relay puts an app's HTML into its frame. Both keep the relay's policy.

export interface AppDocument {
  load(html: string): void;
  /** Whether a navigation that the policy has blocked was the app's own reload. */
  isReload(blockedUrl: string): boolean;
}

/**
 * `document.write` needs the relay and the app to share an origin. It is not used in WebKit, which
 * (as of WebKitGTK 2.50) checks even a `#fragment` link against `frame-src`, unless the document's
 * URL is `about:srcdoc`. A written app could not follow its own links there.
 */
export const canWrite = (): boolean => origin !== 'null' && !navigator.vendor.startsWith('Apple');

/** The app has no URL, and the browser reloads it by itself. */
export const srcdocIn = (frame: HTMLIFrameElement): AppDocument => ({
  load(html) {
    frame.srcdoc = html;
    document.body.append(frame);
  },
  isReload: () => false,
});

/**
 * For an app that shares the relay's origin. A written document takes the relay's URL, which
 * routers need. A reload would fetch that URL, so the policy blocks it and the relay writes anew.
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
      // A frame's own first document has no proper history, so an empty one is loaded to write on.
      frame.srcdoc = '';
      document.body.append(frame);
    },
    isReload(blockedUrl) {
      noteUrl();
      // A browser may leave the end of the URL out of its report.
      return blockedUrl.startsWith(origin) && url.startsWith(blockedUrl);
    },
  };
}
