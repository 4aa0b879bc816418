// Sign-in in a real browser, against a real authorization server.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import axe from 'axe-core';
import { errorFor } from '../../src/core/errors.ts';
import { fakeAdapter, tool } from '../node/support/fake-adapter.js';
import { deferred, until } from '../node/support/until.js';
import { respond } from '../support/site.js';
import { launchChromium } from '../support/browsers.js';
import { newUser, rowOf, serveSite } from './support/deployed.js';
import { appIn } from './support/kit-page.js';
import { loginServer } from './support/login-server.js';
import { protectedServer } from './support/protected-server.js';

const browser = await launchChromium();
after(() => browser.close());

const catalog = (more = '') =>
  `<mcp-tool-catalog mcp-url="MCP" auth="oauth" try-it ${more}></mcp-tool-catalog>`;
const frame = (name) =>
  `<mcp-app-frame id="${name}" mcp-url="MCP" auth="oauth" tool="${name}" auto-call></mcp-app-frame>`;

/** Runs in the page. It writes down every event of the kit, with all that its error holds. */
function recordEvents() {
  window.events = [];
  const expand = (_, value) =>
    value instanceof Error ? { ...value, message: value.message, cause: value.cause } : value;
  const { dispatchEvent } = EventTarget.prototype;
  EventTarget.prototype.dispatchEvent = function (event) {
    window.events.push(JSON.stringify({ ...event }, expand));
    return dispatchEvent.call(this, event);
  };
}

async function setUp(t, body, options = {}) {
  const site = await serveSite(t, options.site ?? {});
  const login = await loginServer(t, options.login?.(site));
  const mcp = await protectedServer(t, { ...login, ...options.tokens }, options);
  const user = await newUser(t, browser);
  await user.addInitScript(recordEvents);
  /** All that went into a URL or the console. */
  const trail = [];
  const uncaught = [];
  user.on('request', (request) => trail.push(request.url()));
  user.on('console', (line) => trail.push(line.text()));
  user.on('weberror', (error) => uncaught.push(error.error().message));
  t.after(() => assert.deepEqual(uncaught, []));
  const url = site.pageUrl(body.replaceAll('MCP', mcp.url), options.path);
  return { site, login, mcp, user, trail, url, page: await user.open(url) };
}

const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const shows = (scope, text) => scope.getByText(text).first().waitFor();
const stored = (page) =>
  page.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }]));
const failsWith = (page, reason) =>
  page.waitForFunction((reason) => window.failures.some((each) => each.reason === reason), reason);

async function openPopup(page, scope = page) {
  const [popup] = await Promise.all([
    page.context().waitForEvent('page'),
    button(scope, 'Sign in').first().click(),
  ]);
  return popup;
}

/** Presses a button of the login page, and waits for the popup to close by itself. */
async function answer(popup, choice = 'User a') {
  await button(popup, choice).click({ noWaitAfter: true });
  await until(() => popup.isClosed());
}

const signIn = async (page, choice, scope) => answer(await openPopup(page, scope), choice);

/** Calls `note` several times at once, through an adapter of the page's own. */
const callNotes = (page, mcp, count = 1) =>
  page.evaluate(
    ([url, length]) => {
      window.adapter ??= window.kit.connectAdapter(url, { id: 'notes' });
      const call = (_, index) =>
        window.adapter
          .callTool({ server: 'notes', name: 'note', arguments: { text: `${index}` } })
          .then(
            () => 'ran',
            ({ reason }) => reason,
          );
      return Promise.all(Array.from({ length }, call));
    },
    [mcp.url, count],
  );

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run('mcp-tool-catalog, mcp-app-frame', { iframes: false }),
  );
  assert.deepEqual(
    violations.map(({ id }) => id),
    [],
  );
}

