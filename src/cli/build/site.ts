// The files of the docs, besides the recordings.
import { readFile, readdir } from 'node:fs/promises';
import { Marked } from 'marked';
import type { Snapshot } from '../../adapters/snapshot/format.js';
import { toMarkdown } from '../../adapters/snapshot/markdown.js';
import { fenced, oneLine } from '../../core/text.js';
import { BUNDLE } from '../bundle.js';
import { PAGE_STYLE } from '../page-style.js';

/** The module scripts and their licences. */
const ASSET = /(?<!\.iife)\.js$|\.md$/;

const STYLE = `
body { max-inline-size: 80rem; margin-inline: auto; padding: 1rem; }
header { margin-block-end: 1rem; }
header h1 { flex: auto; }
body > section { margin-block-start: 2rem; }
pre { padding: 0.75rem; border: var(--line); border-radius: 8px; }
blockquote { margin-inline: 0; }
mcp-tool-catalog { display: block; }
`;

const escape = (text: string): string =>
  text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

/** `toMarkdown` has made the servers' text inert. Its headings go below the page's own. */
const htmlOf = (markdown: string): string =>
  new Marked({ walkTokens: (token) => void (token.type === 'heading' && token.depth++) }).parse(
    markdown,
    { async: false },
  );

function indexPage({ servers }: Snapshot, markdown: string, connect: string): string {
  const [only] = servers.length === 1 ? servers : [];
  const title = escape(oneLine(only?.title ?? only?.name ?? 'MCP servers', 200));
  const description = escape(oneLine(only?.description ?? '', 300)) || `The tools of ${title}.`;
  // The element hides its children, which are for crawlers and for readers without scripts.
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<meta name="description" content="${description}">
<link rel="icon" href="data:,">
<style>${PAGE_STYLE}${STYLE}</style>
<script type="module" src="assets/mcp-tool-catalog.js"></script>
<header><h1>${title}</h1><a href="#connect">Connect</a><a href="llms.txt">llms.txt</a></header>
<main>
<mcp-tool-catalog snapshot-url="snapshot.json" show="tools resources prompts" samples="json-rpc typescript" allow-domains="" try-it deep-link>
${htmlOf(markdown)}</mcp-tool-catalog>
</main>
<section id="connect" aria-label="Connect">
<h2>Connect</h2>
<p>Add this to the MCP settings of your program, such as Claude or Cursor.</p>
<pre tabindex="0">${escape(connect)}</pre>
</section>
`;
}

export async function siteFiles(
  snapshot: Snapshot,
  settings: object,
): Promise<Map<string, string>> {
  const [markdown, connect] = [toMarkdown(snapshot), JSON.stringify(settings, null, 2)];
  const files = new Map<string, string>();
  for (const name of (await readdir(BUNDLE)).filter((each) => ASSET.test(each)))
    files.set(`assets/${name}`, await readFile(new URL(name, BUNDLE), 'utf8'));
  return files
    .set('snapshot.json', `${JSON.stringify(snapshot, null, 2)}\n`)
    .set('llms.txt', `${markdown}\n## Connect\n\n${fenced(connect, 'json')}\n`)
    .set('index.html', indexPage(snapshot, markdown, connect));
}
