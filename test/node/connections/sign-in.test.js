// OAuth on the backend, through two instances that share a store.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileStore } from 'mcp-web-components/connections';
import { logIn, loginServer } from '../../e2e/support/login-server.js';
import { instance, signInThrough } from '../../e2e/support/own-servers.js';
import { tempFolder } from '../../support/temp-folder.js';
import { protectedServer } from '../../e2e/support/protected-server.js';
import { deferred, until } from '../support/until.js';

const server = 'server';

async function setUp(t, { loginOptions, offer, revision, ...options } = {}) {
  const login = await loginServer(t, loginOptions);
  const mcp = await protectedServer(t, login, { revision });
  const store = fileStore(tempFolder());
  const offered = offer && [{ id: server, url: mcp.url, ...offer }];
  const [one, two] = [1, 2].map(() => instance(t, { store, offered, ...options }));
  for (const user of ['alice', 'bob']) await one.connections.of(user).add({ url: mcp.url });
  return { login, mcp, store, one, two };
}

const call = ({ connections }, name = 'note', user = 'alice') =>
  connections
    .of(user)
    .adapter.callTool({ server, name })
    .then(
      () => 'ran',
      ({ reason }) => reason,
    );
const liveTokens = async (login) =>
  (await Promise.all(login.secrets.map(login.isLive))).filter(Boolean).length;

test('only the user who began a sign-in can finish it, on any instance, and only once', async (t) => {
  const { login, mcp, one, two } = await setUp(t);
  const { loginUrl } = await one.as('alice')('connection-sign-in', { server });
  await one.as('bob')('connection-sign-in', { server });
  const answer = { server, query: await logIn(loginUrl, 'a') };
  assert.equal((await two.as('bob')('connection-callback', answer)).error.reason, 'sign-in-failed');
  const both = await Promise.all(
    [one, two].map(({ as }) => as('alice')('connection-callback', answer)),
  );
  assert.equal(both.filter(({ error }) => error).length, 1);
  assert.deepEqual([await call(one), await call(one, 'note', 'bob')], ['ran', 'signed-out']);
  assert.deepEqual([mcp.runs, login.registrations], [['a note'], 1]);
});

test('two instances that meet an expired token renew it once', async (t) => {
  const { login, one, two } = await setUp(t);
  await signInThrough(one.as('alice'), server, 'a', two.as('alice'));
  for (const round of [1, 2, 3]) {
    await login.expire();
    const outcomes = await Promise.all([one, two, one, two].map((each) => call(each)));
    assert.deepEqual([[...new Set(outcomes)], login.refreshes], [['ran'], round]);
  }
});

test('a token is renewed when its time is up, without a refused request', async (t) => {
  const { login, mcp, one } = await setUp(t);
  login.around = async (context, next) => {
    await next();
    if (context.oidc?.params?.code && context.status === 200) context.body.expires_in = 0.001;
  };
  await signInThrough(one.as('alice'), server, 'a');
  const { refusals } = mcp;
  assert.deepEqual([await call(one), login.refreshes, mcp.refusals], ['ran', 1, refusals]);
});

test('a renewal outlasts a login server and a store that each fail once', async (t) => {
  const { login, store, one, two } = await setUp(t);
  await signInThrough(one.as('alice'), server, 'a');
  await login.expire();
  login.tokenAnswer = { status: 503, body: 'Down' };
  assert.equal(await call(one), 'unreachable');
  login.tokenAnswer = undefined;
  t.mock.method(store, 'replace', () => Promise.reject(new Error('Down')), { times: 1 });
  assert.equal(await call(one), 'ran');
  await login.expire();
  assert.equal(await call(two), 'ran');
});

test('a step-up asks for the scope that another instance was refused', async (t) => {
  const { login, one, two } = await setUp(t);
  await signInThrough(one.as('alice'), server, 'a');
  assert.equal(await call(one, 'write'), 'forbidden');
  await signInThrough(two.as('alice'), server, 'a');
  assert.deepEqual([await call(one, 'write'), await liveTokens(login)], ['ran', 2]);
});

test('removing a server ends its session and revokes its tokens', async (t) => {
  const { login, mcp, one } = await setUp(t, { revision: 2025 });
  await signInThrough(one.as('alice'), server, 'a');
  await call(one);
  await one.connections.of('alice').remove(server);
  assert.equal(await liveTokens(login), 0);
  assert.deepEqual(
    [...mcp.sessions.values()].filter(({ transport }) => transport),
    [],
  );
});

test('a server is removed while its login server hangs', { timeout: 20_000 }, async (t) => {
  const { login, one } = await setUp(t);
  await signInThrough(one.as('alice'), server, 'a');
  const release = deferred();
  login.around = (_, next) => release.promise.then(next);
  assert.deepEqual(await one.as('alice')('connection-remove', { server }), {});
  release.resolve();
  await until(async () => !(await liveTokens(login)));
});