for (const revision of [2025, 2026]) {
  test(`${revision}: one sign-in at the list serves every element, until sign-out`, async (t) => {
    const { page, user, login, mcp } = await setUp(t, catalog() + catalog() + frame('note'), {
      revision,
    });
    await until(async () => (await button(page, 'Sign in').count()) === 3);
    await assertAccessible(page);
    assert.deepEqual([user.pages().length, login.registrations, login.logins], [1, 0, []]);

    const popup = await openPopup(page);
    await shows(page, 'Finish in the sign-in window');
    await button(popup, 'User a').waitFor();
    assert.equal(await popup.evaluate(() => window.opener), null);
    await answer(popup);
    await until(async () => (await rowOf(page, 'note').count()) === 2);
    await shows(page, 'Ran note');
    await assertAccessible(page);
    assert.deepEqual([login.registrations, login.logins.length, mcp.runs], [1, 1, ['a note']]);
    const [{ code_challenge_method, resource, scope }] = login.logins;
    assert.deepEqual(
      [code_challenge_method, resource, scope],
      ['S256', mcp.url, 'read offline_access'],
    );

    const goodbye = deferred();
    mcp.before = (message, token) => void (!message.method && token && goodbye.resolve(token));
    await button(page, 'Sign out').first().click();
    await until(async () => (await button(page, 'Sign in').count()) === 3);
    assert.equal(
      (await rowOf(page, 'note').count()) + (await page.getByText('Ran note').count()),
      0,
    );
    assert.equal(await button(page, 'Sign out').count(), 0);
    assert.equal(login.secrets.length, 2);
    for (const token of login.secrets) {
      await until(async () => !(await login.isLive(token)));
      assert.ok(!(await stored(page)).includes(token));
    }
    if (revision === 2025) assert.equal(await goodbye.promise, login.secrets[0]);
  });

  test(`${revision}: a sign-in at Run keeps the draft, and only Retry runs the tool`, async (t) => {
    const { page, mcp } = await setUp(t, catalog('selected="note"'), {
      revision,
      publicLists: true,
    });
    const field = page.getByRole('textbox', { name: 'text' });
    await field.fill('draft');
    await button(page, 'Run').click();
    await signIn(page);
    await shows(page, 'You are signed in');
    await assertAccessible(page);
    assert.deepEqual(await callNotes(page, mcp), ['ran']);
    assert.deepEqual([await field.inputValue(), mcp.runs], ['draft', ['a note 0']]);
    await button(page, 'Retry').click();
    await shows(page, 'Ran note');
    assert.deepEqual(mcp.runs, ['a note 0', 'a note draft']);
  });

  test(`${revision}: requests that meet an expired token share one refresh`, async (t) => {
    const { page, login, mcp } = await setUp(t, catalog(), { revision });
    await signIn(page);
    await rowOf(page, 'note').waitFor();
    await callNotes(page, mcp);
    for (const round of [1, 2]) {
      mcp.runs.length = 0;
      await login.expire();
      // One refusal comes late, when another request already has the new token.
      mcp.before = async ({ params }) =>
        void (params?.arguments?.text === '2' && (await until(() => mcp.runs.length)));
      assert.deepEqual(await callNotes(page, mcp, 3), ['ran', 'ran', 'ran']);
      assert.deepEqual([login.refreshes, mcp.runs.length], [round, 3]);
      // The rotated refresh token must have been stored.
      await page.reload();
      await rowOf(page, 'note').waitFor();
      await callNotes(page, mcp);
    }
    assert.equal(login.logins.length, 1);
  });

  test(`${revision}: step-up asks for that tool's scope, and a refusal keeps the sign-in`, async (t) => {
    const { page, login, mcp, trail } = await setUp(
      t,
      catalog() + frame('write') + frame('admin'),
      { revision },
    );
    const [write, admin] = [page.locator('#write'), page.locator('#admin')];
    await signIn(page);
    await shows(write, 'the permission "write"');
    await shows(admin, 'the permission "admin"');
    await signIn(page, 'Refuse', admin);
    await shows(admin, 'The sign-in was refused');
    assert.deepEqual(await callNotes(page, mcp), ['ran']);
    await signIn(page, 'User a', write);
    await button(write, 'Retry').click();
    await shows(write, 'Ran write');
    assert.deepEqual(
      login.logins.map(({ scope }) => scope.replace(' offline_access', '')),
      ['read', 'read admin', 'read write'],
    );
    assert.deepEqual(mcp.runs, ['a note 0', 'a write']);
    const seen = [...trail, ...(await page.evaluate(() => window.events))].join();
    assert.match(seen, /"requiredScope":"write"/);
    for (const token of login.secrets) assert.ok(!seen.includes(token));
  });
}

