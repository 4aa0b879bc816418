// Programs written against a release must keep working. If one of these fails, mend the kit and leave
// test/release as it is. test/node/release has the names, routes and chat parts.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Server, createMcpHandler } from '@modelcontextprotocol/server';
import { createHandler } from 'mcp-web-components/server';
import { backend } from '../release/c5c8c74/backend.js';
import { SURFACES } from '../release/releases.js';
import { launchChromium } from '../support/browsers.js';
import { filesIn, newFolder, openDocs, startCommand, writeServer } from '../support/command.js';
import { ROOT, bundleFile, listen, respond } from '../support/site.js';
import { appIn } from './support/demo.js';

const api = createHandler({ adapter: backend, authorize: () => true });
const mcp = createMcpHandler(() => {
  const server = new Server({ name: 'shop', version: '1' }, { capabilities: { resources: {} } });
  server.setRequestHandler('resources/list', () => ({ resources: [] }));
  server.setRequestHandler('resources/read', ({ params }) => backend.readResource(params));
  return server;
});
const site = await listen((request) => {
  const { pathname } = new URL(request.url);
  if (pathname.startsWith('/api/')) return api(request);
  if (pathname === '/mcp') return mcp.fetch(request);
  return pathname === '/' ? respond('<!doctype html><body>', '.html') : bundleFile(pathname);
});
const browser = await launchChromium();
after(() => Promise.all([browser.close(), site.close(), mcp.close()]));

const BUNDLES = {
  module: (page) =>
    page.evaluate(
      'import("/mcp-web-components.js").then((kit) => { window.McpWebComponents = kit })',
    ),
  classic: (page) => page.addScriptTag({ url: '/mcp-web-components.iife.js' }),
};

async function pageWith(t, load) {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(site.origin);
  await load(page);
  return page;
}

for (const [name, load] of Object.entries(BUNDLES)) {
  test(`the ${name} bundle has the exports and elements of each release`, async (t) => {
    const page = await pageWith(t, load);
    for (const { BUNDLE_EXPORTS, ELEMENTS } of Object.values(SURFACES)) {
      const missing = await page.evaluate(
        ([names, elements]) => {
          const kit = window.McpWebComponents;
          const lacking = names.filter((name) => !kit[name]);
          for (const [tag, { className, attributes, fields, methods }] of Object.entries(
            elements,
          )) {
            const element = document.createElement(tag);
            if (!(element instanceof kit[className])) lacking.push(tag);
            const settable = Object.keys(attributes).filter((name) => attributes[name]);
            lacking.push(
              ...settable.filter((name) => !kit[className].observedAttributes.includes(name)),
              ...fields.filter((name) => !(name in element)),
              ...methods.filter((name) => typeof element[name] !== 'function'),
            );
          }
          return lacking;
        },
        [BUNDLE_EXPORTS, ELEMENTS],
      );
      assert.deepEqual(missing, []);
    }
  });
}

// Apps keep their storage under {id}, so another value would lose it.
const { origin } = site;
const { host } = new URL(origin);
const SANDBOX_IDS = {
  'api-url': [{ 'api-url': '/api/mcp', server: 'shop' }, [origin, `${origin}/api/mcp`, 'shop']],
  'api-url with a final slash': [
    { 'api-url': 'api/mcp/', server: 'shop' },
    [origin, `${origin}/api/mcp/`, 'shop'],
  ],
  'mcp-url': [{ 'mcp-url': '/mcp?team=1' }, [origin, `${origin}/mcp?team=1`, host]],
  'an adapter without url': [{ server: 'thé "1"' }, [origin, '', 'thé "1"']],
};

for (const [name, [attributes, parts]] of Object.entries(SANDBOX_IDS)) {
  test(`a sandbox's {id} is as released for ${name}`, async (t) => {
    const page = await pageWith(t, BUNDLES.module);
    await page.evaluate((given) => {
      const frame = document.createElement('mcp-app-frame');
      const all = {
        ...given,
        'resource-uri': 'ui://cart',
        'sandbox-url': '/{id}/sandbox.html?again={id}',
      };
      for (const [key, value] of Object.entries(all)) frame.setAttribute(key, value);
      if (!given['api-url'] && !given['mcp-url']) {
        frame.adapter = {
          listServers: async () => [{ id: given.server }],
          listTools: async () => ({ tools: [] }),
          readResource: async ({ uri }) => ({
            contents: [{ uri, mimeType: 'text/html;profile=mcp-app', text: '<p>Cart' }],
          }),
        };
      }
      document.body.append(frame);
    }, attributes);
    const id = createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
    const src = new URL(await page.locator('mcp-app-frame iframe[src]').getAttribute('src'));
    assert.deepEqual(
      [src.origin + src.pathname, src.searchParams.get('again')],
      [`${origin}/${id}/sandbox.html`, id],
    );
  });
}

/** A folder that b6d3cc0 built. Its scripts are not kept, and today's take their place. */
function releasedSite(t) {
  const cwd = newFolder(t);
  cpSync(join(ROOT, 'test/release/site-b6d3cc0'), join(cwd, 'site'), { recursive: true });
  return { cwd, folder: join(cwd, 'site') };
}

test('docs that b6d3cc0 built keep their links, examples and apps', async (t) => {
  const { folder } = releasedSite(t);
  cpSync(join(ROOT, 'dist/bundle'), join(folder, 'assets'), { recursive: true });
  const { page } = await openDocs(t, browser, folder, { hash: '#server/greet' });
  await page.locator('[part~=example]').getByText('A greeting').click();
  const app = appIn(page.locator('mcp-tool-catalog'));
  await app.getByText('Hello Ada one').waitFor();
  await app.getByText('More').click();
  await app.getByText('Page of More').waitFor();
});

test('a build replaces all of a folder that b6d3cc0 built', async (t) => {
  const { cwd, folder } = releasedSite(t);
  assert.match(readFileSync(join(folder, 'index.html'), 'utf8'), /server\.mjs/);
  writeServer(cwd, 'two');
  await startCommand(t, ['build', '--', 'node', 'server.mjs'], { cwd }).ended;
  assert.doesNotMatch(Object.values(filesIn(folder)).join(), /server\.mjs|Hello Ada one/);
});
