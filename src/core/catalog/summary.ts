import type { Tool } from '@modelcontextprotocol/client';
import { decodeEntities, isEmphasis } from '../markdown-marks.js';
import { titleOf } from '../tool-meta.js';
import { oneLine } from '../util/text.js';

const MAX_SUMMARY_CHARS = 80;
/** A summary comes from the start, so a huge description costs no more than a short one. */
const HEAD_CHARS = 1_000;
const WRAPPED_LINE_CHARS = 60;

const HEADING = /^\s*#{1,6}\s+/;
const BLOCK_START = /^\s*([-*+>]|\d+[.)]|#{1,6})\s+/;
const INLINE_MARKUP =
  /&#?\w+;|`+(?<code>[^`]+)`+|!?\[(?<label>[^[\]]*)\]\((?:\w+:|[./#])[^()]*\)|(?<mark>\*\*?)(?<stressed>[^\s*](?:[^*]*[^\s*])?)\k<mark>/g;
/** Matches the `[MCP:server]` tag of a tool list, so that a description cannot forge one. */
const SERVER_TAG = /\[(?=[ \p{Cf}]*MCP[ \p{Cf}]*:)/giu;
const SENTENCE_END = /[。！？]|(?<!\b(?:e\.g|i\.e|vs|approx|incl|cf|\w\.\w))[.!?](?= [^a-z]|$)/;

/** The description's first sentence as one capped line of plain text, else the title. */
export function summaryOf(tool: Tool): string {
  const head = tool.description?.trimStart().slice(0, HEAD_CHARS) ?? '';
  const text = plain(head.includes('\n') ? firstParagraph(head) : head.replace(BLOCK_START, ''));
  const end = text.search(SENTENCE_END);
  const sentence = end < 0 ? text : text.slice(0, end + 1);
  return cap(sentence || plain(titleOf(tool)?.slice(0, HEAD_CHARS) ?? ''));
}

/** Joins wrapped lines, and passes over code and headings if prose follows them. */
function firstParagraph(head: string): string {
  const lines = head.replace(/```[^]*?(```|$)/g, '\n').split(/\r\n|\n|\r/);
  const hasWords = (line: string): boolean => /[\p{L}\p{N}]/u.test(plain(line));
  let start = lines.findIndex((line) => !HEADING.test(line) && hasWords(line));
  if (start < 0) start = lines.findIndex(hasWords);
  const paragraph = [lines[start]?.replace(BLOCK_START, '') ?? ''];
  for (const line of lines.slice(start + 1)) {
    if (!hasWords(line) || BLOCK_START.test(line) || /^\s*\w+:(\s|$)/.test(line)) break;
    // A capital after a short line starts something new. It is not a wrapped sentence.
    if (/^\s*\p{Lu}/u.test(line) && (paragraph.at(-1)?.length ?? 0) < WRAPPED_LINE_CHARS) break;
    paragraph.push(line);
  }
  return paragraph.join(' ');
}

export function plain(markdown: string): string {
  if (!/[[<*`&]/.test(markdown)) return oneLine(markdown);
  const text = markdown.replace(/^\s*<\/?[\w-]+>|<\/[\w-]+>/g, ' ');
  return oneLine(withoutMarks(text)).replace(SERVER_TAG, '(');
}

export const withoutMarks = (text: string): string =>
  text.replace(INLINE_MARKUP, (raw: string, ...found: unknown[]) => {
    if (raw.startsWith('&')) return decodeEntities(raw);
    const { code, label, mark, stressed } = found.at(-1) as Record<string, string | undefined>;
    if (code !== undefined) return code;
    if (label !== undefined) return withoutMarks(label);
    const before = text.charAt((found.at(-3) as number) - 1);
    return isEmphasis(before, mark!, stressed!) ? withoutMarks(stressed!) : raw;
  });

function cap(sentence: string): string {
  if (sentence.length <= MAX_SUMMARY_CHARS) return sentence;
  const space = sentence.lastIndexOf(' ', MAX_SUMMARY_CHARS - 1);
  return space > MAX_SUMMARY_CHARS / 2
    ? `${sentence.slice(0, space).replace(/[,;:.]$/, '')}…`
    : oneLine(sentence, MAX_SUMMARY_CHARS);
}