test("an app's refused call offers a sign-in beside it, and no token reaches the app", async (t) => {
  const body = frame('view').replace('auto-call', '');
  const { page, login, mcp, trail } = await setUp(t, body, { publicLists: true });
  const [app, notice] = [appIn(page.locator('#view')), page.locator('[part=notice]')];
  await button(app, 'Save').click();
  await shows(app, 'Refused');
  await notice.waitFor();
  await assertAccessible(page);
  await button(notice, 'Dismiss').click();
  await notice.waitFor({ state: 'detached' });
  await button(app, 'Save').click();
  await signIn(page, 'User a', notice);
  await notice.waitFor({ state: 'detached' });
  await shows(app, 'Refused');
  await button(app, 'Save').click();
  await shows(app, 'Saved');
  assert.deepEqual(mcp.runs, ['a note app']);

  mcp.before = (_, token) => new Response(`Crashed on ${token}`, { status: 500 });
  await button(app, 'Save').click();
  await failsWith(page, 'server-error');
  await shows(app, 'Refused');
  const inApp = await app.locator('html').evaluate(() => {
    try {
      return JSON.stringify([window.heard, { ...sessionStorage }]);
    } catch {
      return JSON.stringify(window.heard);
    }
  });
  const seen = [inApp, ...trail, ...(await page.evaluate(() => window.events))].join();
  assert.match(seen, /Crashed on/);
  for (const token of login.secrets) assert.ok(!seen.includes(token));
});

test('a reload keeps the sign-in, and neither a second tab nor a second user has it', async (t) => {
  const { page, user, url, mcp } = await setUp(t, catalog());
  const tab = await user.open(url);
  const waiting = await openPopup(tab);
  await button(waiting, 'User b').waitFor();
  await signIn(page);
  await rowOf(page, 'note').waitFor();
  await page.reload();
  await rowOf(page, 'note').waitFor();
  await shows(tab, 'Finish in the sign-in window');
  assert.deepEqual(await callNotes(tab, mcp), ['signed-out']);

  const other = await (await newUser(t, browser)).open(url);
  await signIn(other, 'User b');
  await rowOf(other, 'note').waitFor();
  for (const each of [other, page]) await callNotes(each, mcp);
  assert.deepEqual(mcp.runs, ['b note 0', 'a note 0']);
});

test('resetCaches signs out, and ends a sign-in that is under way', async (t) => {
  const { page, login } = await setUp(t, catalog());
  const popup = await openPopup(page);
  await button(popup, 'User a').waitFor();
  await page.evaluate(() => window.kit.resetCaches());
  await page.getByText('Finish in the sign-in window').waitFor({ state: 'detached' });
  if (!popup.isClosed()) await popup.close();
  await signIn(page);
  await rowOf(page, 'note').waitFor();
  await page.reload();
  await rowOf(page, 'note').waitFor();
  await page.evaluate(() => window.kit.resetCaches());
  await button(page, 'Sign in').waitFor();
  await until(async () => !(await login.isLive(login.secrets[1])));
});

test('a sign-out cancels a running call before it revokes the token', async (t) => {
  const { page, login, mcp } = await setUp(t, catalog('selected="note"'), { revision: 2025 });
  await signIn(page);
  const [arrived, wasLive] = [deferred(), deferred()];
  mcp.before = async ({ method }) => {
    if (method === 'tools/call') await (arrived.resolve(), wasLive.promise);
    if (method !== 'notifications/cancelled') return;
    wasLive.resolve(await login.isLive(login.secrets[1]));
  };
  await page.locator('[part=run]').click();
  await arrived.promise;
  await button(page, 'Sign out').click();
  assert.equal(await wasLive.promise, true);
  await until(async () => !(await login.isLive(login.secrets[1])));
});