test('a renewal that ends after a sign-out signs nobody in again', async (t) => {
  const { login, one, two } = await setUp(t);
  await signInThrough(one.as('alice'), server, 'a');
  await login.expire();
  const release = deferred();
  login.around = async (context, next) => {
    await next();
    if (context.path === '/token') await ((release.isDue = true), release.promise);
  };
  const late = call(one);
  await until(() => release.isDue);
  await two.as('alice')('connection-sign-out', { server });
  release.resolve();
  assert.notEqual(await late, 'ran');
  assert.equal(await call(two), 'signed-out');
  await until(async () => login.secrets.length === 4 && !(await liveTokens(login)));
});

const secret = 'secret-of-the-product';
const redirect_uris = ['http://127.0.0.1/oauth-callback.html'];
const WITH_CLIENT = {
  registration: false,
  clients: [
    {
      client_id: 'product',
      client_secret: secret,
      token_endpoint_auth_method: 'client_secret_basic',
      redirect_uris,
    },
  ],
};
const OFFER = { oauthClientId: 'product', oauthClientSecret: secret };

test("an offered server signs in with the host's client secret and exact scope", async (t) => {
  const { login, one } = await setUp(t, {
    loginOptions: WITH_CLIENT,
    offer: { ...OFFER, oauthScope: 'read write' },
  });
  const answers = [];
  const ask = async (...request) => answers[answers.push(await one.as('alice')(...request)) - 1];
  await signInThrough(ask, server, 'a');
  await ask('connections');
  const [{ scope, prompt }] = login.logins;
  assert.deepEqual([await call(one, 'write'), scope, prompt], ['ran', 'read write', undefined]);
  assert.ok(!JSON.stringify(answers).includes(secret));
});

test("the host's client secret goes only to the issuer that was set, or else first seen", async (t) => {
  const { login, mcp, store, one, two } = await setUp(t, {
    loginOptions: WITH_CLIENT,
    offer: OFFER,
  });
  await signInThrough(one.as('alice'), server, 'a');
  const other = await loginServer(t, WITH_CLIENT);
  mcp.metadata = { authorization_servers: [other.url] };
  const { error } = await two.as('bob')('connection-sign-in', { server });
  assert.match(error.message, new RegExp(`${other.url}, .* only with ${login.url}`));

  const moved = instance(t, {
    store,
    offered: [{ id: server, url: mcp.url, ...OFFER, issuer: `${other.url}/` }],
  });
  assert.deepEqual(await signInThrough(moved.as('bob'), server, 'b'), {});
  await login.expire();
  assert.deepEqual([await call(moved), login.refreshes], ['signed-out', 0]);
  mcp.metadata = undefined;
  assert.match(
    (await moved.as('bob')('connection-sign-in', { server })).error.message,
    /only with/,
  );
});

test("the host's client comes before its metadata document, and that before a registration", async (t) => {
  const clientMetadataUrl = 'https://product.invalid/client.json';
  const document = {
    client_id: clientMetadataUrl,
    client_name: 'Product',
    redirect_uris,
    grant_types: ['authorization_code', 'refresh_token'],
    token_endpoint_auth_method: 'none',
  };
  for (const [options, clientId] of [
    [{ loginOptions: { ...WITH_CLIENT, document }, offer: OFFER }, 'product'],
    [{ loginOptions: { document } }, clientMetadataUrl],
    [{ loginOptions: { document, registration: false } }, clientMetadataUrl],
    [{}, 'registered'],
  ]) {
    const { login, one } = await setUp(t, { clientMetadataUrl, ...options });
    await signInThrough(one.as('alice'), server, 'a');
    const used = login.registrations ? 'registered' : login.logins[0].client_id;
    assert.deepEqual([used, await call(one)], [clientId, 'ran']);
  }
  assert.throws(() => instance(t, { clientMetadataUrl: 'https://product.invalid' }), /a path/);
});

test('a sign-in that was abandoned or has failed gets a new client, on any instance', async (t) => {
  const { login, one, two } = await setUp(t);
  await signInThrough(one.as('alice'), server, 'a');
  await login.forgetClients();
  await one.as('bob')('connection-sign-in', { server });
  assert.equal(login.registrations, 1);
  login.tokenAnswer = { status: 401, body: { error: 'invalid_client' } };
  assert.match((await signInThrough(two.as('bob'), server, 'b')).error.message, /invalid_client/);
  login.tokenAnswer = undefined;
  await signInThrough(one.as('bob'), server, 'b');
  await signInThrough(two.as('alice'), server, 'a');
  assert.deepEqual([await call(one, 'note', 'bob'), login.registrations], ['ran', 3]);
});
