import { expect } from '@open-wc/testing';
import {
  appHtml,
  appServer,
  inApp,
  inState,
  logged,
  mountFrame,
  readyFrame,
  realHost,
  tool,
} from './support/apps.js';
import { OTHER, attach, fixtureUrl, part, servedPage, until } from './support/page.js';

const OTHER_PORT = new URL(OTHER).port;
const SANDBOX_HEADERS = JSON.stringify({
  'content-security-policy': 'sandbox allow-scripts allow-forms',
});
const relayAt = (origin, query = { embedders: location.origin }) =>
  fixtureUrl(origin, 'sandbox.html', query);
/** The second site under another name, so that it is not the origin that apps try to reach. */
const SANDBOX_ORIGIN = `http://localhost:${OTHER_PORT}`;

const MODES = {
  'the default sandbox': undefined,
  "a sandbox on the page's origin": relayAt(location.origin, { headers: SANDBOX_HEADERS }),
  'a sandbox on another origin': relayAt(SANDBOX_ORIGIN),
};

let lastMark = 0;
const newMark = () => `${Date.now()}-${++lastMark}`;
const hitsOf = async (mark) =>
  (await (await fetch('/fixtures/hits')).json())
    .filter((hit) => hit.startsWith(`${mark}-`))
    .map((hit) => hit.slice(mark.length + 1))
    .sort();

async function hosted(server, properties, parent) {
  const { apiUrl, calls } = await realHost({
    main: appServer(server),
    second: appServer({ tools: [tool('theirs')] }),
  });
  return Object.assign(mountFrame({ apiUrl, server: 'main', ...properties }, parent), {
    served: calls,
  });
}
const running = async (...args) => inState(await hosted(...args), 'ready');

const EMPTY_LAUNCH = {
  html: '',
  policy: "script-src 'unsafe-inline'",
  allow: '',
  scheme: 'light',
  title: '',
};

/** A plain iframe in the page, once it has loaded. */
async function loaded(properties) {
  const iframe = attach(Object.assign(document.createElement('iframe'), properties));
  await new Promise((resolve) => iframe.addEventListener('load', resolve));
  return iframe;
}

/** Runs in a frame of its own. Sends what an app gives it to that app's relay, and to the page. */
function forgeForSender() {
  addEventListener('message', ({ source: app, data }) => {
    for (const target of [app.parent, top]) target.postMessage(data, '*');
    app.postMessage(
      { id: 'forged', result: { isRelay: app.parent !== top && app.parent[0] === app } },
      '*',
    );
  });
}

/** Runs in the app. Tries each way out and reports which of them loaded. */
async function reachOut(base) {
  const load = (tag, kind) =>
    new Promise((resolve) => {
      const element = Object.assign(document.createElement(tag), { src: `${base}-${kind}` });
      element.onload = () => resolve(true);
      element.onerror = () => resolve(false);
      document.body.append(element);
    });
  const fetched = fetch(`${base}-fetch`).then(
    () => true,
    () => false,
  );
  return Promise.all([fetched, load('img', 'image'), load('script', 'script')]);
}

