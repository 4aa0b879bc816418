// A user answers a real server's questions, over each kind of URL and both protocol revisions.
import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { connectAdapter } from 'mcp-web-components/client';
import { Asking, SAMPLE, form, visit } from '../node/support/asking.js';
import { sessionServer, sessionlessServer } from '../node/support/mcp-servers.js';
import { deferred, until } from '../node/support/until.js';
import { launchChromium, launchFullChromium } from '../support/browsers.js';
import { firstFailure, goBack, newUser, serveSite } from './support/deployed.js';
import { appIn } from './support/kit-page.js';

const browser = await launchChromium();
after(() => browser.close());

/** Calls `ask` as soon as it is connected, and shows the result. */
const askingApp = (rounds) => `<p>Waiting</p><script>
  const post = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  onmessage = ({ data }) => {
    if (data.id === 2) document.querySelector('p').textContent = data.result?.content[0].text ?? data.error.message;
    if (data.id !== 1) return;
    post({ method: 'ui/notifications/initialized' });
    post({ id: 2, method: 'tools/call', params: { name: 'ask', arguments: ${JSON.stringify({ rounds })} } });
  };
  post({ id: 1, method: 'ui/initialize', params: { protocolVersion: '2026-01-26', appInfo: { name: 'a', version: '1' }, appCapabilities: {} } });
</script>`;

const question = (page) => page.locator('[part=question]');
const accepted = (name) => JSON.stringify([[{ action: 'accept', content: { name } }]]);

async function answer(page, name) {
  await question(page).getByRole('textbox', { name: 'Your name' }).fill(name);
  await page.locator('[part=accept]').click();
}

for (const [revision, start] of [
  [2025, sessionServer],
  [2026, sessionlessServer],
]) {
  for (const source of ['mcp-url="/mcp"', 'api-url="/api"']) {
    async function setUp(t) {
      const asking = new Asking();
      const remote = await start(t, asking);
      const adapter = connectAdapter(remote.url, { id: 'main' });
      t.after(() => (asking.close(), adapter.close()));
      const site = await serveSite(t, { handler: { adapter }, mcpUrl: remote.url });
      const open = async (body, user) =>
        (user ?? (await newUser(t, browser))).open(site.pageUrl(body));
      return { asking, site, remote, open };
    }
    const frame = (name, input) =>
      `<mcp-app-frame ${source} tool="${name}" tool-input='${JSON.stringify(input)}' auto-call></mcp-app-frame>`;

    describe(`${revision}, ${source}`, () => {
      test('two users, one with two tabs, each answer their own question', async (t) => {
        const { asking, open } = await setUp(t);
        const first = await open(frame('ask', { rounds: [[form('For a')]] }));
        const pages = {
          a: first,
          b: await open(frame('task', { rounds: [[form('For b')]] }), first.context()),
          c: await open(frame('ask', { rounds: [[form('For c')]] })),
        };
        for (const [name, page] of Object.entries(pages))
          await question(page).getByText(`For ${name}`).waitFor();
        for (const [name, page] of Object.entries(pages)) {
          await answer(page, name);
          assert.equal(await page.locator('[part=result] pre').textContent(), accepted(name));
        }
        assert.equal(asking.starts.length, 3);
      });

      test("an app's call asks outside the app, which gets the result", async (t) => {
        const { asking, open } = await setUp(t);
        asking.html = askingApp([[form('From the app')]]);
        const page = await open(`<mcp-app-frame ${source} tool="view"></mcp-app-frame>`);
        await answer(page, 'x');
        await appIn(page.locator('mcp-app-frame')).getByText(accepted('x')).waitFor();
      });

      test("the catalog shows a task's status, and Cancel ends it on the server", async (t) => {
        const { asking, open } = await setUp(t);
        asking.hold();
        const page = await open(
          `<mcp-tool-catalog ${source} try-it selected="task"></mcp-tool-catalog>`,
        );
        await page.locator('[part=run]').click();
        await page.locator('[part=toolbar]').getByText('Counting').waitFor();
        await page.getByRole('button', { name: 'Cancel' }).click();
        await until(() => asking.hasCancelledTask());
      });

      test('a server that stops while the user thinks gives an error, and nothing runs again', async (t) => {
        const { asking, remote, open } = await setUp(t);
        const page = await open(frame('ask', { rounds: [[form('Name?')]] }));
        await question(page).waitFor();
        remote.stop();
        // An older server's call is still open, so its end is noticed without an answer.
        if (revision === 2026) await answer(page, 'x');
        assert.equal((await firstFailure(page)).code, 'adapter-failed');
        await page.locator('[part=error]').getByText('The tool may have run').waitFor();
        assert.deepEqual(asking.starts, ['ask']);
      });

      if (revision === 2025 && source.startsWith('api')) return;
      test("a request for a model goes to the page's createMessage", async (t) => {
        const page = await (await setUp(t)).open('');
        const reply = {
          role: 'assistant',
          model: 'scripted',
          content: { type: 'text', text: 'Hello' },
        };
        await page.evaluate(
          ([markup, message]) => {
            document.body.innerHTML = markup;
            document.body.firstChild.handlers = { createMessage: () => message };
          },
          [frame('ask', { rounds: [[SAMPLE]] }), reply],
        );
        assert.deepEqual(JSON.parse(await page.locator('[part=result] pre').textContent()), [
          [reply],
        ]);
      });
    });
  }
}

