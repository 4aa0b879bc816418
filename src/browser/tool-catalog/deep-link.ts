import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Contents } from './contents.js';
import { nameOf, type Topic } from './entry.js';

const PARAMETER = 'mcp-tool';
/** Chromium 156 fires no `hashchange` when Back changes the query too. */
const NAVIGATIONS = ['hashchange', 'popstate'];

function readHash({ location }: Window): string {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

const encode = (name: string): string =>
  name.replace(/[^/:]+/gu, (part) => encodeURIComponent(part.replace(/\p{Cs}/gu, '')));

/** Edits the text, since `URLSearchParams` would respell the page's own parameters. */
function withParameter(search: string, name: string | undefined): string {
  const others = search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !pair.startsWith(`${PARAMETER}=`));
  return (name ? [...others, `${PARAMETER}=${encode(name)}`] : others).join('&');
}

/** After a reload, or Back from another site, the browser puts the reader where they were. */
function restoresScroll({ performance, location }: Window): boolean {
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return !!load && load.type !== 'navigate' && new URL(load.name).pathname === location.pathname;
}

/** What the address asks for. The hash may also be an anchor or a route of the page's own. */
interface Link {
  hash: string;
  parameter: string;
  cause: 'visit' | 'reload' | 'navigation';
  /** The page has scrolled to the note that this link does not open. */
  isRevealed?: boolean;
}

const linkIn = (view: Window, cause: Link['cause']): Link => ({
  hash: readHash(view),
  parameter: new URLSearchParams(view.location.search).get(PARAMETER) ?? '',
  cause,
});

/** Keeps the open topic in the URL's hash, or in its query while the page uses the hash itself. */
export class DeepLink implements ReactiveController {
  readonly #host: ReactiveControllerHost;
  #window: Window | undefined;
  /** Kept until it has opened, because its server may be loading, or down. */
  #link: Link | undefined;
  #written: { name: string | undefined; pathname: string } | undefined;

  readonly #onNavigation = (): void => {
    const view = this.#window!;
    this.#link = linkIn(view, 'navigation');
    // The new address must name what is open too, unless a router has left this page.
    if (view.location.pathname === this.#written?.pathname) this.#written = undefined;
    this.#host.requestUpdate();
  };

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController(this);
  }

  /** Uses the address of this window, or of none. */
  attach(view: Window | undefined): void {
    if (view === this.#window) return;
    for (const type of NAVIGATIONS) {
      this.#window?.removeEventListener(type, this.#onNavigation);
      view?.addEventListener(type, this.#onNavigation);
    }
    this.#window = view;
    this.#link = view && linkIn(view, restoresScroll(view) ? 'reload' : 'visit');
  }

  /** The entry that the URL names, once it is listed. For an unknown name, it returns once with no topic. */
  takeLinked(contents: Contents | undefined): { topic?: Topic; scrolls: boolean } | undefined {
    if (!this.#link || !contents) return undefined;
    const link = this.#link;
    const { hash, parameter, cause } = link;
    const inHash = contents.find(hash);
    const topic = inHash ?? (contents.claims(hash) ? undefined : contents.find(parameter));
    const isUndecided =
      (hash || parameter) && (contents.listing.isLoading || contents.catalog.error);
    if (topic || !(isUndecided || this.unopened(contents))) this.dropLink();
    if (!topic && (link.isRevealed || !this.unopened(contents))) return undefined;
    link.isRevealed = true;
    // One of the page's anchors keeps the query, and the reader wants to be at that anchor.
    const isInHash = !!inHash || contents.claims(hash);
    return { topic, scrolls: cause === 'visit' || (cause === 'navigation' && isInHash) };
  }

  /** The name in the address, if it is meant for the catalog and the lists have come without it. */
  unopened(contents: Contents): string | undefined {
    if (!this.#link || contents.listing.isLoading) return undefined;
    const { hash, parameter } = this.#link;
    return contents.claims(hash) ? hash : parameter || undefined;
  }

  dropLink(): void {
    this.#link = undefined;
  }

  write(topic: Topic | undefined, contents: Contents | undefined): void {
    const view = this.#window;
    const name = topic && nameOf(topic);
    if (!view || this.#link || name === this.#written?.name) return;
    const hash = readHash(view);
    const isOurs = !hash || hash === this.#written?.name || contents?.claims(hash);
    const url = new URL(view.location.href);
    if (isOurs) url.hash = encode(name ?? '');
    url.search = withParameter(url.search, isOurs ? undefined : name);
    view.history.replaceState(view.history.state, '', url);
    this.#written = { name, pathname: url.pathname };
  }

  hostDisconnected(): void {
    this.attach(undefined);
  }
}
