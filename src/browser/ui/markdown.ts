// Markdown from a server, drawn through templates. No HTML string is ever inserted.
import { html, nothing, type TemplateResult } from 'lit';
import { until } from 'lit/directives/until.js';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { decodeEntities, isEmphasis } from '../../core/markdown-marks.js';
import { fetchImage } from './icon.js';
import { safeUrl } from './links.js';
import { markdownStyles } from './markdown-styles.js';
import { adoptStyles } from './styled-element.js';

const MAX_CHARS = 100_000;
/** The lexer slows down with many `*`, `[` or the like in a block, and pads every table row. */
const MAX_MARKER_WORK = 200_000;
const MAX_CELLS_PER_CHAR = 1;
const MAX_IMAGES = 20;
/** The lexer's time grows with the square of a list's length. */
const MAX_LINES = 2_000;

export interface MarkdownOptions {
  loadImages?: boolean;
}

/** How many more images may be loaded for one text. */
interface Budget {
  images: number;
}

/** With `loadImages`, this fetches the images each time, so keep the result between renders. */
export const markdown = (source: string, options?: MarkdownOptions): TemplateResult =>
  richMarkdown(source, options) ??
  html`${adoptStyles(markdownStyles)}
    <div class="markdown verbatim" dir="auto">${source}</div>`;

/** Gives nothing for a text that would take too long to parse. */
export function richMarkdown(
  source: string,
  { loadImages }: MarkdownOptions = {},
): TemplateResult | undefined {
  const tokens = lex(source);
  const budget = { images: loadImages ? MAX_IMAGES : 0 };
  return (
    tokens &&
    html`${adoptStyles(markdownStyles)}
      <div class="markdown" dir="auto">${draw(tokens, budget)}</div>`
  );
}

