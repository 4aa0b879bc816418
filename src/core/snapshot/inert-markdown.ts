// Puts a server's text into a Markdown document, where it must not become HTML, a link with other
// words than its address, an image, or a part of the document's own outline.
import stripAnsi from 'strip-ansi';
import { fenceFor, fenced, oneLine } from '../util/text.js';

const FENCE = /^(\s*)(`{3,}|~{3,})\s*([\w+-]*)/;
/** In a table, or right after a bare URL, a reader may not take a span for code. */
const CODE_OR_MARK = /(?<=^\(?|\s\(?)`[^`|]+`(?!`)|[\\<[`]|~(?=~~)/g;

/** Each of these opens a level of nesting, and a few thousand overflow a parser's stack. */
const DEEP_NESTING = /^(?:[>\s]|[-*+]\s|\d+[.)]\s){40}/;
/** Any control character but a tab or a line break. */
const CONTROLS = /\r(?!\n)|[^\P{Cc}\t\n\r]/gu;

/** Text that cannot colour, clear or retitle the terminal that prints it. */
export const withoutEscapes = (text: string): string => stripAnsi(text).replace(CONTROLS, '');

/** A bare URL would swallow a backslash, and leave the `<` after it free. */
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

/** With another backtick after it, a run of them starts a code span. */
function fenceIn(line: string): RegExpExecArray | undefined {
  const found = FENCE.exec(line);
  return found && !line.includes('`', found[0].length) ? found : undefined;
}

/** Markdown from a server, as a quotation. Its code blocks get fences that they cannot end. */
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
