// The elements in Chromium, behind nginx and two instances of the handler.
import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { listen } from '../node/support/http.js';
import { until } from '../node/support/until.js';
import { launchChromium } from '../support/browsers.js';
import {
  SERVER_IDS,
  connectedAdapter,
  sharedStore,
  startInstance,
  startServers,
} from '../e2e/support/deployment.js';
import { startNginx } from '../e2e/support/nginx.js';

const browser = await launchChromium();
after(() => browser.close());

/** nginx's defaults, and deaf to the handler's request not to buffer. */
const BUFFERING = {
  'proxy_buffering off;': 'proxy_ignore_headers X-Accel-Buffering;',
  'proxy_http_version 1.1;': '',
};
const cutWhenIdle = (more = '') => ({
  'proxy_read_timeout 60s;': `proxy_read_timeout 2s; ${more}`,
});
/** Sends one route to a host of its own. `rest` is more of the server block. */
const routing = (route, host, settings = '', rest = '') => ({
  'location / {': `location = /api/mcp/${route} { proxy_pass http://${host}; ${settings} } ${rest} location / {`,
});
/** Too seldom to keep a connection from being cut. */
const RARE_HEARTBEATS = { heartbeatMs: 60_000 };

// Tall enough for every row, since the list draws only those in view.
const CATALOG = '<mcp-tool-catalog api-url="/api/mcp" style="height:1500px"></mcp-tool-catalog>';
const frameFor = (server, tool) =>
  `<mcp-app-frame api-url="/api/mcp" server="${server}" tool="${tool}"></mcp-app-frame>`;
const framesFor = (tool) => SERVER_IDS.map((id) => frameFor(id, tool)).join('');

/** Starts the servers and two instances. `optionsFor` gives each instance's handler options. */
async function startBackend(t, optionsFor = () => ({})) {
  const servers = await startServers(t);
  async function start() {
    const options = await optionsFor(servers);
    return startInstance(t, {
      ...options,
      adapter: options.adapter ?? (await connectedAdapter(t, servers)),
    });
  }
  const instances = [await start(), await start()];
  const all = Object.values(servers);
  return {
    servers,
    instances,
    hosts: instances.map(({ host }) => host),
    requests: (route) => instances.flatMap(({ requests }) => requests(route)),
    /** How many calls have reached each server, and how many it has seen cancelled. */
    runs: () => all.map(({ scenario }) => scenario.calls.length),
    cancelled: () => all.map(({ scenario }) => scenario.cancelled),
    finish: () => all.forEach(({ finish }) => finish()),
  };
}

/** A second proxy in front of one instance. It sends no byte of a call until the call has ended. */
const bufferingHop = async (t, host) =>
  (await startNginx(t, { upstreams: [host], changes: BUFFERING })).host;

async function openThrough(t, proxy, body) {
  const viewport = { width: 1280, height: 2000 };
  const context = await browser.newContext({ ignoreHTTPSErrors: true, viewport });
  t.after(() => context.close());
  const { origin } = await startNginx(t, proxy);
  const page = await context.newPage();
  page.setDefaultTimeout(15_000);
  await page.goto(`${origin}/?${new URLSearchParams({ body })}`);
  const protocol = await page.evaluate(
    () => performance.getEntriesByType('navigation')[0].nextHopProtocol,
  );
  assert.equal(protocol, proxy.http2 ? 'h2' : 'http/1.1');
  return page;
}

const frames = (page) => page.locator('mcp-app-frame');
const row = (page, name) => page.locator('[part~=tool]').getByText(name, { exact: true });
const untilCount = (locator, count) => until(async () => (await locator.count()) === count);
const untilListed = (page) => untilCount(row(page, 'echo'), SERVER_IDS.length);
const eachHas = (counts, least) => counts.every((count) => count >= least);

