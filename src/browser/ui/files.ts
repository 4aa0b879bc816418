// Saves what a server or an app has made, without ever showing it as a page.

const MAX_NAME_CHARS = 120;
/** Long enough for the browser to begin the download. */
const URL_LIFETIME_MS = 10_000;

/** Only types that a computer shows, and none that it would run. */
const EXTENSIONS = new Map(
  Object.entries({
    'text/plain': 'txt',
    'text/markdown': 'md',
    'text/csv': 'csv',
    'application/json': 'json',
    'application/pdf': 'pdf',
    'application/gzip': 'gz',
    'application/zip': 'zip',
    'image/png': 'png',
    'image/jpeg': 'jpg',
  }),
);

/** The last part of a URI, as a name that is safe on any file system and cannot hide its type. */
export function fileNameOf(uri: string, mimeType?: unknown): string {
  let name = (uri.split(/[?#]/)[0] ?? '').split('/').at(-1) ?? '';
  try {
    name = decodeURIComponent(name);
  } catch {
    // A stray percent sign is part of the name.
  }
  const clean = (name.split(/[/\\]/).at(-1) ?? '')
    .slice(-MAX_NAME_CHARS)
    .replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, '')
    .replace(/[<>:"|?*]/g, '_')
    .replace(/\s+/g, ' ')
    .replace(/^[. ]+|[. ]+$/g, '');
  const extension = clean.includes('.')
    ? undefined
    : EXTENSIONS.get(String(mimeType).split(';')[0]!.trim().toLowerCase());
  // `demo://report/2` is better saved as `report-2`.
  const stem =
    extension && /^\d+$/.test(clean)
      ? `${fileNameOf(uri.replace(/\/[^/]*$/, ''))}-${clean}`
      : clean || 'download';
  return extension ? `${stem}.${extension}` : stem;
}

export function saveFile(name: string, data: BlobPart, owner: Document): void {
  // A blob URL has the page's origin, so it must never be of a type that a browser would run.
  const url = URL.createObjectURL(new Blob([data], { type: 'application/octet-stream' }));
  Object.assign(owner.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), URL_LIFETIME_MS);
}
