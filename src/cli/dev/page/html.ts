import { PAGE_STYLE } from '../../page-style.js';
import script from './main.ts?script';

const STYLE = `
[data-theme=light] { color-scheme: light; }
[data-theme=dark] { color-scheme: dark; }
body { display: grid; grid-template: auto minmax(24rem, 1fr) auto / minmax(0, 1fr); gap: 0.75rem; block-size: 100dvh; padding: 0.75rem; }
header h1 { flex: auto; font-size: 1rem; }
#status { color: var(--muted); }
#status.stopped { color: light-dark(#b9261c, #ff9a8f); }
select, button { padding: 0.15rem 0.5rem; border: var(--line); border-radius: 6px; background: none; color: inherit; font: inherit; }
option { background: Canvas; }
mcp-tool-catalog { block-size: 100%; max-inline-size: 100%; margin-inline: auto; --mcp-list-height: 100%; }
[data-width=tablet] mcp-tool-catalog { inline-size: 700px; --mcp-list-height: 22rem; }
[data-width=phone] mcp-tool-catalog { inline-size: 360px; --mcp-list-height: 22rem; }
@media (width < 48rem) { body { display: flex; flex-direction: column; block-size: auto; } mcp-tool-catalog { block-size: auto; --mcp-list-height: 22rem; } }
aside { display: flex; flex-wrap: wrap; align-items: start; gap: 0.75rem; }
aside > details { min-inline-size: 0; border: var(--line); border-radius: 8px; }
aside > [open] { flex: 1 1 18rem; }
aside > * > summary { padding: 0.35rem 0.75rem; font-weight: 600; cursor: pointer; }
[role=log] { block-size: 11rem; border-block-start: var(--line); padding: 0.35rem 0.75rem; overflow: auto; font: 0.75rem/1.6 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
[role=log] span { color: var(--muted); }
[role=log]:empty::before { content: 'Nothing yet.'; color: var(--muted); }
[role=log] pre { margin: 0 0 0.5rem; }
`;

const select = (name: string, label: string, options: string[]): string =>
  `<label>${label} <select name="${name}">${options.map((each) => `<option value="${each.toLowerCase()}">${each}</option>`).join('')}</select></label>`;

const log = (id: string, title: string): string =>
  `<details open><summary>${title}</summary><div id="${id}" role="log" aria-live="off" aria-label="${title}" tabindex="0"></div></details>`;

export const DEV_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>mcp-web-components dev</title>
<style>${PAGE_STYLE}${STYLE}</style>
<script type="module" src="/assets/mcp/mcp-tool-catalog.js"></script>
<header>
  <h1><code>mcp-web-components dev</code></h1>
  <span id="status" role="status"></span>
  ${select('theme', 'Theme', ['Auto', 'Light', 'Dark'])}
  ${select('width', 'Width', ['Full', 'Tablet', 'Phone'])}
  <button id="clear">Clear logs</button>
</header>
<main><mcp-tool-catalog api-url="/api/mcp" show="tools resources prompts" samples="invocation json-rpc model" try-it deep-link load-images></mcp-tool-catalog></main>
<aside aria-label="Logs">${log('stderr', 'Server output')}${log('error', 'Errors')}${log('protocol', 'Protocol')}</aside>
<script type="module">${script}</script>
`;
