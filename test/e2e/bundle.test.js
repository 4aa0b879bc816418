import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { clientAdapter } from 'mcp-web-components/client';
import { launchChromium } from '../support/browsers.js';
import { publishedServer } from '../support/published.js';
import { ROOT } from '../support/site.js';
import { appIn, openPage, serveKit } from './support/kit-page.js';

const adapter = clientAdapter({ clock: publishedServer('basic-vanillajs') });
const [site, browser] = await Promise.all([serveKit(adapter), launchChromium()]);
after(() => Promise.all([browser.close(), site.close(), adapter.close()]));

test('a transparent app on a dark page has no slab behind it', async () => {
  const page = await openPage(
    browser,
    site,
    '<style>html { color-scheme: dark; background: #234 }</style>',
  );
  await page.evaluate(async () => {
    const text = `<script>
      const post = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
      post({ id: 1, method: 'ui/initialize', params: { protocolVersion: '2026-01-26', appInfo: { name: 'a', version: '1' }, appCapabilities: {} } });
      post({ method: 'ui/notifications/initialized' });
    </script>`;
    const frame = Object.assign(document.createElement('mcp-app-frame'), {
      server: 's',
      resourceUri: 'ui://a',
    });
    frame.adapter = {
      readResource: async () => ({ contents: [{ mimeType: 'text/html;profile=mcp-app', text }] }),
    };
    await new Promise((resolve) =>
      document.body.appendChild(frame).addEventListener('mcp-ready', resolve),
    );
  });
  await appIn(page.locator('mcp-app-frame'))
    .locator('html')
    .evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
    );
  const { y, height } = await page.locator('iframe').boundingBox();
  assert.ok(y < 100 && y + height > 120 && y + height < 500);
  const patch = (top) => page.screenshot({ clip: { x: 100, y: top, width: 20, height: 20 } });
  assert.deepEqual(await patch(100), await patch(500));
});

test('no built file uses a ResizeObserver', () => {
  const files = readdirSync(join(ROOT, 'dist'), { recursive: true }).filter((name) =>
    /\.(js|html)$/.test(name),
  );
  assert.ok(files.includes(join('bundle', 'sandbox.html')));
  assert.deepEqual(
    files.filter((name) =>
      readFileSync(join(ROOT, 'dist', name), 'utf8').includes('ResizeObserver'),
    ),
    [],
  );
});

test('the manifest describes all of the API', () => {
  const { modules } = JSON.parse(readFileSync(join(ROOT, 'custom-elements.json'), 'utf8'));
  assert.equal(modules.length, 4);
  for (const { path, declarations } of modules) {
    const [element] = declarations;
    const kinds = ['attributes', 'members', 'events', 'slots', 'cssParts', 'cssProperties'];
    assert.deepEqual(
      kinds.flatMap((kind) => element[kind].filter((item) => !item.description)),
      [],
    );

    const folder = join(ROOT, path.replace(/^dist\/entries(.*)\.js$/, 'src/browser$1'));
    const source = [folder, join(ROOT, 'src/browser/ui')]
      .flatMap((dir) =>
        readdirSync(dir, { recursive: true })
          .filter((name) => name.endsWith('.ts'))
          // The server list draws no results, and no form from a schema.
          .filter((name) => element.tagName !== 'mcp-server-list' || !/^(result|form)\b/.test(name))
          .map((name) => readFileSync(join(dir, name), 'utf8')),
      )
      .join('\n');
    const used = {
      cssParts: / part="([\w-]+)"/g,
      slots: /<slot name="([\w-]+)"/g,
      cssProperties: /var\(\s*(--mcp-[\w-]+)/g,
      events: /super\((?:call, )?'(mcp-[\w-]+)'/g,
    };
    for (const [kind, pattern] of Object.entries(used)) {
      const names = [...source.matchAll(pattern)].map(([, name]) => name);
      assert.ok(names.length || !element[kind].length, kind);
      assert.deepEqual(
        names.filter((name) => !element[kind].some((item) => item.name === name)),
        [],
      );
    }
  }
});
