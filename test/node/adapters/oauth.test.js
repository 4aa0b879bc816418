// The OAuth steps that a page and a backend share, against a real login server with real quirks.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { beginSignIn, finishSignIn, refresh, revoke } from '../../../src/mcp/oauth/oauth.ts';
import { logIn, loginServer } from '../../e2e/support/login-server.js';
import { protectedServer } from '../../e2e/support/protected-server.js';
import { listenFetch } from '../support/http.js';

const REDIRECT_URL = 'http://127.0.0.1/callback';

async function setUp(t, options) {
  const login = await loginServer(t, options);
  const mcp = await protectedServer(t, login);
  const known = new Map();
  const need = {
    serverUrl: new URL(mcp.url),
    redirectUrl: REDIRECT_URL,
    clients: { get: (key) => known.get(key), set: (key, client) => known.set(key, client) },
    challenge: `Bearer scope="read", resource_metadata="${new URL('/about', mcp.url)}"`,
    last: {},
  };
  const begin = (more, send) => beginSignIn({ ...need, ...more }, send);
  async function signIn(more, send) {
    const pending = await begin(more, send);
    return finishSignIn(pending, new URLSearchParams(await logIn(pending.loginUrl, 'a')), send);
  }
  return { login, mcp, begin, signIn };
}

/** A `fetch` whose token endpoint refuses what `isRefused(params)` says. */
const refusing = (error, isRefused) => async (url, init) =>
  isRefused(init.body) ? Response.json({ error }, { status: 400 }) : fetch(url, init);

test('a refresh works where the scope is needed, and where it is not allowed', async (t) => {
  const { login, signIn } = await setUp(t);
  let grant = await signIn({ scope: 'read' });
  for (const send of [
    refusing('invalid_grant', (params) => params.get('scope') !== 'read'),
    refusing('invalid_request', (params) => params.has('scope')),
    refusing('invalid_scope', (params) => params.has('scope')),
  ]) {
    grant = await refresh(grant, send);
    assert.equal((await login.accessOf(grant.tokens.access_token)).accountId, 'a');
  }
  assert.equal(login.refreshes, 3);
});

test('a login server in trouble ends no sign-in, whatever it calls its error', async (t) => {
  const { signIn } = await setUp(t);
  const grant = await signIn();
  const answering = (status, error) => async () => Response.json({ error }, { status });
  for (const send of [answering(500, 'internal_error'), answering(429, 'rate_limited')])
    await assert.rejects(refresh(grant, send), { reason: 'unreachable' });
  assert.equal((await refresh(grant, answering(200, 'bad_refresh_token'))).tokens, undefined);
});

test('null fields, an issuer with a final slash and no PKCE methods still sign in', async (t) => {
  const { login, signIn } = await setUp(t);
  login.editMetadata = (metadata) => {
    metadata.issuer += '/';
    delete metadata.code_challenge_methods_supported;
  };
  login.around = async (context, next) => {
    await next();
    if (context.path === '/token') Object.assign(context.body, { id_token: null, scope: null });
    if (context.path === '/reg') context.body.client_secret = null;
  };
  const { tokens } = await signIn();
  assert.ok(await login.isLive(tokens.access_token));
  assert.equal(login.logins[0].code_challenge_method, 'S256');
});

test('a registered client is used again, with no request that tests it, until a retry', async (t) => {
  const { login, signIn } = await setUp(t);
  const exchanges = [];
  const send = (url, init) => (
    `${url}`.endsWith('/token') && exchanges.push(url),
    fetch(url, init)
  );
  await signIn({}, send);
  await signIn({}, send);
  assert.deepEqual([login.registrations, exchanges.length], [1, 2]);
  await login.forgetClients();
  await signIn({ isRetry: true });
  await signIn();
  assert.equal(login.registrations, 2);
  login.around = (context, next) => (context.path === '/reg' ? (context.status = 429) : next());
  assert.ok((await signIn({ isRetry: true })).tokens);
});