for (const [mode, sandboxUrl] of Object.entries(MODES)) {
  describe(`an app in ${mode}`, () => {
    const foreign = sandboxUrl?.startsWith(SANDBOX_ORIGIN);

    it('cannot read the page, and has storage of its own before its first paint', async () => {
      localStorage.secret = document.cookie = 'page=secret';
      const body =
        '<script>localStorage.setItem("own", 1); sessionStorage.tab = 2; window.first = localStorage.own + sessionStorage.getItem("tab")</script>';
      const frame = await running({ html: appHtml(body) }, { sandboxUrl });
      expect(await inApp(frame, () => top.document.title)).to.equal('threw SecurityError');
      const seen = await inApp(frame, () => [
        origin,
        window.first,
        localStorage.getItem('secret'),
        document.cookie,
      ]);
      expect(seen).to.eql([foreign ? SANDBOX_ORIGIN : 'null', '12', null, '']);
    });

    it('reaches a declared origin by fetch, image and script, and no other', async () => {
      const [closed, open] = [newMark(), newMark()];
      const undeclared = await running({}, { sandboxUrl });
      expect(await inApp(undeclared, reachOut, `${OTHER}/hit/${closed}`)).to.eql([
        false,
        false,
        false,
      ]);
      expect(
        await inApp(undeclared, () => fetch('data:,ok').then((response) => response.text())),
      ).to.equal('ok');
      expect(
        await inApp(
          undeclared,
          (url) => fetch(url, { mode: 'no-cors' }),
          `${location.origin}/fixtures/hits`,
        ),
      ).to.equal('threw TypeError');
      await until(() => undeclared.seen.blocked.some(({ directive }) => directive === 'img-src'));

      const declared = await running(
        { meta: { csp: { connectDomains: [OTHER], resourceDomains: [OTHER] } } },
        { sandboxUrl },
      );
      expect(await inApp(declared, reachOut, `${OTHER}/hit/${open}`)).to.eql([true, true, true]);
      expect([await hitsOf(closed), await hitsOf(open)]).to.eql([[], ['fetch', 'image', 'script']]);
    });

    it('holds the policy for markup ahead of the doctype, in standards mode', async () => {
      const mark = newMark();
      const ahead = `<script src="${OTHER}/hit/${mark}-script"></script><meta http-equiv="Content-Security-Policy" content="default-src *  'unsafe-inline' 'unsafe-eval'">`;
      const frame = await running(
        { html: ahead + appHtml(`<img src="${OTHER}/hit/${mark}-image">`) },
        { sandboxUrl },
      );
      await until(() => frame.seen.blocked.length >= 2);
      expect([await hitsOf(mark), await inApp(frame, () => document.compatMode)]).to.eql([
        [],
        'CSS1Compat',
      ]);
    });

    it('gets submit events, but cannot submit a form', async () => {
      const mark = newMark();
      const form = `<form action="${OTHER}/hit/${mark}-form" onsubmit="log('submitted')"><button>go</button></form>`;
      const frame = await running(
        { html: appHtml(form), meta: { csp: { frameDomains: [OTHER] } } },
        { sandboxUrl },
      );
      await inApp(frame, () => void setTimeout(() => document.querySelector('button').click()));
      await until(() => frame.seen.blocked.some(({ directive }) => directive === 'form-action'));
      expect([logged(frame).at(-1), await hitsOf(mark)]).to.eql(['submitted', []]);
    });

    it('cannot navigate itself or the page to an undeclared origin, and can frame a declared one', async () => {
      const mark = newMark();
      const frame = await running({}, { sandboxUrl });
      await inApp(frame, (url) => void (top.location.href = url), `${OTHER}/hit/${mark}-top`);
      await inApp(
        frame,
        (url) => void setTimeout(() => (location.href = url)),
        `${OTHER}/hit/${mark}-self`,
      );
      await until(() => frame.seen.blocked.some(({ directive }) => directive === 'frame-src'));

      const html = appHtml(
        `<iframe src="${OTHER}/hit/${mark}-nested" onload="window.framed = true"></iframe>`,
      );
      const control = await running(
        { html, meta: { csp: { frameDomains: [OTHER] } } },
        { sandboxUrl },
      );
      await until(() => inApp(control, () => window.framed));
      expect(await hitsOf(mark)).to.eql(['nested']);
    });

    it('does not pass its connection to a declared page that it navigates to', async () => {
      const mark = newMark();
      const html = `<script>setInterval(() => parent.postMessage({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'plain' } }, '*'), 20)</script>`;
      const frame = await running({ meta: { csp: { frameDomains: [OTHER] } } }, { sandboxUrl });
      await inApp(
        frame,
        (url) => void setTimeout(() => (location.href = url)),
        `${OTHER}/hit/${mark}-away?${new URLSearchParams({ html })}`,
      );
      await inState(frame, 'error');
      expect([frame.error.code, await hitsOf(mark), await frame.served()]).to.eql([
        'sandbox-blocked',
        ['away'],
        [],
      ]);
    });

    it('keeps its policy, and cannot leave, after it has changed its URL or reloaded', async () => {
      const mark = newMark();
      const frame = await running({}, { sandboxUrl });
      // An app with a URL can change it to that of a page which has no policy.
      const hasUrl = await inApp(frame, () => location.protocol === 'http:');
      const moved = await inApp(
        frame,
        (url) => void history.replaceState(null, '', url),
        `${SANDBOX_ORIGIN}/hit/${mark}-reload`,
      );
      expect(moved).to.equal(foreign && hasUrl ? undefined : 'threw SecurityError');
      await inApp(frame, () => void setTimeout(() => location.reload()));
      await until(() => frame.seen.ready.length === 2);
      expect(await inApp(frame, () => void history.pushState(null, '', '#two'))).to.equal(
        undefined,
      );
      expect(await inApp(frame, reachOut, `${OTHER}/hit/${mark}`)).to.eql([false, false, false]);

      await inApp(
        frame,
        (url) => void setTimeout(() => (location.href = url)),
        `${OTHER}/hit/${mark}-self`,
      );
      await until(() => frame.seen.blocked.some(({ directive }) => directive === 'frame-src'));
      expect(await hitsOf(mark)).to.eql([]);
    });

    it("gets no document outside its policy from the sandbox's own URL", async () => {
      const mark = newMark();
      const frame = await running({}, { sandboxUrl });
      const nest = async (own, url) => {
        const frames = [{ src: own }, { srcdoc: '' }, { src: 'about:blank' }].map((properties) =>
          Object.assign(document.createElement('iframe'), properties),
        );
        const refused = new Promise((resolve) =>
          addEventListener('securitypolicyviolation', resolve),
        );
        document.body.append(...frames);
        await refused;
        await Promise.allSettled(frames.map(async (each) => each.contentWindow.fetch(url)));
        return 'refused';
      };
      // Firefox ignores a frame with the very URL of one around it, before any policy is asked.
      const own = `${sandboxUrl ?? relayAt(location.origin)}&nested`;
      expect(await inApp(frame, nest, own, `${OTHER}/hit/${mark}-nested`)).to.equal('refused');
      expect(await hitsOf(mark)).to.eql([]);
    });

    it('reaches nothing undeclared through a base URL', async () => {
      const mark = newMark();
      const base = `<base href="${OTHER}/hit/">`;
      const undeclared = await running({ html: appHtml(base) }, { sandboxUrl });
      await until(() => undeclared.seen.blocked.some(({ directive }) => directive === 'base-uri'));
      const declared = await running(
        { html: appHtml(base), meta: { csp: { baseUriDomains: [OTHER] } } },
        { sandboxUrl },
      );
      const bases = [];
      for (const frame of [undeclared, declared]) {
        bases.push((await inApp(frame, () => document.baseURI)) === `${OTHER}/hit/`);
        for (const relative of [mark, `/hit/${mark}`, `//127.0.0.1:${OTHER_PORT}/hit/${mark}`])
          expect(await inApp(frame, reachOut, relative)).to.eql([false, false, false]);
      }
      expect([bases, await hitsOf(mark)]).to.eql([[false, true], []]);
    });

    it('reaches a declared path, any port or a bare host, and no more than that', async () => {
      const mark = newMark();
      const declaring = (...sources) =>
        running(
          { meta: { csp: { connectDomains: sources, resourceDomains: sources } } },
          { sandboxUrl },
        );
      const path = await declaring(`${OTHER}/hit/${mark}-path-fetch`, `${OTHER}/bundle/`);
      await inApp(path, reachOut, `${OTHER}/hit/${mark}-path`);
      for (const [name, source] of [
        ['port', 'http://127.0.0.1:*'],
        ['bare', `127.0.0.1:${OTHER_PORT}`],
      ]) {
        const frame = await declaring(source);
        await inApp(frame, reachOut, `${OTHER}/hit/${mark}-${name}`);
        await inApp(frame, reachOut, `${SANDBOX_ORIGIN}/hit/${mark}-other-host`);
      }
      const all = (name) => ['fetch', 'image', 'script'].map((kind) => `${name}-${kind}`);
      expect(await hitsOf(mark)).to.eql([...all('bare'), 'path-fetch', ...all('port')]);
    });

    it('cannot frame the page through a port wildcard, a path or a bare host', async () => {
      const frameDomains = [
        `http://${location.hostname}:*`,
        `${location.origin}/a/`,
        location.host,
      ];
      const frame = await running({ meta: { csp: { frameDomains } } }, { sandboxUrl });
      const granted = await inApp(frame, () => window.host.hostCapabilities.sandbox.csp);
      expect([granted.frameDomains, frame.seen.blocked.length]).to.eql([[], 3]);
    });

    it('has workers that import from a declared origin and no other, and none outside its policy', async () => {
      const mark = newMark();
      const frame = await running(
        { meta: { csp: { resourceDomains: [OTHER, SANDBOX_ORIGIN] } } },
        { sandboxUrl },
      );
      const closed = await running({}, { sandboxUrl });
      const starts = (url, type) =>
        new Promise((resolve) => {
          const worker = new Worker(url, { type });
          worker.onmessage = () => resolve(true);
          worker.onerror = () => resolve(false);
        }).catch(() => false);
      const outcomes = [];
      for (const [name, app] of Object.entries({ open: frame, closed })) {
        for (const [type, code] of Object.entries({
          module: `import '${OTHER}/hit/${mark}-${name}-module'`,
          classic: `importScripts('${OTHER}/hit/${mark}-${name}-script')`,
        })) {
          const url = `data:text/javascript,${encodeURIComponent(`${code}; postMessage(1)`)}`;
          outcomes.push(await inApp(app, starts, url, type));
        }
      }
      // A worker with a script from the network takes its policy from that response.
      for (const site of [OTHER, SANDBOX_ORIGIN])
        outcomes.push(await inApp(frame, starts, `${site}/hit/${mark}-own-module`, 'classic'));
      expect([outcomes, await hitsOf(mark)]).to.eql([
        [true, true, false, false, false, false],
        ['open-module', 'open-script'],
      ]);
    });

    it("loads the host's fonts, and nothing else from where they are", async () => {
      const mark = newMark();
      const url = (name) => `${OTHER}/hit/${mark}-${name}`;
      const fonts = `@font-face { font-family: Host; src: url("${url('font')}") }`;
      const frame = await running({}, { sandboxUrl, hostContext: { styles: { css: { fonts } } } });
      await inApp(
        frame,
        async (other) => {
          const style = document.head.appendChild(document.createElement('style'));
          style.textContent = `${window.host.hostContext.styles.css.fonts} @font-face { font-family: Own; src: url("${other}") }`;
          document.body.getBoundingClientRect();
          await Promise.allSettled(
            ['1em Host', '1em Own'].map((font) => document.fonts.load(font)),
          );
        },
        url('own-font'),
      );
      await inApp(frame, reachOut, url('beside'));
      const fetched = await inApp(frame, (font) => fetch(font), url('font'));
      expect([fetched, await hitsOf(mark)]).to.eql(['threw TypeError', ['font']]);
    });

    it("calls its server's app tools, and neither a hidden one nor another server's", async () => {
      const frame = await running({}, { sandboxUrl });
      const replies = await inApp(frame, () =>
        Promise.all(
          ['appOnly', 'modelOnly', 'theirs', 'second/theirs'].map((name) =>
            window.request('tools/call', { name, server: 'second' }),
          ),
        ),
      );
      expect(replies.map(({ error }) => error?.data.code)).to.eql([
        undefined,
        ...Array(3).fill('tool-not-allowed'),
      ]);
      expect(await frame.served()).to.eql(['main/appOnly']);
    });

    it('cannot speak for another frame', async () => {
      const victim = await running({}, { sandboxUrl: foreign ? relayAt(OTHER) : sandboxUrl });
      const frame = await running({}, { sandboxUrl });
      const forged = { jsonrpc: '2.0', id: 5, method: 'tools/call', params: { name: 'plain' } };
      // Frames in a shadow root are not listed on the window, so an app cannot find the victim.
      const listed = await inApp(
        frame,
        (message) => (top.postMessage(message, '*'), top.length),
        forged,
      );
      expect(listed).to.equal(0);

      // A frame that the victim has written to does hold its window, and so its relay's.
      await loaded({ sandbox: 'allow-scripts', srcdoc: `<script>(${forgeForSender})()</script>` });
      const reached = await inApp(
        victim,
        (message) => (top[0].postMessage(message, '*'), window.reply('forged')),
        forged,
      );
      expect(reached.result).to.eql({ isRelay: true });
      part(victim, 'frame').contentWindow.postMessage(forged, '*');
      postMessage(forged, '*');

      await inApp(victim, () => window.callTool('appOnly'));
      await inApp(frame, () => window.request('ping'));
      expect([await victim.served(), await frame.served()]).to.eql([['main/appOnly'], []]);
    });

    it("cannot launch another frame's relay", async () => {
      const frame = await running({}, { sandboxUrl });
      // Outside a shadow root, where the app can find it.
      const relay = await loaded({ src: sandboxUrl ?? relayAt(OTHER) });
      const launch = { method: 'ui/notifications/sandbox-resource-ready', params: EMPTY_LAUNCH };
      const forge = (message) => {
        window.answers = 0;
        for (const key of [undefined, null, '', 'guess']) {
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => window.answers++;
          top[0].postMessage({ ...message, key, params: { ...message.params, key } }, '*', [port2]);
        }
        return top.length;
      };
      expect(await inApp(frame, forge, launch)).to.equal(1);

      // A relay launches once, so it answers its parent only if it has refused the app.
      const { port1, port2 } = new MessageChannel();
      let answered = false;
      port1.onmessage = () => (answered = true);
      relay.contentWindow.postMessage(launch, '*', [port2]);
      await until(async () => answered || (await inApp(frame, () => window.answers)));
      expect([answered, await inApp(frame, () => window.answers)]).to.eql([true, 0]);
    });

    it("cannot pass for another frame's relay", async () => {
      const frame = await running({}, { sandboxUrl });
      await inApp(frame, () => {
        const ready = {
          jsonrpc: '2.0',
          method: 'ui/notifications/sandbox-proxy-ready',
          params: {},
        };
        setInterval(() => top.postMessage(ready, '*'), 20);
      });
      const silent = fixtureUrl(OTHER, 'page', { html: '' });
      const victim = await inState(await hosted({}, { sandboxUrl: silent }), 'error');
      expect(victim.error.message).to.include('did not start');
    });
  });
}

