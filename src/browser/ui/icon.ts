// Icons and other images that a server points to. An `<img>` would fetch them with the user's
// cookies, so they are fetched here and shown as data.
import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { keyed } from 'lit/directives/keyed.js';
import { until } from 'lit/directives/until.js';
import { MAX_IMAGE_BYTES, READ_TIMEOUT_MS } from '../../core/limits.js';
import { asArray, asRecord } from '../../core/util/json.js';
import { safeUrl } from './links.js';
import type { Scheme } from './theme.js';

/** Draws the best of an MCP `icons` list for a colour scheme, or nothing if it cannot be loaded. */
export function iconView(icons: unknown, scheme: Scheme = 'light'): unknown {
  const url = pickIcon(icons, scheme);
  if (!url) return nothing;
  const draw = async (): Promise<unknown> => {
    // MCP forbids a cross-origin redirect, and `fetch` hides a redirect's target, so allow none.
    const src = url.startsWith('data:') ? url : await fetchImage(url, 'error');
    return src ? html`<img class="icon" src=${src} alt="" />` : nothing;
  };
  return guard([url], () => keyed(url, until(draw(), nothing)));
}

/** Picks an icon for this colour scheme, else one with no `theme`. Others may be invisible. */
function pickIcon(icons: unknown, scheme: Scheme): string | undefined {
  const usable = asArray(icons)
    .map(asRecord)
    .map(({ src, theme }) => ({ url: safeUrl(src, ['https:', 'data:']), theme }))
    .filter(({ url }) => url && /^(https:|data:image\/)/i.test(url));
  return (usable.find(({ theme }) => theme === scheme) ?? usable.find(({ theme }) => !theme))?.url;
}

/**
 * The image as a `data:` URL, or `undefined` if it cannot be had. A `blob:` URL would have the
 * page's origin, and an SVG that is opened from one runs its scripts there.
 */
export async function fetchImage(
  url: string,
  redirect: RequestRedirect,
): Promise<string | undefined> {
  try {
    const response = await fetch(url, {
      credentials: 'omit',
      referrerPolicy: 'no-referrer',
      redirect,
      signal: AbortSignal.timeout(READ_TIMEOUT_MS),
    });
    const type = response.headers.get('content-type')?.match(/^image\/[\w.+-]+/i)?.[0];
    const reader = response.body!.getReader();
    const chunks: BlobPart[] = [];
    for (let bytes = 0; response.ok && type && bytes <= MAX_IMAGE_BYTES;) {
      const { value } = await reader.read();
      if (!value) return await dataUrlOf(new Blob(chunks, { type }));
      chunks.push(value);
      bytes += value.length;
    }
    await reader.cancel();
  } catch {
    // The browser's console already says why, and the text reads well without the image.
  }
  return undefined;
}

const dataUrlOf = (blob: Blob): Promise<string | undefined> =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = (): void => resolve((reader.result as string | null) ?? undefined);
    reader.readAsDataURL(blob);
  });
