import type { Prompt, Resource, ResourceTemplateType, Tool } from '@modelcontextprotocol/client';
import { HINT_WORDS } from '../catalog/model-text.js';
import { hintsOf, isVisibleTo, resourceUriOf, titleOf } from '../tool-meta.js';
import { fenced } from '../util/text.js';
import { readSnapshot, type SnapshotServer } from './format.js';
import { inlineCode, inlineText, quotation } from './inert-markdown.js';

type Block = string | false | undefined;

/**
 * A snapshot as one Markdown document, for crawlers and `llms.txt`. Throws if it is invalid.
 * @example await writeFile('llms.txt', toMarkdown(await snapshot(adapter)));
 */
export function toMarkdown(data: unknown): string {
  return `${readSnapshot(data).servers.flatMap(serverBlocks).filter(Boolean).join('\n\n')}\n`;
}

const quoted = (text: string | undefined): Block => !!text?.trim() && quotation(text);

const section = (title: string, blocks: Block[]): Block[] =>
  blocks.some(Boolean) ? [`## ${title}`, ...blocks] : [];

const facts = (pairs: [label: string, value: Block][]): string =>
  pairs.flatMap(([label, value]) => (value ? `- ${label}: ${value}` : [])).join('\n');

const schemaBlocks = (label: string, schema: unknown): Block[] =>
  schema ? [`${label}:`, fenced(JSON.stringify(schema, null, 2), 'json')] : [];

function serverBlocks(server: SnapshotServer): Block[] {
  const { id, title, name, version, websiteUrl } = server;
  const tools = server.tools.filter((tool) => isVisibleTo('model', tool));
  return [
    `# ${inlineText(title ?? name ?? id)}`,
    quoted(server.description),
    facts([
      ['Name', name && inlineCode(name)],
      ['Version', version && inlineText(version)],
      ['Website', websiteUrl && inlineCode(websiteUrl)],
    ]),
    ...section('Instructions', [quoted(server.instructions)]),
    ...section('Tools', tools.flatMap(toolBlocks)),
    ...section('Resources', server.resources.flatMap(resourceBlocks)),
    ...section('Resource templates', server.resourceTemplates.flatMap(resourceBlocks)),
    ...section('Prompts', server.prompts.flatMap(promptBlocks)),
  ];
}

const toolBlocks = (tool: Tool): Block[] => [
  `### ${inlineCode(tool.name)}`,
  quoted(tool.description),
  facts([
    ['Title', inlineText(titleOf(tool) ?? '')],
    [
      'Behaviour',
      hintsOf(tool)
        .map((hint) => HINT_WORDS[hint])
        .join(', '),
    ],
    ['App', !!resourceUriOf(tool) && inlineCode(resourceUriOf(tool)!)],
  ]),
  ...schemaBlocks('Input schema', tool.inputSchema),
  ...schemaBlocks('Output schema', tool.outputSchema),
];

const resourceBlocks = (item: Resource | ResourceTemplateType): Block[] => [
  `### ${inlineCode('uriTemplate' in item ? String(item.uriTemplate) : item.uri)}`,
  quoted(item.description),
  facts([
    ['Name', inlineText(item.title ?? item.name ?? '')],
    ['Type', item.mimeType && inlineCode(item.mimeType)],
  ]),
];

const promptBlocks = (prompt: Prompt): Block[] => [
  `### ${inlineCode(prompt.name)}`,
  quoted(prompt.description),
  facts([
    ['Title', inlineText(prompt.title ?? '')],
    ...(prompt.arguments ?? []).map(({ name, required, description = '' }): [string, Block] => [
      `Argument ${inlineCode(name)}`,
      `${required ? 'required' : 'optional'}. ${inlineText(description)}`.trim(),
    ]),
  ]),
];
