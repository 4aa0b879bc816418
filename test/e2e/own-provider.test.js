// A page's own OAuth provider, against a real authorization server.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectAdapter } from 'mcp-web-components/client';
import { until } from '../node/support/until.js';
import { logIn, loginServer } from './support/login-server.js';
import { protectedServer } from './support/protected-server.js';

const REDIRECT_URL = 'http://127.0.0.1/callback';

function newProvider() {
  const saved = {};
  const redirects = [];
  const provider = Object.freeze({
    redirectUrl: REDIRECT_URL,
    clientMetadata: {
      redirect_uris: [REDIRECT_URL],
      grant_types: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_method: 'none',
    },
    state: () => crypto.randomUUID(),
    clientInformation: () => saved.client,
    saveClientInformation: (client) => void (saved.client = client),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
    tokens: async () => saved.tokens,
    saveTokens: (tokens) => void (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
    invalidateCredentials: async (what) => void delete saved[what],
    redirectToAuthorization: (url) => void redirects.push(url),
  });
  return { provider, redirects };
}

async function setUp(t, revision) {
  const login = await loginServer(t);
  const mcp = await protectedServer(t, login, { revision, publicLists: true });
  const { provider, redirects } = newProvider();
  const connect = (more) => {
    const adapter = connectAdapter(mcp.url, { id: 'notes', authProvider: provider, ...more });
    t.after(() => adapter.close());
    return adapter;
  };
  return { login, mcp, redirects, connect };
}

const call = (adapter, name = 'note') =>
  adapter.callTool({ server: 'notes', name, arguments: {} }).then(
    () => 'ran',
    ({ reason }) => reason,
  );
const callTogether = async (adapter) => [
  ...new Set(await Promise.all([1, 2, 3, 4].map(() => call(adapter)))),
];

for (const revision of [2025, 2026]) {
  test(`${revision}: calls that are refused together get one redirect, which finishAuth ends`, async (t) => {
    const { login, mcp, redirects, connect } = await setUp(t, revision);
    const adapter = connect();
    assert.deepEqual(
      [await callTogether(adapter), await call(adapter)],
      [['signed-out'], 'signed-out'],
    );
    assert.deepEqual([redirects.length, login.registrations], [1, 1]);
    const query = await logIn(redirects[0], 'a');
    await assert.rejects(adapter.finishAuth(query.replace('state=', 'state=x')), {
      reason: 'sign-in-failed',
    });
    await adapter.finishAuth(query);
    assert.deepEqual([await call(adapter), mcp.runs], ['ran', ['a note']]);

    await login.expire();
    assert.deepEqual([await callTogether(adapter), login.refreshes], [['ran'], 1]);
    assert.deepEqual([await call(adapter, 'write'), redirects.length], ['signed-out', 2]);
    adapter.signOut();
    assert.equal(await call(adapter), 'signed-out');
  });
}

test('on the page that the user comes back to, requests wait for finishAuth', async (t) => {
  const { redirects, connect } = await setUp(t);
  await call(connect());
  const query = await logIn(redirects[0], 'a');
  const adapter = connect();
  const [outcome] = await Promise.all([call(adapter), adapter.finishAuth(query)]);
  assert.deepEqual([outcome, redirects.length], ['ran', 1]);
});

test('a user who has refused is not sent back until signIn is called', async (t) => {
  const { redirects, connect } = await setUp(t);
  await call(connect());
  const adapter = connect();
  await assert.rejects(adapter.finishAuth(await logIn(redirects[0], '')), { reason: 'declined' });
  assert.deepEqual([await call(adapter), redirects.length], ['signed-out', 1]);
  await adapter.signIn();
  assert.deepEqual([await call(adapter), redirects.length], ['signed-out', 2]);
});

test("signOut revokes the provider's tokens, and every request goes through the given fetch", async (t) => {
  const { login, redirects, connect } = await setUp(t);
  const paths = new Set();
  const adapter = connect({
    fetch: (url, init) => (paths.add(new URL(url).pathname), fetch(url, init)),
  });
  await call(adapter);
  await adapter.finishAuth(await logIn(redirects[0], 'a'));
  assert.equal(await call(adapter), 'ran');
  adapter.signOut();
  assert.equal(login.secrets.length, 2);
  for (const token of login.secrets) await until(async () => !(await login.isLive(token)));
  for (const path of ['/mcp', '/about', '/reg', '/token', '/token/revocation'])
    assert.ok(paths.has(path), path);
});

test("an error answer from another issuer is refused without showing that issuer's text", async (t) => {
  const { redirects, connect } = await setUp(t);
  await call(connect());
  const query = new URLSearchParams(await logIn(redirects[0], ''));
  query.set('error', 'server_error');
  query.set('error_description', 'Phone us');
  query.set('iss', 'https://other.invalid');
  await assert.rejects(connect().finishAuth(query), { message: /^[^P]*\(iss\)\.$/ });
});

test('a refused registration is named as a failed sign-in', async (t) => {
  const { login, connect } = await setUp(t);
  login.around = (context, next) => (context.path === '/reg' ? (context.status = 400) : next());
  assert.equal(await call(connect()), 'sign-in-failed');
});

test("auth: 'oauth' outside a browser says what to use instead", async () => {
  const adapter = connectAdapter('http://127.0.0.1/mcp', { auth: 'oauth' });
  await assert.rejects(adapter.signIn(), { reason: 'bad-property', message: /needs a browser/ });
});
