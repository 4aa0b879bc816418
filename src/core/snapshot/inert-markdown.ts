// Escapes a server's text for a Markdown document. It must not become HTML, an image, a link whose
// text hides its address, or a heading of the document itself.
import stripAnsi from 'strip-ansi';
import { fenceFor, fenced, oneLine } from '../util/text.js';

const FENCE = /^(\s*)(`{3,}|~{3,})\s*([\w+-]*)/;
/** A code span to keep, or a mark to escape. Parsers may miss a span with `|` or after a URL. */
const CODE_OR_MARK = /(?<=^\(?|\s\(?)`[^`|]+`(?!`)|[\\<[`]|~(?=~~)/g;

/** Each `>` or list marker opens a nesting level, and a few thousand overflow a parser's stack. */
const DEEP_NESTING = /^(?:[>\s]|[-*+]\s|\d+[.)]\s){40}/;
/** Any control character but a tab or a line break. */
const CONTROLS = /\r(?!\n)|[^\P{Cc}\t\n\r]/gu;

/** Text that cannot colour, clear or retitle the terminal that prints it. */
export const withoutEscapes = (text: string): string => stripAnsi(text).replace(CONTROLS, '');

/** `<` becomes an entity, since a bare URL before `\<` would absorb the backslash. */
const escaped = (mark: string): string => (mark === '<' ? '&lt;' : `\\${mark}`);

export const inlineText = (text: string): string =>
  oneLine(withoutEscapes(text)).replace(/[\\`*_[\]<>#|~&]/g, escaped);

export function inlineCode(given: string): string {
  const text = oneLine(withoutEscapes(given)) || ' ';
  const [fence, pad] = [fenceFor(text, 1), text.includes('`') ? ' ' : ''];
  return fence + pad + text + pad + fence;
}

function inertLine(line: string): string {
  const inert = line.replace(CODE_OR_MARK, (found) => (found.length > 1 ? found : escaped(found)));
  return DEEP_NESTING.test(inert) ? inert.trim().replace(/^(\d*)([>*+.)-])/, '$1\\$2') : inert;
}

/** Backticks with another backtick later on their line start a code span, and not a fence. */
function fenceIn(line: string): RegExpExecArray | undefined {
  const found = FENCE.exec(line);
  return found && !line.includes('`', found[0].length) ? found : undefined;
}

/** A server's Markdown as a block quote. Code blocks get new fences that their text cannot end. */
export function quotation(markdown: string): string {
  const parts: string[] = [];
  let block: { indent: number; fence: string; language: string; lines: string[] } | undefined;
  const endBlock = (): void => {
    if (block) parts.push('', fenced(block.lines.join('\n'), block.language), '');
    block = undefined;
  };
  for (const line of markdown
    .trim()
    .split(/\r\n|\n|\r/)
    .map(withoutEscapes)) {
    const [, indent = '', fence, language = ''] = fenceIn(line) ?? [];
    if (!block && fence) block = { indent: indent.length, fence, language, lines: [] };
    else if (!block) parts.push(inertLine(line));
    else if (fence?.startsWith(block.fence) && !language) endBlock();
    else block.lines.push(line.slice(Math.min(block.indent, line.search(/\S|$/))));
  }
  endBlock();
  const lines = parts.join('\n').trim().split('\n');
  return lines.map((line) => (line ? `> ${line}` : '>')).join('\n');
}
