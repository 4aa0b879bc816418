// On HTTP/1.1 a browser has six connections to a site, for all of its tabs.
import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { connectAdapter } from 'mcp-web-components/client';
import { fakeAdapter, tool } from '../node/support/fake-adapter.js';
import { sessionServer, sessionlessServer } from '../node/support/mcp-servers.js';
import { Scenario } from '../node/support/scenario.js';
import { deferred, until } from '../node/support/until.js';
import { launchChromium, launchFullChromium } from '../support/browsers.js';
import { goBack, newUser, rowOf, serveSite } from './support/deployed.js';

const [browser, cachingBrowser] = await Promise.all([launchChromium(), launchFullChromium()]);
after(() => Promise.all([browser.close(), cachingBrowser.close()]));

const WAYS = {
  'api-url': ['api-url="/api"', sessionlessServer],
  'mcp-url with sessions': ['mcp-url="/mcp"', sessionServer],
  'mcp-url without sessions': ['mcp-url="/mcp"', sessionlessServer],
};

const pageFetchWorks = async (page) =>
  assert.equal(
    await page.evaluate(
      async () => (await fetch('/own', { signal: AbortSignal.timeout(10_000) })).status,
    ),
    200,
  );

for (const [way, [source, start]] of Object.entries(WAYS)) {
  async function setUp(t, inBrowser = browser) {
    const scenario = new Scenario();
    const remote = await start(t, scenario);
    const adapter = connectAdapter(remote.url, { id: 'main' });
    t.after(() => adapter.close());
    const site = await serveSite(t, { handler: { adapter }, mcpUrl: remote.url });
    const add = (name) => (scenario.tools.push(tool(name)), remote.announce('tools'));
    const catalog = `<mcp-tool-catalog ${source}></mcp-tool-catalog>`;
    return { scenario, site, add, catalog, user: await newUser(t, inBrowser) };
  }

  describe(way, () => {
    test('ten tabs list, and all hear of a change, also after the first ones close', async (t) => {
      const { site, add, catalog, user } = await setUp(t);
      const tabs = [];
      while (tabs.length < 10) {
        tabs.push(await user.open(site.pageUrl(catalog)));
        await rowOf(tabs.at(-1), 'echo').waitFor();
      }
      await add('added');
      for (const tab of tabs) await rowOf(tab, 'added').waitFor();
      await pageFetchWorks(tabs[0]);
      for (const tab of tabs.splice(0, 4)) await tab.close();
      await add('later');
      for (const tab of tabs) await rowOf(tab, 'later').waitFor();
    });

    test('pages in the back/forward cache hold no stream, and Back catches up', async (t) => {
      const { site, add, catalog, user } = await setUp(t, cachingBrowser);
      const page = await user.open(site.pageUrl(catalog, '/0'));
      for (let next = 1; next <= 7; next++) {
        await rowOf(page, 'echo').waitFor();
        await page.evaluate(
          (url) => ((window.wasLeft = true), location.assign(url)),
          site.pageUrl(next < 7 ? catalog : '', `/${next}`),
        );
        await page.waitForURL(`**/${next}?*`);
      }
      await until(() => !site.open.size);
      await add('missed');
      const read = await goBack(page);
      await until(() =>
        read(
          'document.querySelector("mcp-tool-catalog")?.shadowRoot.textContent.includes("missed")',
        ),
      );
      assert.equal(await read('window.wasLeft'), true);
    });

    test('a hidden tab holds no stream, and catches up when it is shown', async (t) => {
      const { site, add, catalog, user } = await setUp(t);
      const page = await user.open(site.pageUrl(catalog));
      await rowOf(page, 'echo').waitFor();
      // An automated browser never hides a tab.
      const setHidden = (value) =>
        page.evaluate((hidden) => {
          Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
          document.dispatchEvent(new Event('visibilitychange'));
        }, value);
      await until(() => site.open.size === 1);
      await setHidden(true);
      await until(() => !site.open.size);
      await add('missed');
      await setHidden(false);
      await rowOf(page, 'missed').waitFor();
    });

    test("ten slow calls in two tabs take turns, and the page's own requests go through", async (t) => {
      const { scenario, site, catalog, user } = await setUp(t);
      const end = deferred();
      scenario.stepsEnd = end.promise;
      const body =
        catalog + `<mcp-app-frame ${source} tool="steps" auto-call></mcp-app-frame>`.repeat(5);
      const tabs = [await user.open(site.pageUrl(body)), await user.open(site.pageUrl(body))];
      for (const tab of tabs) await rowOf(tab, 'echo').waitFor();
      await until(() => scenario.calls.length >= 2);
      for (const tab of tabs) await pageFetchWorks(tab);
      assert.ok(scenario.calls.length <= 3);
      end.resolve();
      for (const tab of tabs) await tab.getByText('done', { exact: true }).nth(4).waitFor();
      assert.equal(scenario.calls.length, 10);
    });
  });
}

test('a page without Web Locks still rations its own calls', async (t) => {
  const end = deferred();
  const adapter = fakeAdapter({ a: [tool('slow')] });
  let running = 0;
  adapter.callTool = () => (running++, end.promise);
  const site = await serveSite(t, { handler: { adapter } });
  const user = await newUser(t, browser);
  await user.addInitScript(() => delete Navigator.prototype.locks);
  const page = await user.open(
    site.pageUrl('<mcp-app-frame api-url="/api" tool="slow" auto-call></mcp-app-frame>'.repeat(10)),
  );
  await until(() => running === 3);
  await pageFetchWorks(page);
  assert.equal(running, 3);
  end.resolve({ content: [{ type: 'text', text: 'done' }] });
  await page.getByText('done', { exact: true }).nth(9).waitFor();
});

for (const hasListsRoute of [true, false]) {
  test(`servers that hang fail alone, with${hasListsRoute ? '' : 'out'} the combined route`, async (t) => {
    // Asked for alone, each list that hangs takes a connection, and so do the notices.
    const hung = hasListsRoute ? 10 : 4;
    const servers = Array.from({ length: 30 }, (_, i) => [
      `s${i}`,
      i < hung ? () => new Promise(() => {}) : [tool('x')],
    ]);
    const before = (_, path) =>
      !hasListsRoute && path === '/api/lists' && new Response(null, { status: 404 });
    const site = await serveSite(t, {
      handler: { adapter: fakeAdapter(Object.fromEntries(servers)) },
      before,
    });
    const page = await (await newUser(t, browser)).open(site.pageUrl(''));
    const statuses = await page.evaluate(async () => {
      const catalog = new window.kit.ToolCatalog(window.kit.fetchAdapter('/api'), {
        timeoutMs: 2_000,
      });
      await catalog.refresh();
      return catalog.servers.map(({ status, error }) => error?.reason ?? status).sort();
    });
    assert.deepEqual(statuses, [...Array(30 - hung).fill('ready'), ...Array(hung).fill('timeout')]);
  });
}
