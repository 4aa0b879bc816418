// What a developer gets wrong at first, as a browser shows it.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { fakeAdapter, tool } from '../node/support/fake-adapter.js';
import { listenFetch } from '../node/support/http.js';
import { sessionServer, sessionlessServer } from '../node/support/mcp-servers.js';
import { Scenario } from '../node/support/scenario.js';
import { launchChromium } from '../support/browsers.js';
import { firstFailure, forward, newUser, rowOf, serveSite } from './support/deployed.js';

const browser = await launchChromium();
after(() => browser.close());

const ALLOW = {
  'access-control-allow-origin': '*',
  'access-control-allow-headers': '*',
  'access-control-allow-methods': '*',
};

/** An MCP server on another origin, which sends these CORS headers. */
async function otherOrigin(t, remote, cors) {
  const { url } = await listenFetch(t, async (request) => {
    const answer =
      request.method === 'OPTIONS'
        ? new Response(null, { status: 204 })
        : await forward(request, remote.url);
    for (const [name, value] of Object.entries(cors)) answer.headers.set(name, value);
    return answer;
  });
  return url;
}

async function open(t, body, options = {}) {
  const site = await serveSite(t, {
    handler: { adapter: fakeAdapter({ a: [tool('x')] }) },
    ...options,
  });
  return (await newUser(t, browser)).open(site.pageUrl(body));
}

const catalog = (attributes) => `<mcp-tool-catalog ${attributes}></mcp-tool-catalog>`;
const withSessions = (t) => sessionServer(t, new Scenario());
const elsewhere = async (t) => (await serveSite(t, { handler: { adapter: fakeAdapter() } })).url;
const closedPort = async (t) => {
  const { url, stop } = await listenFetch(t, () => {});
  stop();
  return url;
};
const POLICY = { pageHeaders: { 'content-security-policy': "connect-src 'self'" } };
const toLogin = (url) => ({
  before: (_, path) =>
    /^\/(api\/|mcp$)/.test(path) && new Response(null, { status: 302, headers: { location: url } }),
});

for (const [mistake, reason, message, arrange] of [
  [
    'no CORS',
    'cors',
    /Allow this origin/,
    async (t) => [`mcp-url="${await otherOrigin(t, await withSessions(t), {})}"`],
  ],
  [
    'no CORS on a server that forbids other origins to embed it, as helmet() does',
    'unreachable',
    /does not allow requests from .* \(CORS\)/,
    async (t) => {
      const headers = { 'cross-origin-resource-policy': 'same-origin' };
      return [`mcp-url="${await otherOrigin(t, await withSessions(t), headers)}"`];
    },
  ],
  [
    'a request header that is not allowed',
    'cors',
    /each of these headers.*content-type/,
    async (t) => {
      const headers = { ...ALLOW, 'access-control-allow-headers': 'accept' };
      return [`mcp-url="${await otherOrigin(t, await withSessions(t), headers)}"`];
    },
  ],
  [
    'a session id that is not exposed',
    'cors',
    /Expose-Headers/,
    async (t) => [`mcp-url="${await otherOrigin(t, await withSessions(t), ALLOW)}"`],
  ],
  [
    'an origin that the handler does not list',
    'cors',
    /allowedOrigins/,
    async (t) => [`api-url="${await elsewhere(t)}/api"`],
  ],
  [
    "the page's connect-src, for api-url",
    'blocked-by-page',
    /to connect-src/,
    async (t) => [`api-url="${await elsewhere(t)}/api"`, POLICY],
  ],
  [
    "the page's connect-src, for mcp-url",
    'blocked-by-page',
    /to connect-src/,
    async (t) => [`mcp-url="${await elsewhere(t)}"`, POLICY],
  ],
  [
    'a path that the site answers with its page',
    'not-mcp',
    /an HTML page/,
    () => ['mcp-url="/wrong"'],
  ],
  ['mcp-url aimed at the routes', 'not-mcp', /use api-url/, () => ['mcp-url="/api/mcp"']],
  [
    'a URL without a scheme',
    'bad-property',
    /starts with https/,
    () => ['mcp-url="localhost:3000/mcp"'],
  ],
  [
    'a server that is down',
    'unreachable',
    /Check that it is running/,
    async (t) => [`mcp-url="${await closedPort(t)}"`],
  ],
  [
    'a login on another origin, for api-url',
    'signed-out',
    /login page/,
    async (t) => ['api-url="/api"', toLogin(await elsewhere(t))],
  ],
  [
    'a login on another origin, for mcp-url',
    'signed-out',
    /login page/,
    async (t) => ['mcp-url="/mcp"', toLogin(await elsewhere(t))],
  ],
]) {
  test(`${mistake} is ${reason}`, async (t) => {
    const [attributes, options] = await arrange(t);
    const page = await open(t, catalog(attributes).repeat(2), options);
    const failure = await firstFailure(page);
    assert.equal(failure.reason, reason, failure.message);
    assert.match(failure.message, message);
    await page.locator('[part=error]').nth(1).waitFor();
    const isForDevelopers = !['unreachable', 'signed-out'].includes(reason);
    assert.equal(
      page.warnings.filter((line) => line === `[mcp-web-components] ${failure.message}`).length,
      Number(isForDevelopers),
    );
  });
}

test('a server on another origin works with CORS, and gets its marked arguments as headers', async (t) => {
  const scenario = new Scenario();
  scenario.tools = [
    tool('echo', '', {
      inputSchema: {
        type: 'object',
        properties: { region: { type: 'string', 'x-mcp-header': 'Region' } },
      },
    }),
  ];
  const remote = await sessionlessServer(t, scenario);
  remote.requireHeader('mcp-param-region');
  const url = await otherOrigin(t, remote, ALLOW);
  const page = await open(
    t,
    `<mcp-app-frame mcp-url="${url}" tool="echo" tool-input='{"region":"north"}' auto-call></mcp-app-frame>`,
  );
  await page.locator('[part=result] dd').getByText('north').waitFor();
  assert.deepEqual(
    [scenario.calls, remote.headers.at(-1)['mcp-param-region']],
    [['echo'], 'north'],
  );
});

for (const [body, hint] of [
  [catalog('apiurl="/api"'), /needs mcp-url, api-url or an adapter. It has no attribute "apiurl"/],
  ['<mcp-app-frame tool="x"></mcp-app-frame>', /needs mcp-url, api-url or an adapter.$/],
  ['<mcp-app-frame api-url="/api" auto-call></mcp-app-frame>', /needs a tool/],
]) {
  test(`${body} says what it lacks`, async (t) => {
    const page = await open(t, body);
    await page.getByText(hint).waitFor();
    assert.equal(page.warnings.length, 1);
    assert.match(page.warnings[0], hint);
    assert.equal(await page.getByText('There are no tools').count(), 0);
  });
}

test('the hint goes when the page sets the URL', async (t) => {
  const page = await open(t, catalog(''));
  await page.getByText('needs mcp-url').waitFor();
  await page.evaluate(() => (document.querySelector('mcp-tool-catalog').apiUrl = '/api'));
  await rowOf(page, 'x').waitFor();
  assert.equal(await page.getByText('needs mcp-url').count(), 0);
});