test("a late refusal of the last user's call is not sent again as the next user", async (t) => {
  const { page, user, mcp } = await setUp(t, catalog());
  await signIn(page);
  await rowOf(page, 'note').waitFor();
  const [arrived, release] = [deferred(), deferred()];
  mcp.before = ({ method }) => method === 'tools/call' && (arrived.resolve(), release.promise);
  const late = callNotes(page, mcp);
  await arrived.promise;
  await button(page, 'Sign out').click();
  await user.clearCookies();
  await signIn(page, 'User b');
  await rowOf(page, 'note').waitFor();
  release.resolve();
  assert.deepEqual([await late, await callNotes(page, mcp)], [['signed-out'], ['ran']]);
  assert.deepEqual(mcp.runs, ['b note 0']);
});

for (const refresh of [false, true]) {
  test(`expiry ${refresh ? 'of the refresh token too' : 'with no refresh token'} asks again`, async (t) => {
    const { page, login, mcp } = await setUp(t, catalog('selected="note"'), {
      login: () => ({ refresh }),
    });
    await signIn(page);
    await button(page, 'Run').waitFor();
    // The list is checked again once the stream of notices is open. It is Run that must meet the expiry.
    mcp.publicLists = true;
    await login.expire();
    await login.expire('RefreshToken');
    await button(page, 'Run').click();
    await button(page, 'Sign in').waitFor();
    assert.equal(await page.locator('.invitation .issue').count(), 0);
    assert.ok(!(await stored(page)).includes(login.secrets[0]));
    assert.deepEqual([login.logins.length, login.refreshes], [1, Number(refresh)]);
    await signIn(page);
    await button(page, 'Retry').click();
    await shows(page, 'Ran note');
    assert.deepEqual(mcp.runs, ['a note']);
  });
}

test('a login server that is down for a while does not sign the user out', async (t) => {
  const { page, login } = await setUp(t, catalog());
  await signIn(page);
  await rowOf(page, 'note').waitFor();
  await login.expire();
  login.tokenAnswer = { status: 503, body: 'Down' };
  await page.reload();
  await shows(page, 'its login server gave none');
  login.tokenAnswer = undefined;
  await rowOf(page, 'note').waitFor();
  assert.equal(login.logins.length, 1);
});

test('a server that refuses every token says so, and starts no loop', async (t) => {
  const { page, user, login, mcp } = await setUp(t, catalog(), {
    tokens: { accessOf() {} },
  });
  await page.clock.install();
  await signIn(page);
  await shows(page, 'The server refused this token');
  const counts = () => [user.pages().length, login.logins.length, login.refreshes, mcp.refusals];
  const before = counts();
  await page.clock.runFor(120_000);
  // A request that those minutes have started would arrive before this one.
  await page.evaluate((url) => fetch(url).then(() => {}), mcp.url);
  assert.deepEqual(counts(), [1, 1, before[2], before[3] + 1]);
});

test('oauth-client-id and oauth-redirect-url replace registration and the default page', async (t) => {
  const path = '/auth/oauth-callback.html';
  const { page, login } = await setUp(t, catalog(`oauth-redirect-url="${path}"`), {
    login: ({ url }) => ({
      registration: false,
      clients: [{ client_id: 'docs', redirect_uris: [url + path] }],
    }),
  });
  await button(page, 'Sign in').click();
  await shows(page, 'register one and set oauth-client-id');
  await page
    .locator('mcp-tool-catalog')
    .evaluate((element) => element.setAttribute('oauth-client-id', 'docs'));
  await signIn(page);
  await rowOf(page, 'note').waitFor();
  assert.deepEqual([login.registrations, login.logins[0].client_id], [0, 'docs']);
});