test('an answer that meets a sign-out or a dead network is sent again as typed, and runs once', async (t) => {
  const asking = new Asking();
  const adapter = connectAdapter((await sessionServer(t, asking)).url, { id: 'main' });
  t.after(() => (asking.close(), adapter.close()));
  let verdict = true;
  const site = await serveSite(t, { handler: { adapter, authorize: () => verdict } });
  const user = await newUser(t, browser);
  const input = JSON.stringify({ rounds: [[form('Name?')]] });
  const page = await user.open(
    site.pageUrl(
      `<div style="height: 60vh"></div><mcp-app-frame api-url="/api" tool="ask" tool-input='${input}' auto-call></mcp-app-frame>`,
    ),
  );
  await question(page).getByText('asking asks').waitFor();
  verdict = 'signed-out';
  await answer(page, 'Ada');
  await page.getByText('You are signed out', { exact: true }).waitFor();
  verdict = true;
  await user.setOffline(true);
  // Playwright's click would scroll the page, which makes the button wait again.
  const send = () => page.locator('[part=accept]:not([aria-disabled])').press('Enter');
  await send();
  await page.getByText('The server cannot be reached').waitFor();
  const [error, card] = await Promise.all(
    [page.locator('[part=error]'), question(page)].map((each) => each.boundingBox()),
  );
  assert.ok(error.y >= 0 && error.y + error.height <= card.y, 'the error is in view');
  assert.ok(card.y + card.height <= page.viewportSize().height, 'and so is the question');
  await user.setOffline(false);
  await send();
  assert.deepEqual(
    [await page.locator('[part=result] pre').textContent(), asking.starts],
    [accepted('Ada'), ['ask']],
  );
});

test("after a lost server, the catalog's Retry shows the answer as it was typed", async (t) => {
  const asking = new Asking();
  const remote = await sessionServer(t, asking);
  t.after(() => asking.close());
  const site = await serveSite(t, { mcpUrl: remote.url });
  const user = await newUser(t, browser);
  const page = await user.open(
    site.pageUrl('<mcp-tool-catalog mcp-url="/mcp" selected="ask" try-it></mcp-tool-catalog>'),
  );
  await page.getByRole('button', { name: 'JSON', exact: true }).click();
  await page.getByLabel('Arguments as JSON').fill(JSON.stringify({ rounds: [[form('Name?')]] }));
  await page.locator('[part~=run]').click();
  const name = question(page).getByRole('textbox', { name: 'Your name' });
  await name.fill('Ada');
  remote.stop();
  const retry = page.locator('mcp-app-frame').getByRole('button', { name: 'Retry' });
  await retry.waitFor();
  await remote.restart();
  await retry.click();
  assert.equal(await name.inputValue(), 'Ada');
  await name.fill('Ada L');
  await page.locator('[part=accept]').click();
  assert.equal(await page.locator('mcp-app-frame pre').textContent(), accepted('Ada L'));
});

test("a gateway's error without CORS headers does not say that the tool did not run", async (t) => {
  const adapter = connectAdapter((await sessionServer(t, new Asking())).url, { id: 'main' });
  t.after(() => adapter.close());
  const site = await serveSite(t, {});
  let isDown = false;
  function before({ method }, path) {
    isDown ||= method === 'POST' && path === '/api/tool-call';
    return isDown && new Response(null, { status: 502 });
  }
  const backend = await serveSite(t, { handler: { adapter, allowedOrigins: [site.url] }, before });
  const frame = `<mcp-app-frame api-url="${backend.url}/api" tool="ask" auto-call></mcp-app-frame>`;
  const page = await (await newUser(t, browser)).open(site.pageUrl(frame));
  assert.match((await firstFailure(page)).message, /a gateway.*The tool may have run/);
});

async function overSessions(t, name, input) {
  const asking = new Asking();
  const remote = await sessionServer(t, asking);
  const visits = [];
  const site = await serveSite(t, {
    mcpUrl: remote.url,
    before: ({ headers }, path) => void (path === '/pay' && visits.push(headers.get('referer'))),
  });
  const body = `<mcp-app-frame mcp-url="/mcp" tool="${name}" tool-input='${JSON.stringify(input(site))}' auto-call></mcp-app-frame>`;
  const user = await newUser(t, browser);
  return { asking, remote, site, visits, user, open: () => user.open(site.pageUrl(body)) };
}

