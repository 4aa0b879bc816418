// A backend with each user's own servers. A cookie names the user.
import { inspect } from 'node:util';
import { createConnections, fileStore } from 'mcp-web-components/connections';
import { createHandler } from 'mcp-web-components/server';
import { until } from '../../node/support/until.js';
import { tempFolder } from '../../support/temp-folder.js';
import { newUser, serveSite } from './deployed.js';
import { logIn, loginServer } from './login-server.js';
import { protectedServer } from './protected-server.js';

export const SECRET = 'a secret of thirty-two characters';

const userOf = ({ headers }) => /user=(\w+)/.exec(headers.get('cookie'))?.[1];

/** One instance. `logged` has all that went to `onError`, and `as(user)` asks as that user's page. */
export function instance(t, { authorize, ...options } = {}) {
  const connections = createConnections({
    store: fileStore(tempFolder()),
    secret: SECRET,
    redirectUrl: '/oauth-callback.html',
    // The tests' servers are all on loopback, and nothing else is to be reached.
    allowUrl: ({ hostname }) => hostname === '127.0.0.1',
    ...options,
  });
  t.after(() => connections.close());
  const logged = [];
  const handler = createHandler({
    connections,
    userOf,
    authorize: authorize ?? ((request) => !!userOf(request) || 'signed-out'),
    onError: (error) => logged.push(inspect(error, { depth: 9 })),
  });
  const as = (user) => async (route, body) => {
    const response = await handler(
      new Request(`http://127.0.0.1/api/${route}`, {
        method: body ? 'POST' : 'GET',
        headers: { cookie: `user=${user}`, 'content-type': 'application/json' },
        body: JSON.stringify(body),
      }),
    );
    return response.json();
  };
  return { connections, handler, logged, as };
}

/** Signs in without a browser. The two steps may go to two instances. */
export async function signInThrough(begin, server, account, finish = begin) {
  const { loginUrl } = await begin('connection-sign-in', { server });
  return finish('connection-callback', { server, query: await logIn(loginUrl, account) });
}

export const PANEL = '<mcp-server-list api-url="/api"></mcp-server-list>';

/**
 * A login server, a server behind it, and a site whose requests go to `backends` in turn. `sent` has
 * all that the backends have answered.
 */
export async function serveProduct(t, browser, backends, options) {
  const login = await loginServer(t);
  const mcp = await protectedServer(t, { ...login, ...options?.tokens }, options);
  const sent = [];
  let turn = 0;
  async function before(request, pathname) {
    if (!pathname.startsWith('/api/')) return undefined;
    const response = await backends[turn++ % backends.length].handler(request);
    const recorder = new TransformStream({
      transform: (chunk, out) => (sent.push(Buffer.from(chunk).toString()), out.enqueue(chunk)),
    });
    return new Response(response.body?.pipeThrough(recorder), response);
  }
  const site = await serveSite(t, { before });
  async function visit(name, body) {
    const user = await newUser(t, browser);
    await user.addCookies([{ name: 'user', value: name, url: site.url }]);
    return user.open(site.pageUrl(body));
  }
  return { login, mcp, site, sent, visit };
}

export const part = (scope, name) => scope.locator(`[part=${name}]`);

export async function addServer(page, url) {
  await part(page, 'url').fill(url);
  await part(page, 'add').click();
}

/** Presses Sign in within `scope`, and then the login page's button for that account. */
export async function signInAs(page, account, scope = part(page, 'server')) {
  const [popup] = await Promise.all([
    page.context().waitForEvent('page'),
    part(scope, 'sign-in').click(),
  ]);
  await popup.getByRole('button', { name: account }).click({ noWaitAfter: true });
  await until(() => popup.isClosed());
}
