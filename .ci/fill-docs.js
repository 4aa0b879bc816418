// Fills the marked parts of the docs: API tables from the manifest, snippets from the examples.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { format, resolveConfig } from 'prettier';

const read = (path) => readFileSync(path, 'utf8');
const elements = JSON.parse(read('custom-elements.json')).modules.map(
  (module) => module.declarations[0],
);
const code = (text) => (text ? `\`${text}\`` : '');

function table(heads, rows) {
  const line = (cells) =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replace(/\s+/g, ' ')).join(' | ')} |`;
  return [heads, heads.map(() => '---'), ...rows].map(line).join('\n');
}

const named = (head, items) =>
  table(
    [head, 'meaning'],
    items.map(({ name, description }) => [code(name), description]),
  );

function api(tag) {
  const { members, events, slots, cssParts } = elements.find(({ tagName }) => tagName === tag);
  const fields = members
    .filter(({ kind }) => kind === 'field')
    .map((field) => [
      code(field.name),
      code(field.attribute ?? (field.name === 'state' && 'state')),
      code(field.type?.text.replace(' | undefined', '')),
      [
        field.readonly && 'Read-only.',
        field.description,
        /^'\w/.test(field.default) && `Default: ${code(field.default.slice(1, -1))}.`,
      ]
        .filter(Boolean)
        .join(' '),
    ]);
  const methods = members
    .filter(({ kind }) => kind === 'method')
    .map(({ name, parameters = [], description }) => ({
      name: `${name}(${parameters.map((each) => each.name).join(', ')})`,
      description,
    }));
  return [
    table(['property', 'attribute', 'type', 'meaning'], fields),
    ...(methods.length ? [named('method', methods)] : []),
    named('event', events),
    named('part', cssParts),
    named('slot', slots),
  ].join('\n\n');
}

function include(target) {
  const [path, region] = target.split('#');
  let lines = read(path).trimEnd().split('\n');
  if (region) {
    lines = lines.slice(lines.findIndex((line) => line.includes(`#region ${region}`)) + 1);
    lines = lines.slice(
      0,
      lines.findIndex((line) => line.includes('#endregion')),
    );
  }
  const indent = lines[0].search(/\S/);
  const text = lines
    .filter((line) => !/#(end)?region/.test(line))
    .map((line) => line.slice(indent));
  return `\`\`\`${extname(path).slice(1)}\n${text.join('\n')}\n\`\`\``;
}

const variables = (tag) =>
  named('variable', elements.find(({ tagName }) => tagName === tag).cssProperties);
const FILLERS = { api, include, variables };

for (const path of ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)]) {
  if (!path.endsWith('.md')) continue;
  const filled = read(path).replace(
    /(<!-- (api|include|variables) (\S+) -->)[^]*?(<!-- end -->)/g,
    (_, start, kind, argument, end) => `${start}\n\n${FILLERS[kind](argument)}\n\n${end}`,
  );
  writeFileSync(path, await format(filled, { ...(await resolveConfig(path)), filepath: path }));
}
