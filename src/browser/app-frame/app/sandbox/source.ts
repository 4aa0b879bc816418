// One entry of a declared domain list, as a source expression of a Content Security Policy.

export interface CspSource {
  scheme: string;
  /** May start with `*.` */
  host: string;
  /** Empty for the URL scheme's default port, and `*` for any port. */
  port: string;
  /** A folder if it ends in a slash, and otherwise one file. */
  path: string;
}

const SOURCE = /^(?:(https?|wss?):\/\/)?(\*\.)?([^/?#@\\\s:]+)(?::(\*|\d+))?(\/[^?#\\\s]*)?$/i;

/** One http(s) or ws(s) host, perhaps with a wildcard subdomain, a port and a path. */
export function parseSource(entry: unknown): CspSource | undefined {
  if (typeof entry !== 'string' || entry.length > 300) return undefined;
  const [, given, star = '', name, port = '', path = ''] = SOURCE.exec(entry.trim()) ?? [];
  if (!name) return undefined;
  // A browser would take a missing scheme from the app's URL, and the app may have none.
  const scheme = given ?? (/^(localhost|127\.0\.0\.1)$/i.test(name) ? 'http' : 'https');
  const text = `${scheme}://${name}:${port.replace('*', '')}${path}`;
  if (!URL.canParse(text)) return undefined;
  const { protocol, hostname: host, port: number, pathname } = new URL(text);
  // URLs allow characters that would end a CSP source or directive.
  if (!/^[a-z0-9-]+(\.[a-z0-9-]+)*$/.test(host) || /[^\w/.~%@+=:!$&()-]/.test(pathname))
    return undefined;
  // A name with no dot would be a whole top-level domain (`*.com`), or a keyword such as `self`.
  if ((star || !given) && !host.includes('.') && host !== 'localhost') return undefined;
  return {
    scheme: protocol,
    host: star + host,
    port: port === '*' ? port : number,
    path: pathname,
  };
}

export const sourceText = ({ scheme, host, port, path }: CspSource): string =>
  `${scheme}//${host}${port && `:${port}`}${path === '/' ? '' : path}`;

/** For each part of a source, whether `outer`, as a wildcard or a folder, covers `inner`. */
const TAKES_IN: Record<keyof CspSource, (outer: string, inner: string) => boolean> = {
  scheme: () => false,
  host: (outer, inner) => outer.startsWith('*') && inner.endsWith(outer.slice(1)),
  port: (outer) => outer === '*',
  path: (outer, inner) => outer.endsWith('/') && inner.startsWith(outer),
};

/** What both sources allow, if anything. */
export function overlap(a: CspSource, b: CspSource): CspSource | undefined {
  const both = { ...a };
  for (const part of Object.keys(TAKES_IN) as (keyof CspSource)[]) {
    if (TAKES_IN[part](a[part], b[part])) both[part] = b[part];
    else if (a[part] !== b[part] && !TAKES_IN[part](b[part], a[part])) return undefined;
  }
  return both;
}

/** Ignores URL scheme and path: CSP lets http match https, and skips paths after a redirect. */
export function reaches(source: CspSource, origin: string): boolean {
  if (!URL.canParse(origin)) return false;
  const { hostname, port } = new URL(origin);
  const plain = (value: string): string => (value === '80' || value === '443' ? '' : value);
  return !!overlap(
    { ...source, port: plain(source.port) },
    { ...source, host: hostname, port: plain(port) },
  );
}

/** The source that allows this URL alone. CSP does not look at a query. */
export const sourceOf = (url: string): CspSource | undefined => parseSource(url.split(/[?#]/)[0]);

export function isAllowedBy(sources: string[], url: string): boolean {
  const wanted = sourceOf(url);
  return sources.map(parseSource).some((source) => source && wanted && overlap(source, wanted));
}
