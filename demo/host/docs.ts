// Shows the README and the docs as pages, so that the demo can link to them.
import { readFile } from 'node:fs/promises';
import { Hono } from 'hono';
import { Marked } from 'marked';
import { sendFile } from '#cli';

const ROOT = new URL('../../', import.meta.url);

/** As GitHub makes it, which is what the docs' links expect. */
const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

const markdown = new Marked({
  renderer: {
    heading({ tokens, depth, text }) {
      return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>`;
    },
  },
});

const titleOf = (text: string): string =>
  (/^# (.+)/.exec(text)?.[1] ?? 'Docs').replaceAll('`', '').replaceAll('<', '&lt;');

const pageOf = (text: string): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${titleOf(text)}</title>
<link rel="stylesheet" href="/page.css">
<script>try { document.documentElement.dataset.theme = JSON.parse(localStorage.getItem('mcp-web-components-demo-theme')) } catch {}</script>
<header class="top"><a class="name" href="/">mcp-web-components</a><a href="/README.md#documentation">All docs</a></header>
<main class="docs">${markdown.parse(text, { async: false })}</main>`;

export const docs = new Hono()
  .get('/docs/screenshot.png', async (c) =>
    c.body(await readFile(new URL('docs/screenshot.png', ROOT)), 200, {
      'content-type': 'image/png',
    }),
  )
  .on('GET', ['/README.md', '/CHANGELOG.md', '/docs/:name{[\\w-]+\\.md}'], async (c) => {
    const text = await readFile(new URL(`.${c.req.path}`, ROOT), 'utf8').catch(() => undefined);
    return sendFile(c, '.html', text && pageOf(text));
  });
