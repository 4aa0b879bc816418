// Fills the marked parts of the docs: API tables from the manifest, snippets from the examples.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import type { ClassField, Package } from 'custom-elements-manifest/schema';
import { format, resolveConfig } from 'prettier';
import { elementsOf, type ElementDeclaration } from './manifest-types.ts';

type Field = ClassField & { attribute?: string; readonly?: boolean };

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

const named = (head: string, items: { name: string; description?: string }[]): string =>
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

function api(tag: string): string {
  const { members, events, slots, cssParts } = elementOf(tag);
  const fields = members.filter((member) => member.kind === 'field').map(fieldRow);
  const methods = members
    .filter((member) => member.kind === 'method')
    .map(({ name, parameters = [], description }) => ({
      name: `${name}(${parameters.map((each) => each.name).join(', ')})`,
      description,
    }));
  return [
    table(['property', 'attribute', 'type', 'meaning'], fields),
    ...(methods.length ? [named('method', methods)] : []),
    named('event', events),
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
