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

/** Edits the query as text, since `URLSearchParams` would re-encode the other parameters. */
function withParameter(search: string, name: string | undefined): string {
  const others = search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !pair.startsWith(`${PARAMETER}=`));
  return (name ? [...others, `${PARAMETER}=${encode(name)}`] : others).join('&');
}

/** Whether the browser restores the scroll position: after a reload, or Back from elsewhere. */
function restoresScroll({ performance, location }: Window): boolean {
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return !!load && load.type !== 'navigate' && new URL(load.name).pathname === location.pathname;
}

/** What the URL asks to open. The hash may instead be an anchor or a route of the web page. */
interface Link {
  hash: string;
  parameter: string;
  cause: 'visit' | 'reload' | 'navigation';
  /** This link did not open, and `takeLinked` has already said so, to scroll to the warning. */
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
  /** The link to open. It is kept until then, because its server may be loading, or down. */
  #link: Link | undefined;
  #written: { name: string | undefined; pathname: string } | undefined;

  readonly #onNavigation = (): void => {
    const view = this.#window!;
    this.#link = linkIn(view, 'navigation');
    // Have `write` put the open topic into the new URL, unless a router has changed the path.
    if (view.location.pathname === this.#written?.pathname) this.#written = undefined;
    this.#host.requestUpdate();
  };

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController(this);
  }

  /** Follows this window's URL. `undefined` stops following. */
  attach(view: Window | undefined): void {
    if (view === this.#window) return;
    for (const type of NAVIGATIONS) {
      this.#window?.removeEventListener(type, this.#onNavigation);
      view?.addEventListener(type, this.#onNavigation);
    }
    this.#window = view;
    this.#link = view && linkIn(view, restoresScroll(view) ? 'reload' : 'visit');
  }

  /** The topic that the URL names, once listed. An unknown name returns once, with no topic. */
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
    // A jump to an anchor of the web page keeps our query parameter. Do not scroll away from it.
    const isInHash = !!inHash || contents.claims(hash);
    return { topic, scrolls: cause === 'visit' || (cause === 'navigation' && isInHash) };
  }

  /** The name in the URL, if it is meant for the catalog but the loaded lists lack it. */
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