test('the classic script returns to the page beside it', async (t) => {
  const before = (request, pathname) =>
    pathname === '/docs/classic' &&
    respond(
      `<!doctype html><script src="/kit/mcp-web-components.iife.js"></script>
      <script>window.kit = McpWebComponents</script>${new URL(request.url).searchParams.get('body')}`,
      '.html',
    );
  const { page, site, login } = await setUp(t, catalog(), {
    site: { before },
    path: '/docs/classic',
  });
  await signIn(page);
  await rowOf(page, 'note').waitFor();
  assert.equal(login.logins[0].redirect_uri, `${site.url}/kit/oauth-callback.html`);
});

test('a callback page on another origin, or no URL at all, is named as the fault', async (t) => {
  const { page, user, login } = await setUp(t, catalog());
  for (const url of [`${login.url}/oauth-callback.html`, 'http://']) {
    await page.locator('mcp-tool-catalog').evaluate((element, url) => {
      window.failures.length = 0;
      element.oauthRedirectUrl = url;
    }, url);
    await button(page, 'Sign in').click();
    await failsWith(page, 'bad-property');
  }
  await shows(page, 'set oauth-redirect-url');
  assert.equal(user.pages().length, 1);
});

test('a blocked popup, a closed popup and a refusal each say so', async (t) => {
  const { page } = await setUp(t, catalog());
  await page.evaluate(() => {
    const { open } = window;
    window.open = () => ((window.open = open), null);
  });
  await button(page, 'Sign in').click();
  await shows(page, 'The sign-in window was blocked');
  await assertAccessible(page);

  const popup = await openPopup(page);
  await button(popup, 'User a').waitFor();
  // The page must get to look at the open window twice.
  await page.waitForFunction(() => (window.looks = (window.looks ?? 0) + 1) > 4, null, {
    polling: 50,
  });
  await popup.close();
  await shows(page, 'The sign-in was not finished');

  await signIn(page, 'Refuse');
  await shows(page, 'The sign-in was refused');
  await signIn(page);
  await rowOf(page, 'note').waitFor();
  assert.deepEqual(await page.evaluate(() => window.failures.map(({ reason }) => reason)), [
    'signed-out',
    'popup-blocked',
    'popup-closed',
    'declined',
  ]);
});

test('a login page that cuts window.opener still signs in', async (t) => {
  const { page, login } = await setUp(t, catalog());
  login.loginHeaders = { 'cross-origin-opener-policy': 'same-origin' };
  await page.evaluate(() => {
    const { open } = window;
    window.open = (...args) => (window.popup = open(...args));
    // Playwright gives every page the focus. For a user, it goes to the popup.
    document.hasFocus = () => ((window.wasAsked = window.popup?.closed), false);
  });
  const popup = await openPopup(page);
  await page.waitForFunction(() => window.wasAsked);
  assert.equal(await page.evaluate(() => window.failures.length), 1);
  // The user looks at the page in between, which cannot be told from closing the popup.
  await page.evaluate(() => (document.hasFocus = () => true));
  await failsWith(page, 'popup-closed');
  await answer(popup);
  await rowOf(page, 'note').waitFor();
});