/** Starts every frame's call. The returned function waits for each one's text, or why it failed. */
async function callAll(page, args = {}) {
  await frames(page).evaluateAll((elements, given) => {
    window.sent = 0;
    addEventListener('mcp-tool-call', () => window.sent++);
    const calls = elements.map((frame) =>
      frame.call(given).then(
        ({ content }) => content[0]?.text ?? 'no text',
        (error) => error.reason ?? error.name,
      ),
    );
    void Promise.all(calls).then((outcomes) => (window.outcomes = outcomes));
  }, args);
  return () => until(() => page.evaluate(() => window.outcomes));
}

const statusOf = (page, path) => page.evaluate(async (url) => (await fetch(url)).status, path);

function testsOfBothProtocols(http2) {
  test('progress and notices arrive while their streams are open', async (t) => {
    const backend = await startBackend(t);
    const proxy = { http2, upstreams: backend.hosts };
    const page = await openThrough(t, proxy, framesFor('steps') + CATALOG);
    await untilListed(page);
    // Over nginx's own limit for a request body.
    const outcomes = await callAll(page, { padding: 'x'.repeat(1_100_000) });
    await untilCount(page.locator('progress[value="1"]'), 2);

    for (const [id, server] of Object.entries(backend.servers)) {
      await server.announceTool(`added_to_${id}`);
      await row(page, `added_to_${id}`).waitFor();
    }
    backend.finish();
    assert.deepEqual(await outcomes(), ['done', 'done']);
    assert.deepEqual(backend.runs(), [1, 1]);
    assert.equal(backend.requests('events').length, 1);
    for (const { requests } of backend.instances)
      assert.ok(['servers', 'lists', 'tools', 'tool-call'].flatMap(requests).length > 0);
  });

  test('heartbeats keep a quiet call and the notice stream from an idle cut', async (t) => {
    const backend = await startBackend(t, () => ({ heartbeatMs: 200 }));
    const changes = cutWhenIdle('proxy_next_upstream off;');
    const proxy = { http2, upstreams: backend.hosts, changes };
    const page = await openThrough(t, proxy, framesFor('steps') + CATALOG);
    await untilListed(page);
    const outcomes = await callAll(page);
    await untilCount(page.locator('progress[value="1"]'), 2);

    assert.equal(await statusOf(page, '/api/mcp/silent'), 504);
    await backend.servers.y2026.announceTool('added');
    await row(page, 'added').waitFor();
    backend.finish();
    assert.deepEqual(await outcomes(), ['done', 'done']);
    assert.equal(backend.requests('events').length, 1);
  });

  test('a proxy that buffers still lists every healthy server, and gives results', async (t) => {
    const hung = await listen(t, () => {});
    const backend = await startBackend(t, async (servers) => ({
      adapter: await connectedAdapter(t, servers, { hung }),
    }));
    const proxy = { http2, upstreams: backend.hosts, changes: BUFFERING };
    const page = await openThrough(t, proxy, CATALOG);
    await untilListed(page);
    // The combined request was held back, so each list was asked for alone.
    assert.ok(backend.requests('lists').length >= 1);
    assert.ok(backend.requests('tools').length >= 3);

    await page.evaluate(
      (html) => document.body.insertAdjacentHTML('afterbegin', html),
      framesFor('steps'),
    );
    const outcomes = await callAll(page);
    await until(() => eachHas(backend.runs(), 1));
    backend.finish();
    assert.deepEqual(await outcomes(), ['done', 'done']);
    assert.deepEqual(backend.runs(), [1, 1]);
  });

  test('an idle cut interrupts a call after one run, and the lists catch up', async (t) => {
    const backend = await startBackend(t, () => RARE_HEARTBEATS);
    const proxy = { http2, upstreams: backend.hosts, changes: cutWhenIdle() };
    const page = await openThrough(t, proxy, framesFor('hang') + CATALOG);
    await untilListed(page);
    const outcomes = await callAll(page);
    assert.deepEqual(await outcomes(), ['interrupted', 'interrupted']);
    await untilCount(frames(page).getByText('The tool may have run'), 2);

    // No notice is sent, as if it had fallen between two streams.
    const streams = backend.requests('events').length;
    for (const server of Object.values(backend.servers)) server.addTool('missed');
    await untilCount(row(page, 'missed'), 2);
    await until(() => backend.requests('events').length > streams);
    await until(() => eachHas(backend.cancelled(), 1));
    assert.deepEqual(backend.runs(), [1, 1]);
  });

  test('a proxy that gives up before the first byte is a timeout, after one run', async (t) => {
    const backend = await startBackend(t);
    const upstreams = await Promise.all(backend.hosts.map((host) => bufferingHop(t, host)));
    const proxy = { http2, upstreams: upstreams.map((host) => `${host} max_fails=0`) };
    const page = await openThrough(t, { ...proxy, changes: cutWhenIdle() }, framesFor('hang'));
    const outcomes = await callAll(page);
    assert.deepEqual(await outcomes(), ['timeout', 'timeout']);
    await untilCount(frames(page).getByText('The tool may have run'), 2);
    assert.equal(backend.requests('tool-call').length, 2);
    assert.deepEqual(backend.runs(), [1, 1]);
  });

  test('a call that nginx repeats on the other instance runs once', async (t) => {
    const callStore = sharedStore();
    const backend = await startBackend(t, () => ({ callStore, heartbeatMs: 200 }));
    const [first, second] = backend.instances;
    const proxy = {
      http2,
      upstreams: [`${await bufferingHop(t, first.host)} max_fails=0`, `${second.host} backup`],
      changes: cutWhenIdle('proxy_next_upstream timeout non_idempotent;'),
    };
    const page = await openThrough(t, proxy, framesFor('steps'));
    const outcomes = await callAll(page);
    await until(() => second.requests('tool-call').length === 2);
    backend.finish();
    assert.deepEqual(await outcomes(), ['done', 'done']);
    const idsAt = ({ requests }) => requests('tool-call').map(({ callId }) => callId);
    assert.deepEqual(idsAt(second).sort(), idsAt(first).sort());
    assert.deepEqual(backend.runs(), [1, 1]);
  });

  test('Cancel reaches the tool when it lands on the other instance', async (t) => {
    const callStore = sharedStore();
    const backend = await startBackend(t, () => ({ callStore }));
    const [first, second] = backend.instances;
    const changes = routing('cancel', second.host);
    const proxy = { http2, upstreams: [first.host], changes };
    const page = await openThrough(t, proxy, framesFor('hang'));
    const outcomes = await callAll(page);
    await until(() => eachHas(backend.runs(), 1));

    for (const frame of await frames(page).all())
      await frame.getByRole('button', { name: 'Cancel' }).click();
    assert.deepEqual(await outcomes(), ['AbortError', 'AbortError']);
    await until(() => eachHas(backend.cancelled(), 1));
    // The other instance is asked until it knows the effect. Only the older server confirms a cancel.
    await untilCount(frames(page).getByText('The call was cancelled.'), 1);
    await untilCount(frames(page).getByText('The server did not confirm'), 1);
    assert.deepEqual(
      [first.requests('cancel').length, second.requests('cancel').length > 1],
      [0, true],
    );
    assert.deepEqual(backend.runs(), [1, 1]);
  });

  const atOnce = http2 ? 10 : 3;
  test(`of ten slow calls ${atOnce} run at once, and the page's own request goes through`, async (t) => {
    const backend = await startBackend(t);
    const proxy = { http2, upstreams: backend.hosts };
    const page = await openThrough(t, proxy, framesFor('steps').repeat(5) + CATALOG);
    await untilListed(page);
    const outcomes = await callAll(page);
    await page.waitForFunction(() => window.sent === 10);
    await untilCount(page.locator('progress[value="1"]'), atOnce);

    const ping = () =>
      fetch('/ping', { signal: AbortSignal.timeout(10_000) }).then((r) => r.text());
    assert.equal(await page.evaluate(ping), 'pong');
    assert.equal(backend.requests('tool-call').length, atOnce);
    backend.finish();
    assert.deepEqual(await outcomes(), Array(10).fill('done'));
    assert.deepEqual(backend.runs(), [5, 5]);
  });

  test('two users sign in to one page in turn, and each sees only their own', async (t) => {
    const accounts = { ann: await startServers(t), bob: await startServers(t) };
    for (const [user, servers] of Object.entries(accounts)) {
      for (const server of Object.values(servers)) {
        server.addTool(`only_${user}`);
        server.finish();
      }
    }
    const userOf = (request) => /user=(\w+)/.exec(request.headers.get('cookie'))?.[1];
    const backend = await startBackend(t, async () => {
      const adapters = {
        ann: await connectedAdapter(t, accounts.ann),
        bob: await connectedAdapter(t, accounts.bob),
      };
      return {
        adapter: (request) => adapters[userOf(request)],
        authorize: (request) => (userOf(request) ? true : 'signed-out'),
        userOf,
      };
    });
    const proxy = { http2, upstreams: backend.hosts };
    const page = await openThrough(t, proxy, frameFor('y2025', 'steps') + CATALOG);
    const signedOut = page.locator('mcp-tool-catalog').getByText('You are signed out.');
    const result = frames(page).locator('[part=result]');
    const call = () =>
      frames(page).evaluate((frame) =>
        frame.call().then(
          () => 'ran',
          ({ reason }) => reason,
        ),
      );
    const becomeUser = (user) =>
      page.evaluate(async (name) => {
        await fetch(`/login?user=${name}`);
        (await import('/mcp-web-components.js')).resetCaches();
      }, user);
    await signedOut.waitFor();

    await becomeUser('ann');
    await untilCount(row(page, 'only_ann'), 2);
    assert.equal(await call(), 'ran');
    await result.waitFor();

    await becomeUser('bob');
    assert.deepEqual([await row(page, 'only_ann').count(), await result.count()], [0, 0]);
    await untilCount(row(page, 'only_bob'), 2);
    await accounts.bob.y2026.announceTool('new_for_bob');
    await row(page, 'new_for_bob').waitFor();
    assert.equal(await call(), 'ran');

    await becomeUser('');
    await signedOut.waitFor();
    assert.deepEqual([await page.locator('[part~=tool]').count(), await result.count()], [0, 0]);
    assert.equal(await call(), 'signed-out');
    for (const { y2025 } of Object.values(accounts))
      assert.deepEqual(y2025.scenario.calls, ['steps']);
  });
}