describe('the policy', () => {
  const tryEval =
    '<script>connect().then(() => { try { log(eval("1 + 1")) } catch { log("no eval") } })</script>';

  it('allows eval unless it is strict', async () => {
    const server = { html: appHtml(tryEval, { connect: false }) };
    const frames = [await running(server), await running(server, { strictCsp: true })];
    await until(() => frames.every((frame) => frame.seen.log.length));
    expect(frames.map(logged)).to.eql([[2], ['no eval']]);
  });

  it('narrows domains and permissions, reports what it drops, and tells the app the rest', async () => {
    const csp = {
      connectDomains: [OTHER, 'https://b.example', 'https://a.example; script-src *'],
      frameDomains: [location.origin],
    };
    const meta = { csp, permissions: { camera: {}, microphone: {}, clipboardWrite: {} } };
    const frame = await running(
      { meta },
      { allowDomains: `${OTHER} ${location.origin}`, allowPermissions: 'camera clipboard-write' },
    );
    const granted = await inApp(frame, () => window.host.hostCapabilities.sandbox);
    expect([granted.csp.connectDomains, granted.csp.frameDomains, granted.permissions]).to.eql([
      [OTHER],
      [],
      { camera: {}, clipboardWrite: {} },
    ]);
    expect(frame.seen.blocked.map(({ directive }) => directive)).to.eql([
      'connectDomains',
      'connectDomains',
      'frameDomains',
      'permissions',
    ]);
    expect(part(frame, 'frame').getAttribute('allow')).to.equal('camera; clipboard-write');
  });
});