function lex(source: string): Token[] | undefined {
  if (source.length > MAX_CHARS || source.split('\n').length > MAX_LINES) return undefined;
  let [work, cells] = [0, 0];
  for (const block of source.split(/\n\s*\n/)) {
    work += block.length * Math.sqrt(block.match(/[*_[`<>~!]/g)?.length ?? 0);
    const lines = block.split('\n');
    cells +=
      lines.length * lines.reduce((most, line) => Math.max(most, line.split('|').length - 1), 0);
  }
  if (work > MAX_MARKER_WORK || cells > source.length * MAX_CELLS_PER_CHAR) return undefined;
  try {
    const lexer = new Lexer({ gfm: true });
    if (source.trim().includes('\n')) return lexer.lex(dedent(source));
    // Parse a single line as inline text: "- for stdin", "> 0" and "# of rows" are not blocks.
    return [{ type: 'paragraph', raw: source, text: source, tokens: lexer.inlineTokens(source) }];
  } catch {
    // Nesting deep enough to exhaust the stack.
    return undefined;
  }
}

/** A Python docstring is indented after its first line, which Markdown would read as code. */
function dedent(source: string): string {
  const [first = '', ...rest] = source.split(/\r?\n/);
  const indents = rest.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const common = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return [first.trimStart(), ...rest.map((line) => line.slice(common))].join('\n');
}

const draw = (tokens: Token[], budget: Budget): unknown[] =>
  tokens.map((token, i) =>
    drawToken(token as MarkedToken, tokens[i - 1]?.raw.at(-1) ?? '', budget),
  );

function link(href: string, label: unknown, otherwise: unknown): unknown {
  const url = safeUrl(href, ['http:', 'https:', 'mailto:']);
  return url
    ? html`<a href=${url} target="_blank" rel="noopener noreferrer">${label}</a>`
    : otherwise;
}

function emphasis(
  { type, raw, text }: Tokens.Strong | Tokens.Em | Tokens.Del,
  before: string,
  inner: unknown,
): unknown {
  const mark = raw.slice(0, (raw.length - text.length) / 2);
  if (!isEmphasis(before, mark, text)) return [mark, inner, mark];
  if (type === 'strong') return html`<strong>${inner}</strong>`;
  return type === 'em' ? html`<em>${inner}</em>` : html`<del>${inner}</del>`;
}

/** A link stands in for an image until it has loaded, and stays if it does not. */
function image({ href, text }: Tokens.Image, budget: Budget): unknown {
  const fallback = link(href, text || href, text || href);
  const url = safeUrl(href);
  if (!url || budget.images-- <= 0) return fallback;
  const loaded = fetchImage(url, 'follow').then((src) =>
    src ? html`<img src=${src} alt=${text} />` : fallback,
  );
  return until(loaded, fallback);
}

/** Whether drawing a block would drop characters that its author meant as text. */
function isMisread(token: MarkedToken): boolean {
  switch (token.type) {
    case 'blockquote':
      return /^\s*>(=| *-?\d)/.test(token.raw);
    case 'heading':
      return /^\s*# +of /.test(token.raw);
    case 'list':
      return token.items.length === 1 && /^\s*(\+|- +(\d|for |to |means ))/.test(token.raw);
    // A row with more cells than the header would lose the extra ones.
    case 'table':
      return token.raw.split('\n').some((row) => cellCount(row) > token.header.length);
    default:
      return false;
  }
}

const cellCount = (row: string): number =>
  row
    .trim()
    .replace(/^\||\\\||\|$/g, '')
    .split('|').length;

function drawToken(token: MarkedToken, before: string, budget: Budget): unknown {
  if (isMisread(token)) return html`<p>${token.raw.trimEnd()}</p>`;
  const inner = 'tokens' in token && token.tokens ? draw(token.tokens, budget) : undefined;
  switch (token.type) {
    case 'space':
      return nothing;
    // `[name]: value` more often describes a parameter than defines a link, so show it as text.
    case 'def':
      return html`<p>${token.raw.trimEnd()}</p>`;
    case 'paragraph':
      return html`<p>${inner}</p>`;
    // A server's headings must not enter the page's outline.
    case 'heading':
      return html`<p class="heading">${inner}</p>`;
    case 'blockquote':
      return html`<blockquote>${inner}</blockquote>`;
    case 'code':
      return html`<pre tabindex="0">${token.text}</pre>`;
    case 'hr':
      return html`<hr />`;
    case 'list': {
      // Keep each item's number, which may be an id or a rank. Count up only if all are equal.
      const numbers = token.items.map(({ raw }) => /^\s*(\d+)/.exec(raw)?.[1]);
      const isCounted = new Set(numbers).size === 1;
      const items = token.items.map(
        (item, i) =>
          html`<li value=${isCounted ? nothing : numbers[i]}>${draw(item.tokens, budget)}</li>`,
      );
      return token.ordered
        ? html`<ol start=${token.start}>
            ${items}
          </ol>`
        : html`<ul>
            ${items}
          </ul>`;
    }
    case 'table':
      return table(token, budget);
    case 'strong':
    case 'em':
    case 'del':
      return emphasis(token, before, inner);
    case 'codespan':
      return html`<code>${token.text}</code>`;
    case 'br':
      return html`<br />`;
    case 'link':
      return link(token.href, token.text ? inner : token.href, token.raw);
    case 'image':
      return image(token, budget);
    case 'text':
      return inner ?? decodeEntities(token.text);
    case 'html':
      return token.block ? html`<p>${token.raw.trimEnd()}</p>` : token.raw;
    // This also keeps an escape's backslash, which is more often part of a regex or a Windows path.
    default:
      return token.raw;
  }
}

function table({ header, rows }: Tokens.Table, budget: Budget): TemplateResult {
  return html`<table>
    <thead>
      <tr>
        ${header.map((cell) => html`<th>${draw(cell.tokens, budget)}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr>
            ${row.map((cell) => html`<td>${draw(cell.tokens, budget)}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;
}
