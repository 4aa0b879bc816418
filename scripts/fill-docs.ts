// Fills the marked parts of the docs: API tables from the manifest, snippets from the examples.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import type { ClassField, Package } from 'custom-elements-manifest/schema';
import { format, resolveConfig } from 'prettier';
import { elementsOf, type ElementDeclaration } from './manifest-types.ts';

type Field = ClassField & { attribute?: string; readonly?: boolean };
type Row = { name: string; description?: string };

const FRAME = 'mcp-app-frame';
/** Fewer rows than this are quicker to read in place than behind a link. */
const FEWEST_SHARED = 5;

const read = (path: string): string => readFileSync(path, 'utf8');
const elements = elementsOf(JSON.parse(read('custom-elements.json')) as Package);
const elementOf = (tag: string): ElementDeclaration =>
  elements.find(({ tagName }) => tagName === tag)!;
const code = (text: string | undefined): string => (text ? `\`${text}\`` : '');

function table(heads: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replace(/\s+/g, ' ')).join(' | ')} |`;
  return [heads, heads.map(() => '---'), ...rows].map(line).join('\n');
}

const named = (head: string, items: Row[]): string =>
  table(
    [head, 'meaning'],
    items.map(({ name, description = '' }) => [code(name), description]),
  );

function fieldRow(field: Field): string[] {
  const fallback = /^'(\w.*)'$/.exec(field.default ?? '')?.[1];
  const notes = [
    field.readonly && 'Read-only.',
    field.description,
    fallback && `Default: ${code(fallback)}.`,
  ];
  return [
    code(field.name),
    code(field.name === 'state' ? 'state' : field.attribute),
    code(field.type?.text.replace(' | undefined', '')),
    notes.filter(Boolean).join(' '),
  ];
}

/** A table of the rows that differ from the frame's, and a sentence that names the others. */
function ownRows<Each extends Row>(
  kind: string,
  rows: Each[],
  frameRows: Row[],
  tableOf: (rows: Each[]) => string,
): string {
  const shared = rows.filter((row) =>
    frameRows.some(({ name, description }) => name === row.name && description === row.description),
  );
  if (shared.length < FEWEST_SHARED) return tableOf(rows);
  const names = shared.map(({ name }) => code(name)).join(', ');
  const own = tableOf(rows.filter((row) => !shared.includes(row)));
  return `${own}\n\nThese ${kind} are [as on the frame](app-frame.md#api): ${names}.`;
}

function api(tag: string): string {
  const { members, events, slots, cssParts } = elementOf(tag);
  const frame = tag === FRAME ? { members: [], events: [] } : elementOf(FRAME);
  const fields = members.filter((member) => member.kind === 'field');
  const methods = members
    .filter((member) => member.kind === 'method')
    .map(({ name, parameters = [], description }) => ({
      name: `${name}(${parameters.map((each) => each.name).join(', ')})`,
      description,
    }));
  return [
    ownRows('properties', fields, frame.members, (rows) =>
      table(['property', 'attribute', 'type', 'meaning'], rows.map(fieldRow)),
    ),
    ...(methods.length ? [named('method', methods)] : []),
    ownRows('events', events, frame.events, (rows) => named('event', rows)),
    named('part', cssParts),
    ...(slots.length ? [named('slot', slots)] : []),
  ].join('\n\n');
}

function include(target: string): string {
  const [path = '', region] = target.split('#');
  let lines = read(path).trimEnd().split('\n');
  if (region) {
    lines = lines.slice(lines.findIndex((line) => line.includes(`#region ${region}`)) + 1);
    lines = lines.slice(
      0,
      lines.findIndex((line) => line.includes('#endregion')),
    );
  }
  const indent = lines[0]!.search(/\S/);
  const text = lines
    .filter((line) => !/#(end)?region/.test(line))
    .map((line) => line.slice(indent));
  const isScriptInPage = path.endsWith('.html') && !text[0]!.startsWith('<');
  return `\`\`\`${isScriptInPage ? 'js' : extname(path).slice(1)}\n${text.join('\n')}\n\`\`\``;
}

const variables = (tag: string): string => named('variable', elementOf(tag).cssProperties ?? []);
const FILLERS = { api, include, variables };

for (const path of ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)]) {
  if (!path.endsWith('.md')) continue;
  const filled = read(path).replace(
    /(<!-- (api|include|variables) (\S+) -->)[^]*?(<!-- end -->)/g,
    (_, start: string, kind: keyof typeof FILLERS, argument: string, end: string) =>
      `${start}\n\n${FILLERS[kind](argument)}\n\n${end}`,
  );
  writeFileSync(path, await format(filled, { ...(await resolveConfig(path)), filepath: path }));
}