describe('a served sandbox', () => {
  const originOf = async (sandboxUrl, properties) =>
    inApp(await running({}, { sandboxUrl, ...properties }), () => origin);

  it("lends its origin only to a listed embedder, and never the page's own", async () => {
    expect(await originOf(relayAt(SANDBOX_ORIGIN, {}))).to.equal('null');
    expect(await originOf(relayAt(location.origin))).to.equal('null');
  });

  it("keeps an app opaque when a page of the sandbox's own origin frames it bare", async () => {
    const relay = await loaded({ src: relayAt(location.origin) });
    relay.contentWindow.postMessage(
      { method: 'ui/notifications/sandbox-resource-ready', params: EMPTY_LAUNCH },
      '*',
      [new MessageChannel().port1],
    );
    const inner = await until(() => relay.contentDocument.querySelector('iframe'));
    expect(inner.getAttribute('sandbox')).to.equal('allow-scripts allow-forms');
  });

  it("refuses a redirect to the page's origin, and a URL that is not http(s)", async () => {
    for (const sandboxUrl of [
      fixtureUrl(OTHER, 'redirect', { to: relayAt(location.origin) }),
      'javascript:void 0',
    ]) {
      const frame = await inState(await hosted({}, { sandboxUrl }), 'error');
      expect([frame.error.code, frame.seen.traffic.length]).to.eql(['sandbox-blocked', 0]);
    }
  });

  it('gives each server a stable {id}', async () => {
    const sandboxUrl = `${relayAt(OTHER)}&id={id}`;
    const { apiUrl } = await realHost({ a: appServer(), b: appServer() });
    const frames = await Promise.all(
      ['a', 'a', 'b'].map((server) => readyFrame({ apiUrl, server, sandboxUrl })),
    );
    const ids = frames.map((frame) => new URL(part(frame, 'frame').src).searchParams.get('id'));
    const parts = JSON.stringify([location.origin, location.origin + apiUrl, 'a']);
    const digest = new Uint8Array(
      await crypto.subtle.digest('SHA-256', new TextEncoder().encode(parts)),
    );
    const expected = [...digest.slice(0, 16)]
      .map((byte) => byte.toString(16).padStart(2, '0'))
      .join('');
    expect(ids.map((id) => id === expected)).to.eql([true, true, false]);
  });

  it('names the fix when headers stop it', async () => {
    const refusals = [
      { 'x-frame-options': 'DENY' },
      { 'content-security-policy': "default-src 'self'" },
    ];
    for (const headers of refusals) {
      const frame = await inState(
        await hosted({}, { sandboxUrl: relayAt(OTHER, { headers: JSON.stringify(headers) }) }),
        'error',
      );
      expect(frame.error.code).to.equal('sandbox-blocked');
      expect(frame.error.message).to.include('X-Frame-Options');
    }
  });

  it("is stopped when the app navigates it, and the page's frame-src keeps the request in", async () => {
    const navigate = (url) =>
      void setTimeout(() => parent.eval(`location.href = ${JSON.stringify(url)}`));
    const sandboxUrl = relayAt(SANDBOX_ORIGIN);
    const [open, closed] = [newMark(), newMark()];
    const unguarded = await running({}, { sandboxUrl });
    // The relay may be gone before the app's reply has passed through it.
    inApp(unguarded, navigate, `${OTHER}/hit/${open}-relay`).catch(() => {});
    expect((await inState(unguarded, 'error')).error.code).to.equal('sandbox-blocked');

    const page = await servedPage({ 'content-security-policy': `frame-src ${SANDBOX_ORIGIN}` });
    const guarded = await running({}, { sandboxUrl }, page.document.body);
    inApp(guarded, navigate, `${OTHER}/hit/${closed}-relay`).catch(() => {});
    await until(() => page.violations.length);
    expect([await hitsOf(open), await hitsOf(closed)]).to.eql([['relay'], []]);
  });
});