test('a URL question shows the whole address, and opens it only on a click', async (t) => {
  const { site, visits, user, open } = await overSessions(t, 'ask', ({ url }) => ({
    rounds: [[visit(`${url}/pay?order=${'7'.repeat(300)}`)]],
  }));
  const page = await open();
  assert.equal(
    await question(page).locator('.visit code').innerText(),
    `${site.url}/pay?order=${'7'.repeat(300)}`,
  );
  assert.deepEqual(visits, []);
  const [opened] = await Promise.all([
    user.waitForEvent('page'),
    page.locator('[part=accept]').click(),
  ]);
  assert.equal(await page.locator('[part=result] pre').textContent(), '[[{"action":"accept"}]]');
  await opened.waitForLoadState();
  assert.deepEqual([visits, await opened.evaluate(() => opener)], [[null], null]);
});

test('a server that wants a visit first lets the user continue, without a second tab', async (t) => {
  const { asking, visits, open } = await overSessions(t, 'visit', ({ url }) => ({
    url: `${url}/pay`,
  }));
  const page = await open();
  await page.getByRole('button', { name: 'Open page' }).click();
  await page.getByRole('button', { name: 'Continue' }).waitFor();
  await until(() => visits.length);
  asking.hasVisited = true;
  await page.getByRole('button', { name: 'Continue' }).click();
  assert.deepEqual(
    [await page.locator('[part=result] pre').textContent(), visits.length],
    ['"visited"', 1],
  );
});

test("a question on the session's stream reaches a hidden tab, and a tab with no stream of its own", async (t) => {
  const { site, user, open } = await overSessions(t, 'ask', () => ({
    rounds: [[form('Name?')]],
    unrelated: true,
  }));
  for (let tab = 0; tab < 2; tab++) {
    await (
      await user.open(site.pageUrl('<mcp-tool-catalog mcp-url="/mcp"></mcp-tool-catalog>'))
    )
      .locator('[part=tool]')
      .first()
      .waitFor();
  }
  for (const hidden of [false, true]) {
    await user.addInitScript(
      (value) => Object.defineProperty(Document.prototype, 'hidden', { value, configurable: true }),
      hidden,
    );
    const page = await open();
    await answer(page, 'x');
    assert.equal(await page.locator('[part=result] pre').textContent(), accepted('x'));
    await until(() => site.open.size === 1);
  }
});

test('hostInfo is the name that an mcp-url server sees', async (t) => {
  const { site, user, remote } = await overSessions(t, '', () => ({}));
  const page = await user.open(site.pageUrl(''));
  await page.evaluate(() => {
    const properties = { mcpUrl: '/mcp', hostInfo: { name: 'Acme', version: '2' } };
    document.body.append(Object.assign(document.createElement('mcp-tool-catalog'), properties));
  });
  await page.locator('[part=tool]').first().waitFor();
  assert.deepEqual([...remote.sessions.values()][0].getClientVersion(), {
    name: 'Acme',
    version: '2',
  });
});

test('a page that comes back from the cache no longer shows the question that it withdrew', async (t) => {
  const asking = new Asking();
  const adapter = connectAdapter((await sessionServer(t, asking)).url, { id: 'main' });
  t.after(() => (asking.close(), adapter.close()));
  const site = await serveSite(t, { handler: { adapter } });
  const withCache = await launchFullChromium();
  const user = await newUser(t, withCache);
  t.after(() => withCache.close());
  const input = JSON.stringify({ rounds: [[form('Name?')]] });
  const page = await user.open(
    site.pageUrl(
      `<mcp-app-frame api-url="/api" tool="ask" tool-input='${input}' auto-call></mcp-app-frame>`,
    ),
  );
  // The first check of the question shows that the code which withdraws it has loaded.
  await page.waitForResponse('**/api/question');
  await page.goto(site.pageUrl('', '/other'));
  await until(() => asking.ended);
  const read = await goBack(page);
  const has = (name) =>
    read(`!!document.querySelector('mcp-app-frame').shadowRoot.querySelector('[part=${name}]')`);
  await until(() => has('run'));
  assert.equal(await has('question'), false);
  assert.deepEqual(asking.starts, ['ask']);
});

test('a frame that gets createMessage while its server is connecting does not fail', async (t) => {
  const asking = new Asking();
  const remote = await sessionServer(t, asking);
  t.after(() => asking.close());
  const [arrived, released] = [deferred(), deferred()];
  const before = (_, path) => (path === '/mcp' ? (arrived.resolve(), released.promise) : undefined);
  const site = await serveSite(t, { mcpUrl: remote.url, before });
  const input = JSON.stringify({ rounds: [[SAMPLE]] });
  const page = await (
    await newUser(t, browser)
  ).open(
    site.pageUrl(
      `<mcp-app-frame mcp-url="/mcp" tool="ask" tool-input='${input}' auto-call></mcp-app-frame>`,
    ),
  );
  await arrived.promise;
  await page.locator('mcp-app-frame').evaluate((frame) => {
    const content = { type: 'text', text: 'Hello' };
    frame.handlers = { createMessage: () => ({ role: 'assistant', model: 'scripted', content }) };
    return frame.updateComplete;
  });
  released.resolve();
  assert.match(await page.locator('[part=result] pre').textContent(), /Hello/);
  assert.deepEqual(await page.evaluate(() => window.failures), []);
});