// The tests mostly wait for nginx's timeouts, so the two protocols run side by side.
describe('behind nginx', { concurrency: 2 }, () => {
  describe('on HTTP/1.1', { concurrency: 1 }, () => {
    testsOfBothProtocols(false);

    test('a call that Chromium repeats after its reused socket is cut runs once', async (t) => {
      const backend = await startBackend(t);
      const changes = routing(
        'tool-call',
        await bufferingHop(t, backend.hosts[0]),
        'proxy_read_timeout 2s; error_page 504 = @cut;',
        // 444 closes the socket without a response.
        'location @cut { return 444; }',
      );
      const proxy = { upstreams: backend.hosts, changes };
      const page = await openThrough(t, proxy, frameFor('y2025', 'steps') + CATALOG);
      await untilListed(page);
      // Leaves a used socket for the call. Chromium does not repeat a request on a new one.
      assert.equal(await statusOf(page, '/ping'), 200);
      let fetches = 0;
      page.on('request', (request) => (fetches += request.url().endsWith('/tool-call')));
      const outcomes = await callAll(page);
      await until(() => backend.requests('tool-call').length === 2);
      backend.finish();
      assert.deepEqual(await outcomes(), ['done']);
      const [sent, repeated] = backend.requests('tool-call');
      assert.deepEqual(repeated, sent);
      assert.deepEqual([fetches, backend.runs()], [1, [1, 0]]);
    });
  });

  describe('on HTTP/2', { concurrency: 1 }, () => {
    testsOfBothProtocols(true);

    test('notices arrive through a connected instance that has served no list', async (t) => {
      const backend = await startBackend(t);
      const [first, second] = backend.instances;
      const proxy = {
        http2: true,
        upstreams: [first.host],
        changes: routing('events', second.host),
      };
      const page = await openThrough(t, proxy, CATALOG);
      await untilListed(page);
      assert.equal(second.requests('events').length, 1);
      await backend.servers.y2026.announceTool('added');
      await row(page, 'added').waitFor();
    });
  });
});