describe('a strict page', () => {
  const policies = [
    "default-src 'self'",
    "default-src 'self'; require-trusted-types-for 'script'; trusted-types lit-html",
  ];
  const scripts = {
    module: undefined,
    classic: '<script src="/fixtures/mcp-web-components.iife.js"></script>',
  };

  for (const policy of policies) {
    it(`under ${policy} is told to set sandbox-url`, async () => {
      const page = await servedPage({ 'content-security-policy': policy });
      const frame = await inState(await hosted({}, {}, page.document.body), 'error');
      expect(frame.error.code).to.equal('sandbox-blocked');
      expect(frame.error.message).to.include('sandbox-url');
    });
  }

  for (const [name, script] of Object.entries(scripts)) {
    it(`runs the catalog, its form and an app from the ${name} bundle with no violation`, async () => {
      const page = await servedPage({ 'content-security-policy': policies[1] }, script);
      const server = appServer();
      Object.assign(server.tools[0], {
        description: '**Bold**',
        inputSchema: {
          type: 'object',
          properties: { n: { type: 'integer', minimum: 1, default: 2 } },
        },
      });
      const { apiUrl, calls } = await realHost({ main: server });
      const catalog = Object.assign(page.document.createElement('mcp-tool-catalog'), {
        apiUrl,
        tryIt: true,
        selected: 'view',
        query: 'view',
        sandboxUrl: relayAt(location.origin),
      });
      page.document.body.append(catalog);
      (await until(() => catalog.shadowRoot.querySelector('mark') && part(catalog, 'run'))).click();
      const frame = await inState(await until(() => part(catalog, 'result')), 'ready');
      await until(() => frame.toolResult);
      expect([[...page.violations], await calls()]).to.eql([[], ['main/view']]);
    });
  }
});

describe('the bundles', () => {
  const module = `<script type="module" src="${OTHER}/bundle/mcp-web-components.js"></script>`;
  const classic = `<script src="${OTHER}/bundle/mcp-web-components.iife.js"></script>`;
  for (const [name, script] of Object.entries({
    module,
    classic,
    'two copies': classic + module + classic,
  })) {
    it(`work from another origin: ${name}`, async () => {
      const page = await servedPage(
        {},
        `<script>errors = []; onerror = (text) => errors.push(text)</script>${script}`,
      );
      const frame = await running({}, { autoCall: true }, page.document.body);
      await until(() => frame.toolResult);
      expect([[...page.errors], await frame.served()]).to.eql([[], ['main/view']]);
    });
  }
});
