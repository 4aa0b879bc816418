// The fonts that the page gives its apps, in `hostContext.styles.css.fonts`.
import { absoluteUrl } from '../../../../core/util/url.js';
import { sourceOf, sourceText } from './source.js';

export interface HostFonts {
  /** With full URLs, because an app cannot resolve one that is relative to the page. */
  css: string;
  /** The stylesheets and font files that the app's CSP has to allow. */
  styles: string[];
  files: string[];
}

/** Matches a `url()` or an `@import`. It also matches CSS comments, so as to skip URLs in them. */
const REFERENCE =
  /\/\*[^]*?\*\/|(@import\s*)?url\(\s*("[^"]*"|'[^']*'|[^\s)]*)\s*\)|(@import\s*)("[^"]*"|'[^']*')/gi;
/** Google Fonts, the example in the specification, keeps its files on a second host. */
const GOOGLE = { sheets: 'fonts.googleapis.com', files: 'https://fonts.gstatic.com' };

export function readHostFonts(given: unknown): HostFonts {
  const [styles, files]: [string[], string[]] = [[], []];
  const rewrite = (whole: string, ...groups: (string | undefined)[]): string => {
    const rule = groups[0] ?? groups[2] ?? '';
    const href = (groups[1] ?? groups[3])?.replace(/^["']|["']$/g, '');
    if (href?.startsWith('data:')) files.push('data:');
    const url = href && URL.canParse(href, 'https://a') ? absoluteUrl(href).href : '';
    const source = sourceOf(url);
    // A CSP source that ends in a slash would allow the whole folder.
    if (!source || source.path.endsWith('/')) return whole;
    (rule ? styles : files).push(sourceText(source));
    // The kit does not read an imported stylesheet, so it assumes the fonts are in its folder.
    const folder = sourceText({ ...source, path: source.path.replace(/[^/]*$/, '') });
    if (rule) files.push(source.host === GOOGLE.sheets ? GOOGLE.files : folder);
    return URL.canParse(href!) ? whole : `${rule}url("${url}")`;
  };
  return { css: typeof given === 'string' ? given.replace(REFERENCE, rewrite) : '', styles, files };
}