/** A server of protocol 2025-03-26, which is its own authorization server under `path`. */
async function ownLogin(t, { path = '', hasMetadata, missing = 404 }) {
  const { url } = await listenFetch(t, (request) => {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname === `${path}/authorize`)
      return Response.redirect(`http://localhost/?code=c&state=${searchParams.get('state')}`);
    const answer = {
      [`${path}/register`]: { client_id: 'own', redirect_uris: [REDIRECT_URL] },
      [`${path}/token`]: { access_token: 'own-token', token_type: 'Bearer' },
      '/.well-known/oauth-authorization-server': hasMetadata && {
        issuer: url + path,
        authorization_endpoint: `${url}${path}/authorize`,
        token_endpoint: `${url}${path}/token`,
        registration_endpoint: `${url}${path}/register`,
        response_types_supported: ['code'],
      },
    }[pathname];
    return answer ? Response.json(answer) : new Response(null, { status: missing });
  });
  return { serverUrl: new URL(`${url}/mcp`), challenge: 'Bearer' };
}

test('a server of 2025-03-26 signs in at its default endpoints, or at those that it names', async (t) => {
  const { begin, signIn } = await setUp(t);
  for (const kind of [{}, { path: '/oauth', hasMetadata: true }])
    assert.equal((await signIn(await ownLogin(t, kind))).tokens.access_token, 'own-token');
  for (const kind of [{ missing: 502 }, { path: '/elsewhere' }])
    await assert.rejects(begin(await ownLogin(t, kind)), /may need a token/);
});

test('a login server that cannot be used is named as the cause', async (t) => {
  const { login, mcp, begin } = await setUp(t);
  const answering = (path, answer) => ({
    around: (context, next) =>
      context.path.startsWith(path) ? Object.assign(context, answer) : next(),
  });
  const edited = (fields) => ({ editMetadata: (metadata) => Object.assign(metadata, fields) });
  const faults = [
    [/metadata cannot be read/, answering('/.well-known/', { status: 404 })],
    [/metadata cannot be read/, answering('/.well-known/', { body: '<!doctype html>' })],
    [/metadata cannot be used: HTTP 503/, answering('/.well-known/', { status: 503 })],
    [/refused to register/, answering('/reg', { status: 403 })],
    [/no way to register/, edited({ registration_endpoint: undefined })],
    [/of http\S+other, and not of http\S+ \(issuer\)/, edited({ issuer: `${login.url}/other` })],
    [/S256/, edited({ code_challenge_methods_supported: ['plain'] })],
  ];
  for (const [message, fault] of faults) {
    Object.assign(login, { around: null, editMetadata: null }, fault);
    await assert.rejects(begin(), { reason: 'sign-in-failed', message });
  }
  login.editMetadata = null;
  await assert.rejects(begin({ challenge: undefined }), /names no login server/);
  mcp.metadata = { resource: `${login.url}/mcp` };
  await assert.rejects(begin(), /for another address/);
});

test('a server without resource metadata is still named as the resource', async (t) => {
  const { login, begin } = await setUp(t);
  const serverUrl = new URL(`${login.url}/mcp?key=private#part`);
  const { loginUrl } = await begin({ serverUrl, challenge: undefined });
  assert.equal(new URL(loginUrl).searchParams.get('resource'), `${login.url}/mcp`);
});

test('a URL is the client id only where the login server takes one', async (t) => {
  const { login, begin } = await setUp(t);
  const client = { client_id: 'https://site.invalid/client.json' };
  const isSent = async () => (await begin({ client })).grant.client === client;
  assert.deepEqual([await isSent(), login.registrations], [false, 1]);
  login.editMetadata = (metadata) => (metadata.client_id_metadata_document_supported = true);
  assert.equal(await isSent(), true);
  login.editMetadata = (metadata) => delete metadata.registration_endpoint;
  await assert.rejects(isSent(), /takes no URL as a client id/);
});

test('a client with a secret signs in, renews and revokes', async (t) => {
  const client = { client_id: 'product', client_secret: 'secret-of-the-product' };
  const registered = {
    redirect_uris: [REDIRECT_URL],
    grant_types: ['authorization_code', 'refresh_token'],
  };
  const { login, signIn } = await setUp(t, {
    clients: [{ ...client, ...registered, token_endpoint_auth_method: 'client_secret_basic' }],
  });
  const grant = await refresh(await signIn({ client }));
  assert.ok(await login.isLive(grant.tokens.refresh_token));
  await revoke(grant);
  assert.equal(await login.isLive(grant.tokens.refresh_token), false);
});