test('a faulty answer or login server ends in a coded error, and signs nobody in', async (t) => {
  const { page, user, login, trail } = await setUp(t, catalog());
  const SECRET = 'secret-of-the-login-server';
  const faults = [
    [/\(state\)/, { editAnswer: (params) => params.set('state', 'forged') }],
    [/\(iss\)/, { editAnswer: (params) => params.set('iss', 'https://other.invalid') }],
    [/\(iss\)/, { editAnswer: (params) => params.delete('iss') }],
    [
      /invalid_grant/,
      { tokenAnswer: { status: 400, body: { error: 'invalid_grant', error_description: SECRET } } },
    ],
    [
      /no usable token/,
      { tokenAnswer: { body: { token_type: 'Bearer', access_token: `${SECRET}\nx` } } },
    ],
    [
      /cannot be used|not https/,
      {
        editMetadata: (data) =>
          (data.authorization_endpoint = 'javascript:console.log("Script "+"ran")//'),
      },
    ],
    [/not https/, { editMetadata: (data) => (data.authorization_endpoint = 'about:blank') }],
  ];
  for (const [message, fault] of faults) {
    Object.assign(login, { editAnswer: null, tokenAnswer: null, editMetadata: null }, fault);
    await page.evaluate(() => (window.failures.length = 0));
    if (fault.editMetadata) await button(page, 'Sign in').click();
    else await signIn(page);
    await failsWith(page, 'sign-in-failed');
    assert.match(await page.locator('.invitation .issue').innerText(), message);
    await until(() => user.pages().length === 1);
  }
  assert.deepEqual(login.secrets, []);
  const seen = [...trail, ...(await page.evaluate(() => window.events)), await stored(page)].join();
  assert.doesNotMatch(seen, new RegExp(`${SECRET}|Script ran`));
});

const PASTED = { accessOf: (token) => token === 'good-token' && { accountId: 'a', scope: 'read' } };

async function paste(page, text) {
  await page.getByLabel('Access token').fill(text);
  await page.keyboard.press('Enter');
}

test('auth="bearer" takes a pasted token, and says when it is refused', async (t) => {
  const { page, trail } = await setUp(t, catalog().replace('oauth', 'bearer'), { tokens: PASTED });
  await paste(page, 'Bearer ');
  await shows(page, 'A token is one word');
  await paste(page, 'wrong-token');
  await shows(page, 'The server refused this token');
  await assertAccessible(page);
  await paste(page, ' Bearer "good-token" ');
  await rowOf(page, 'note').waitFor();
  assert.doesNotMatch(
    [...trail, ...(await page.evaluate(() => window.events))].join(),
    /(good|wrong)-token/,
  );
  await page.reload();
  await button(page, 'Sign out').click();
  await page.getByLabel('Access token').waitFor();
  assert.doesNotMatch(await stored(page), /-token/);
});

test('a token that is refused at Run is asked for again there', async (t) => {
  const body = frame('note').replace('oauth', 'bearer');
  const { page, mcp } = await setUp(t, body, { tokens: PASTED, publicLists: true });
  await paste(page, 'wrong-token');
  await button(page, 'Retry').click();
  await shows(page, 'The server refused this token');
  await paste(page, 'good-token');
  await button(page, 'Retry').click();
  await shows(page, 'Ran note');
  assert.deepEqual(mcp.runs, ['a note']);
});

const OWN_LOGINS = [
  ['one server', ['locked'], 'locked'],
  ['several servers', ['open', 'locked'], 'locked'],
  ['a refused list of servers', ['locked'], undefined],
];
for (const [name, ids, server] of OWN_LOGINS) {
  test(`handlers.signIn works over api-url with ${name}`, async (t) => {
    const adapterFor = (isSignedIn) =>
      fakeAdapter(
        Object.fromEntries(
          ids.map((id) => [
            id,
            () => {
              if (id === 'locked' && !isSignedIn)
                throw errorFor('signed-out', 'Link your account.');
              return [tool(`${id}_tool`)];
            },
          ]),
        ),
      );
    const [guest, member] = [adapterFor(false), adapterFor(true)];
    const handler = {
      adapter: ({ headers }) => (headers.has('cookie') ? member : guest),
      authorize: ({ headers }) => !!server || headers.has('cookie') || 'signed-out',
    };
    const site = await serveSite(t, { handler });
    const user = await newUser(t, browser);
    const page = await user.open(
      site.pageUrl('<mcp-tool-catalog api-url="/api"></mcp-tool-catalog>'),
    );
    await button(page, 'Retry').waitFor();
    assert.equal(await button(page, 'Sign in').count(), 0);
    await page.locator('mcp-tool-catalog').evaluate((element) => {
      window.asked = [];
      element.handlers = {
        async signIn({ server }) {
          if (window.asked.push(server) === 1) throw new Error('Wrong password.');
          document.cookie = 'user=a';
        },
      };
    });
    await button(page, 'Sign in').click();
    await shows(page, 'Wrong password.');
    await assertAccessible(page);
    await button(page, 'Sign in').click();
    for (const id of ids) await rowOf(page, `${id}_tool`).waitFor();
    assert.deepEqual(await page.evaluate(() => window.asked), [server, server]);
    assert.equal(await page.locator('[part=error], [part=sign-out]').count(), 0);
  });
}

