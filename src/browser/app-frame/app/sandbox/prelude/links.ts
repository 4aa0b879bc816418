import type { FromPrelude } from '../messages.js';

type Tell = (note: FromPrelude) => void;

/** Blobs by object URL, because with `strict-csp` a `blob:` URL cannot be fetched. */
const blobs = new Map<string, Blob>();

/**
 * Keeps links from navigating the app: the CSP would block that, and Chromium 156 would then end
 * the app. Fragment links stay in the document; other links and downloads go to the host page.
 */
export function routeLinks(tell: Tell): void {
  addEventListener('click', (event) => afterTheApp(event, tell), true);

  // An export button often clicks a link that is in no document, where no listener would hear it.
  for (const name of ['click', 'dispatchEvent'] as const) {
    const original = HTMLElement.prototype[name] as (event: Event) => boolean;
    HTMLAnchorElement.prototype[name] = function (this: HTMLAnchorElement, event?: Event): boolean {
      const listener = (click: Event): void => follow(click, this, tell);
      if (!this.isConnected) this.addEventListener('click', listener);
      const outcome = original.call(this, event!);
      this.removeEventListener('click', listener);
      return outcome;
    };
  }

  const { createObjectURL, revokeObjectURL } = URL;
  URL.createObjectURL = (source): string => {
    const url = createObjectURL(source);
    if (source instanceof Blob) blobs.set(url, source);
    return url;
  };
  URL.revokeObjectURL = (url): void => {
    blobs.delete(url);
    revokeObjectURL(url);
  };

  window.open = (url): null => {
    if (url) tell({ type: 'link', url: String(url) });
    return null;
  };
}

/** Follows a link at the last node the click reaches, so the app can `preventDefault()` first. */
function afterTheApp(event: Event, tell: Tell): void {
  const path = event.composedPath();
  const link = path.find(
    (node) => node instanceof Element && node.matches('a[*|href], area[href]'),
  );
  if (!link) return;
  const listening = new AbortController();
  const { signal } = listening;
  for (const node of path) {
    const atEnd = (seen: Event): void => {
      if (seen === event && (event.cancelBubble || node === window))
        follow(event, link as Element, tell);
    };
    node.addEventListener('click', atEnd, { signal });
  }
  setTimeout(() => listening.abort());
}

function follow(event: Event, link: Element, tell: Tell): void {
  const href = (link.getAttribute('href') ?? link.getAttribute('xlink:href'))?.trim();
  if (event.defaultPrevented || href === undefined || /^javascript:/i.test(href)) return;
  event.preventDefault();
  const [here] = location.href.split('#');
  if (href === '' || href.startsWith('#') || href.startsWith(`${here}#`)) {
    // A full URL, because a bare fragment would resolve against the app's own `<base>`.
    location.replace(`${here}#${href.slice(href.indexOf('#') + 1)}`);
  } else if (/^(blob|data):/i.test(href)) {
    void sendFile(href, link.getAttribute('download') ?? '', tell);
  } else {
    const hasBase = document.querySelector('base[href]') && URL.canParse(href, document.baseURI);
    tell({ type: 'link', url: hasBase ? new URL(href, document.baseURI).href : href });
  }
}

async function sendFile(url: string, name: string, tell: Tell): Promise<void> {
  const blob = blobs.get(url) ?? (await (await fetch(url)).blob());
  const reader = new FileReader();
  reader.onload = (): void => {
    const dataUrl = reader.result as string;
    const base64 = dataUrl.slice(dataUrl.lastIndexOf(',') + 1);
    tell({ type: 'file', name, mimeType: blob.type, base64 });
  };
  reader.readAsDataURL(blob);
}
