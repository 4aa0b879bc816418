// Downloads a file from a server or an app, without ever opening it as a web page.

const MAX_NAME_CHARS = 120;
/** Long enough for the browser to begin the download. */
const URL_LIFETIME_MS = 10_000;

/** Extensions to add to a name that has none. No executable type is listed. */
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

/** A URI's last segment as a safe file name, with no invisible character to mask its extension. */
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
  // A blob URL has the page's origin, so as HTML or SVG it could run scripts there.
  const url = URL.createObjectURL(new Blob([data], { type: 'application/octet-stream' }));
  Object.assign(owner.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), URL_LIFETIME_MS);
}