for (const tag of ['mcp-tool-catalog', 'mcp-tool-form']) {
  test(`the oauth-scope of <${tag}> is asked for as it is, with no prompt`, async (t) => {
    const attributes = 'mcp-url="MCP" auth="oauth" oauth-scope="read write offline_access"';
    const { page, login } = await setUp(t, `<${tag} ${attributes} tool="note"></${tag}>`);
    await signIn(page);
    await page.locator('[part=tool], [part=run]').first().waitFor();
    const [{ scope, prompt }] = login.logins;
    assert.deepEqual([scope, prompt], ['read write offline_access', undefined]);
  });
}

test('after a sign-in that led nowhere, the next one registers again, also after a reload', async (t) => {
  const { page, user, login } = await setUp(t, catalog());
  await signIn(page);
  await button(page, 'Sign out').click();
  await login.forgetClients();
  const [popup] = await Promise.all([user.waitForEvent('page'), button(page, 'Sign in').click()]);
  await popup.getByText('invalid_client').waitFor();
  await popup.close();
  await page.reload();
  await signIn(page);
  await rowOf(page, 'note').waitFor();
  assert.equal(login.registrations, 2);
});

test('a second sign-in and a second tab use the client that is registered', async (t) => {
  const { page, user, url, login } = await setUp(t, catalog());
  await signIn(page);
  await button(page, 'Sign out').click();
  await signIn(page);
  const tab = await user.open(url);
  await signIn(tab);
  for (const each of [page, tab]) await rowOf(each, 'note').waitFor();
  assert.deepEqual([login.registrations, login.logins.length], [1, 3]);
});

test('a step-up revokes the sign-in that it replaces', async (t) => {
  const { page, login, mcp } = await setUp(t, frame('write'));
  await signIn(page);
  await shows(page, 'the permission "write"');
  const first = [...login.secrets];
  await signIn(page);
  for (const token of first) await until(async () => !(await login.isLive(token)));
  assert.deepEqual([first.length, await callNotes(page, mcp)], [2, ['ran']]);
});

test("a challenge in a tool's result offers a sign-in for its scope", async (t) => {
  const { page, login, mcp } = await setUp(t, catalog('selected="note"'), {
    revision: 2025,
    publicLists: true,
  });
  const challenge = `Bearer scope="read write", resource_metadata="${new URL('/about', mcp.url)}"`;
  const result = {
    isError: true,
    content: [{ type: 'text', text: 'Link your account.' }],
    _meta: { 'mcp/www_authenticate': [challenge] },
  };
  mcp.before = ({ id, method }, token) =>
    method === 'tools/call' && !token && Response.json({ jsonrpc: '2.0', id, result });
  await button(page, 'Run').click();
  await shows(page, 'Link your account.');
  await signIn(page);
  await button(page, 'Retry').click();
  await shows(page, 'Ran note');
  assert.equal(login.logins[0].scope, 'read write offline_access');
});

for (const revision of [2025, 2026]) {
  test(`${revision}: a sign-in that is revoked elsewhere clears the list`, async (t) => {
    const { page, login, mcp } = await setUp(t, catalog(), { revision });
    await signIn(page);
    await rowOf(page, 'note').waitFor();
    await login.expire();
    await login.expire('RefreshToken');
    mcp.sessions?.clear();
    mcp.dropConnections();
    await button(page, 'Sign in').waitFor();
    assert.equal(await rowOf(page, 'note').count(), 0);
  });
}
