// The files of the docs, besides the recordings.
import { readFile, readdir } from 'node:fs/promises';
import { Marked } from 'marked';
import { connectSettings, slugOf } from '../../browser/tool-catalog/detail/connect-settings.js';
import type { Source } from '../../browser/tool-catalog/detail/topic-state.js';
import { summaryOf } from '../../core/catalog/summary.js';
import type { Snapshot } from '../../core/snapshot/format.js';
import { inlineCode, inlineText, withoutEscapes } from '../../core/snapshot/inert-markdown.js';
import { toMarkdown } from '../../core/snapshot/markdown.js';
import { isVisibleTo } from '../../core/tool-meta.js';
import { fenced, oneLine } from '../../core/util/text.js';
import { BUNDLE } from '../bundle.js';
import { PAGE_STYLE } from '../page-style.js';

/** The module scripts and their licences. */
const ASSET = /(?<!\.iife)\.js$|\.md$/;

const STYLE = `
body { max-inline-size: 80rem; margin-inline: auto; padding: 1rem; }
header { margin-block-end: 1rem; }
header h1 { flex: auto; }
#connect { margin-block-end: 1rem; padding: 0.5rem 1rem; border: var(--line); border-radius: 8px; }
#connect :is(h2, h3) { margin: 0.25rem 0; font-size: 1em; }
#connect div { position: relative; padding-block: 0.2rem; }
#connect summary { margin-inline-end: 5rem; cursor: pointer; }
#connect code { color: var(--muted); font-size: 0.75rem; }
#connect pre { margin-block: 0.4rem; white-space: pre-wrap; overflow-wrap: anywhere; }
#connect button { position: absolute; inset-block-start: 0.2rem; inset-inline-end: 0; padding: 0; border: 0; background: none; color: light-dark(#2f56d3, #8fabff); font: inherit; cursor: pointer; }
pre { padding: 0.75rem; border: var(--line); border-radius: 8px; }
main { min-block-size: 100vh; }
blockquote { margin-inline: 0; }
mcp-tool-catalog { display: block; }
`;

const COPY_SCRIPT = `
for (const button of document.querySelectorAll('#connect button')) {
  button.hidden = !navigator.clipboard;
  button.onclick = () => navigator.clipboard.writeText(button.parentNode.querySelector('pre').textContent)
    .then(() => 'Copied', () => 'Not copied').then((outcome) => (button.textContent = outcome));
  button.onblur = () => (button.textContent = 'Copy');
}
`;

const escape = (text: string): string =>
  text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

/** `toMarkdown` has escaped the servers' text. Headings drop a level, to sit under the `<h1>`. */
const htmlOf = (markdown: string): string =>
  new Marked({ walkTokens: (token) => void (token.type === 'heading' && token.depth++) }).parse(
    markdown,
    { async: false },
  );

function headingOf({ servers }: Snapshot): { title: string; description: string } {
  const [only] = servers.length === 1 ? servers : [];
  const title = oneLine(withoutEscapes(only?.title ?? 'MCP servers'), 200);
  const description = oneLine(withoutEscapes(only?.description ?? ''), 300);
  return { title, description: description || `The tools of ${title}.` };
}

/** `heading` tells several servers apart. */
const connectsIn = ({ servers }: Snapshot): { heading?: string; sources: Source[] }[] =>
  servers.flatMap(({ connect, ...server }) => {
    const heading = servers.length > 1 ? server.id : undefined;
    const name = slugOf(heading ? { id: heading } : server);
    return connect ? { heading, sources: connectSettings(name, connect) } : [];
  });

export function connectMarkdown(snapshot: Snapshot): string {
  const blocks = connectsIn(snapshot).flatMap(({ heading, sources }) => [
    ...(heading ? [`### ${inlineText(heading)}`] : []),
    ...sources.map(({ title, text }) => `${title}:\n\n${fenced(text, '')}`),
  ]);
  return blocks.length ? ['## Connect', ...blocks].join('\n\n') : '';
}

/** The Connect section goes above the catalog, which grows as it loads and would push it away. */
function connectSection(snapshot: Snapshot): string {
  const blocks = connectsIn(snapshot).flatMap(({ heading, sources }) => [
    heading ? `<h3>${escape(heading)}</h3>` : '',
    ...sources.map(
      ({ title, note = '', text, isOpen }) =>
        `<div><details${isOpen && !heading ? ' open' : ''}><summary>${title} <code>${note}</code></summary><pre>${escape(text)}</pre></details><button aria-live="polite" hidden>Copy</button></div>\n`,
    ),
  ]);
  if (!blocks.length) return '';
  return `<section id="connect" aria-label="Connect">\n<h2>Connect</h2>\n${blocks.join('')}</section>\n<script type="module">${COPY_SCRIPT}</script>\n`;
}

function indexPage(snapshot: Snapshot, markdown: string): string {
  const { title, description } = headingOf(snapshot);
  // Without `--connect`, a TypeScript sample would have to make up how to reach the server.
  const samples = snapshot.servers.every(({ connect }) => connect)
    ? 'json-rpc typescript'
    : 'json-rpc';
  // The element hides its children, which are for crawlers and for readers without scripts.
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(title)}</title>
<meta name="description" content="${escape(description)}">
<link rel="icon" href="data:,">
<style>${PAGE_STYLE}${STYLE}</style>
<link rel="preload" href="snapshot.json" as="fetch" crossorigin>
<script type="module" src="assets/mcp-tool-catalog.js"></script>
<header><h1>${escape(title)}</h1><a href="llms.txt">llms.txt</a></header>
${connectSection(snapshot)}<main>
<mcp-tool-catalog snapshot-url="snapshot.json" show="tools resources prompts" samples="${samples}" allow-domains="" try-it deep-link>
${htmlOf(markdown)}</mcp-tool-catalog>
</main>
`;
}

/** In the format of llmstxt.org, where a section holds nothing but links. */
function llmsIndex(snapshot: Snapshot): string {
  const { title, description } = headingOf(snapshot);
  const tools = snapshot.servers
    .flatMap((server) => server.tools.filter((tool) => isVisibleTo('model', tool)))
    .map((tool) =>
      [
        inlineCode(tool.name),
        inlineText(summaryOf({ ...tool, description: withoutEscapes(tool.description ?? '') })),
      ]
        .filter(Boolean)
        .join(': '),
    );
  return `# ${inlineText(title)}

> ${inlineText(description)}

${tools.length ? `Tools:\n\n- ${tools.join('\n- ')}` : 'There are no tools.'}

## Docs

- [Full reference](llms-full.txt): Every tool with its schemas, and the resources and prompts

## Optional

- [Snapshot](snapshot.json): The same as JSON, with the examples
`;
}

export async function siteFiles(snapshot: Snapshot): Promise<Map<string, string>> {
  const markdown = toMarkdown(snapshot);
  const files = new Map<string, string>();
  for (const name of (await readdir(BUNDLE)).filter((each) => ASSET.test(each)))
    files.set(`assets/${name}`, await readFile(new URL(name, BUNDLE), 'utf8'));
  return files
    .set('snapshot.json', `${JSON.stringify(snapshot, null, 2)}\n`)
    .set('llms-full.txt', `${`${markdown}\n${connectMarkdown(snapshot)}`.trimEnd()}\n`)
    .set('llms.txt', llmsIndex(snapshot))
    .set('index.html', indexPage(snapshot, markdown));
}
