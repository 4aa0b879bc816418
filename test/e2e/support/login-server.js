// A real authorization server, with a login page of its own that loads nothing from outside.
import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import Provider from 'oidc-provider';
import { listen } from '../../node/support/http.js';

const SCOPES = 'read write admin';
const HOUR = 3600;
const LIFETIMES = ['AccessToken', 'RefreshToken', 'Grant', 'Interaction', 'Session'];
const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });

const LOGIN_PAGE = `<!doctype html><title>Log in</title><link rel="icon" href="data:,">
  <form><button name="as" value="a">User a</button><button name="as" value="b">User b</button>
  <button name="as" value="">Refuse</button></form>`;

/** Goes through the login page as a browser would, and returns the query that it ends with. */
export async function logIn(start, as) {
  const cookies = [];
  let url = new URL(start);
  const { origin } = url;
  while (url.origin === origin) {
    if (url.pathname.startsWith('/interaction/')) url.searchParams.set('as', as);
    const { headers } = await fetch(url, {
      redirect: 'manual',
      headers: { cookie: cookies.join('; ') },
    });
    cookies.unshift(...headers.getSetCookie().map((cookie) => cookie.split(';')[0]));
    assert.ok(headers.has('location'), url.href);
    url = new URL(headers.get('location'), url);
  }
  return url.search;
}

/**
 * A test may set `editAnswer(params)`, `editMetadata(metadata)`, `loginHeaders`, `tokenAnswer`, which
 * is the `{ status, body }` of a faulty token endpoint, and `around(context, next)`, a Koa middleware.
 */
export async function loginServer(
  t,
  { refresh = true, registration = true, clients = [], document } = {},
) {
  let listener;
  const { url } = await listen(t, (request, response) => listener(request, response));
  const provider = new Provider(url, {
    clients: clients.map((client) => ({ token_endpoint_auth_method: 'none', ...client })),
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['test'] },
    scopes: ['openid', 'offline_access', ...SCOPES.split(' ')],
    ttl: Object.fromEntries(LIFETIMES.map((kind) => [kind, HOUR])),
    clientBasedCORS: () => true,
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    issueRefreshToken: () => refresh,
    rotateRefreshToken: true,
    // The default error page loads a web font.
    renderError: (context, { error }) => void (context.body = error),
    // A client ID metadata document is the only thing that it would fetch.
    fetch: async () => Response.json(document),
    features: {
      clientIdMetadataDocument: { enabled: !!document, ack: 'draft-03' },
      devInteractions: { enabled: false },
      registration: { enabled: registration },
      revocation: { enabled: true, allowedPolicy: () => true },
      resourceIndicators: { getResourceServerInfo: () => ({ scope: SCOPES }) },
    },
  });
  const server = {
    url,
    /** The query of each login that has started. */
    logins: [],
    registrations: 0,
    refreshes: 0,
    /** Every token that was issued. */
    secrets: [],
    accessOf: (token) => provider.AccessToken.find(token),
    isLive: async (token) =>
      !!((await provider.AccessToken.find(token)) ?? (await provider.RefreshToken.find(token))),
    forgetClients: () =>
      Promise.all(server.logins.map(({ client_id }) => provider.Client.adapter.destroy(client_id))),
    async expire(kind = 'AccessToken') {
      for (const token of server.secrets) await (await provider[kind].find(token))?.destroy();
    },
  };

  async function logIn(context) {
    const { as: accountId } = context.query;
    if (accountId === undefined) {
      context.set(server.loginHeaders ?? {});
      return Object.assign(context, { type: 'html', body: LOGIN_PAGE });
    }
    const { params } = await provider.interactionDetails(context.req, context.res);
    let result = { error: 'access_denied' };
    if (accountId) {
      const grant = new provider.Grant({ accountId, clientId: params.client_id });
      grant.addOIDCScope(params.scope);
      grant.addResourceScope(params.resource, params.scope);
      result = { login: { accountId }, consent: { grantId: await grant.save() } };
    }
    context.redirect(await provider.interactionResult(context.req, context.res, result));
  }

  provider.use(async (context, next) => {
    const { path, method } = context;
    if (path.startsWith('/interaction/')) return logIn(context);
    if (path === '/auth') server.logins.push({ ...context.query });
    if (path === '/reg' && method === 'POST') server.registrations++;
    // A browser cannot tell a missing CORS header from a server that is down.
    context.set({ 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' });
    if (method === 'OPTIONS') return (context.status = 204);
    if (path === '/token' && server.tokenAnswer) return Object.assign(context, server.tokenAnswer);
    await (server.around ? server.around(context, next) : next());
    if (path.startsWith('/.well-known/') && context.status === 200)
      server.editMetadata?.(context.body);
    if (path === '/token') {
      if (context.oidc?.params?.grant_type === 'refresh_token') server.refreshes++;
      const { access_token, refresh_token } = context.body;
      server.secrets.push(...[access_token, refresh_token].filter(Boolean));
    }
    const target = new URL(context.response.get('location') || '/', url);
    if (target.origin !== url && server.editAnswer) {
      server.editAnswer(target.searchParams);
      context.set('location', target.href);
    }
  });
  listener = provider.callback();
  return server;
}
