// Things that apps written for other hosts do.
import { expect } from '@open-wc/testing';
import {
  appHtml,
  appServer,
  inApp,
  inState,
  logged,
  memoryAdapter,
  mountFrame,
  readyApp,
  readyFrame,
  toldApp,
} from './support/apps.js';
import { OTHER, fixtureUrl, part, until } from './support/page.js';

const SECOND_ORIGIN = `http://localhost:${new URL(OTHER).port}`;
const relayAt = (origin, query) =>
  fixtureUrl(origin, 'sandbox.html', { embedders: location.origin, ...query });
const OPAQUE_MODES = {
  'the default sandbox': undefined,
  "a sandbox on the page's origin": relayAt(location.origin),
};
const MODES = { ...OPAQUE_MODES, 'a sandbox on another origin': relayAt(SECOND_ORIGIN) };
const IS_WEBKIT = navigator.vendor.startsWith('Apple');
const FROM_OTHER = { csp: { resourceDomains: [OTHER] } };

const ask = (frame, ...request) => inApp(frame, (...args) => window.request(...args), ...request);
const mountApp = (server, properties) =>
  mountFrame({ adapter: memoryAdapter({ main: appServer(server) }), ...properties });

describe('partial input', () => {
  const received = async (frame) => (await toldApp(frame)).map(({ params }) => params.arguments.n);

  it('skips to the newest while the app has not caught up', async () => {
    const frame = await readyFrame();
    // No task runs during this loop, so the frame hears nothing from the app.
    for (let n = 1; n <= 500; n++)
      await Object.assign(frame, { toolInputPartial: { n } }).updateComplete;
    await until(async () => (await received(frame)).includes(500));
    frame.toolInput = { n: 'final' };
    await frame.updateComplete;
    expect(await received(frame)).to.eql([1, 2, 500, 'final']);
  });

  it('never holds back the final input', async () => {
    const frame = await readyFrame();
    for (let n = 1; n <= 50; n++)
      await Object.assign(frame, { toolInputPartial: { n } }).updateComplete;
    await Object.assign(frame, { toolInput: { n: 'final' } }).updateComplete;
    expect(await received(frame)).to.eql([1, 2, 'final']);
  });
});

describe('structured content that is no object', () => {
  const sdkApp = (version, beforeConnect = '') => ({
    meta: FROM_OTHER,
    html: `<script type="module">
      ${beforeConnect}
      const { App } = await import('${OTHER}/app-sdk/${version}');
      const app = new App({ name: 'sdk', version: '1' });
      app.ontoolresult = async ({ structuredContent }) => {
        const own = await app.callServerTool({ name: 'plain', arguments: {} });
        await app.sendLog({ level: 'info', data: [structuredContent, own.structuredContent] });
      };
      await app.connect();
    </script>`,
  });
  async function seenBy(server, structuredContent) {
    const adapter = memoryAdapter({ main: appServer(server) });
    adapter.answer = async () => ({ content: [], structuredContent });
    const frame = await readyFrame({ adapter, autoCall: true });
    await until(() => frame.seen.log.length);
    expect(frame.toolResult.structuredContent).to.eql(structuredContent);
    return logged(frame)[0];
  }

  for (const value of [[1, 2], 0]) {
    it(`is wrapped only where the app's SDK needs that: ${JSON.stringify(value)}`, async () => {
      expect(await seenBy(sdkApp(1), value)).to.eql([{ result: value }, { result: value }]);
      expect(await seenBy(sdkApp(2), value)).to.eql([value, { result: value }]);
    });
  }

  it('reaches an ext-apps 1 app that is slow to say what it is', async () => {
    const holdPingUntilResult = `let held;
      addEventListener('message', (event) => {
        if (event.data.method === 'ping' && !held) (held = event), event.stopImmediatePropagation();
        else if (Array.isArray(event.data.params?.structuredContent))
          dispatchEvent(Object.assign(new Event('message'), { data: held.data, source: parent }));
      });`;
    const wrapped = { result: [1] };
    expect(await seenBy(sdkApp(1, holdPingUntilResult), [1])).to.eql([wrapped, wrapped]);
  });

  it('reaches an app that answers no ping', async () => {
    const frame = await readyFrame({ toolResult: { content: [], structuredContent: [1] } });
    const result = await until(async () => (await toldApp(frame))[1]);
    expect(result.params.structuredContent).to.eql([1]);
  });
});

for (const [mode, sandboxUrl] of Object.entries(MODES)) {
  describe(`URLs in ${mode}`, () => {
    it('can change in their fragment', async () => {
      const frame = await readyApp({ html: appHtml('<a href="#link">go</a>') }, { sandboxUrl });
      const changes = {
        push: () => void history.pushState(null, '', '#push'),
        replace: () => void history.replaceState(null, '', '#replace'),
        href: () => void (location.href = '#href'),
        hash: () => void (location.hash = 'hash'),
        assign: () => void location.assign('#assign'),
        link: () => void document.querySelector('a').click(),
      };
      for (const [name, change] of Object.entries(changes)) {
        expect(await inApp(frame, change), name).to.equal(undefined);
        await until(async () => (await inApp(frame, () => location.hash)) === `#${name}`);
      }
      expect([frame.seen.ready.length, frame.seen.blocked, frame.seen.log]).to.eql([1, [], []]);
    });

    it("resolve against a bundle's import.meta.url", async () => {
      const script = `<script type="module">
        window.asset = new URL('a.wasm', import.meta.url) instanceof URL && new URL('b', document.baseURI).pathname
      </script>`;
      const frame = await readyApp({ html: appHtml(script) }, { sandboxUrl });
      expect(await until(() => inApp(frame, () => window.asset))).to.match(/\/b$/);
    });

    it('let an app reload, again and again', async () => {
      const frame = await readyFrame({ sandboxUrl, toolInput: { a: 1 } });
      for (const count of [2, 3]) {
        await inApp(frame, () => void setTimeout(() => location.reload()));
        await until(() => frame.seen.ready.length === count);
      }
      expect([(await toldApp(frame)).length, frame.seen.blocked]).to.eql([1, []]);
    });
  });
}

for (const router of ['HashRouter', 'createHashRouter']) {
  describe(`react-router's ${router}`, () => {
    const html = appHtml(
      `<div id="root"></div><script src="${OTHER}/router-app"></script><script>startRouter('${router}')</script>`,
    );

    it('works on another origin', async () => {
      const sandboxUrl = relayAt(SECOND_ORIGIN);
      const frame = await readyApp({ html, meta: FROM_OTHER }, { sandboxUrl });
      const shows = (text) =>
        until(async () => (await inApp(frame, () => document.body.innerText.trim())) === text);
      await shows('page one');
      await inApp(frame, () => document.querySelector('a').click());
      await shows('page two');
      expect([await inApp(frame, () => location.hash), logged(frame)]).to.eql(['#/two', []]);
      // WebKit skips an entry that was made without a gesture, and would leave the test's page.
      if (IS_WEBKIT) return;
      await inApp(frame, () => history.back());
      await shows('page one');
    });

    for (const [mode, sandboxUrl] of Object.entries(OPAQUE_MODES)) {
      it(`fails in ${mode}, and names sandbox-url`, async () => {
        const frame = await inState(mountApp({ html, meta: FROM_OTHER }, { sandboxUrl }), 'error');
        expect(frame.error.code).to.equal('sandbox-blocked');
        expect(frame.error.message).to.include('sandbox-url');
      });
    }
  });
}

it('keeps the URL of an app on another origin through a reload, and lets it go nowhere else', async function () {
  // There, no app gets a URL.
  if (IS_WEBKIT) this.skip();
  const frame = await readyFrame({ sandboxUrl: relayAt(SECOND_ORIGIN) });
  await inApp(frame, () => {
    history.replaceState(null, '', '/two#three');
    setTimeout(() => location.reload());
  });
  await until(() => frame.seen.ready.length === 2);
  expect(await inApp(frame, () => location.href)).to.equal(`${SECOND_ORIGIN}/two#three`);
  await inApp(frame, () => void setTimeout(() => (location.href = '/login')));
  await until(() => frame.seen.blocked.some(({ directive }) => directive === 'frame-src'));
});

it('keeps an app that has drawn something, although a part of it needs a URL', async () => {
  const frame = await readyApp({
    html: appHtml('<p>drawn</p><script>new URL("/track", location.href)</script>'),
  });
  await until(() => logged(frame).some((text) => text.includes('memory router')));
  expect(frame.state).to.equal('ready');
});

describe('mcp-log', () => {
  it('tells of dialogs, which get the answer of a dismissed one', async () => {
    const frame = await readyFrame();
    const answers = await inApp(frame, () => [confirm('?'), prompt('?'), alert('!') ?? 'none']);
    await until(() => frame.seen.log.length === 3);
    expect(answers).to.eql([false, null, 'none']);
    expect(frame.seen.log.map(({ level, data }) => `${level} ${/\w+\(\)/.exec(data)}`)).to.eql([
      'warning confirm()',
      'warning prompt()',
      'warning alert()',
    ]);
  });

  // This fixture sends no CORS header, which is how a Vite dev server answers the origin `null`.
  const refused = `${OTHER}/hit/dev-script`;
  for (const [name, script] of Object.entries({
    module: `<script type="module" src="${refused}"></script>`,
    import: `<script type="module">import '${refused}'</script>`,
  })) {
    it(`tells of a ${name} that CORS refused, and so does the timeout`, async () => {
      const frame = mountApp({ html: script, meta: FROM_OTHER }, { handshakeTimeout: 3000 });
      const advice = await until(() => logged(frame)[0]);
      expect(advice).to.include('"null"').and.include('Vite').and.include('sandbox-url');
      const { error } = await until(() => frame.seen.error[0]);
      expect(error.message).to.include(advice).and.not.include('connect()');
    });
  }

  it('blames CORS neither for an undeclared script nor for a relative one', async () => {
    const scripts = `<script type="module" src="${refused}"></script><script type="module" src="/src/main.ts"></script>`;
    const frame = await readyApp({ html: appHtml(scripts) });
    await until(() => frame.seen.blocked.length && frame.seen.log.length);
    await inApp(frame, () => window.request('ping'));
    expect(logged(frame)).to.have.length(1);
    expect(logged(frame)[0]).to.include('/src/main.ts').and.not.include('CORS');
  });
});

describe("an app's messages", () => {
  it('carry their own _meta to the adapter, and no reserved key', async () => {
    const frame = await readyFrame();
    const _meta = {
      'com.example/view': 'a',
      progressToken: 1,
      'io.modelcontextprotocol/related-task': { taskId: 'theirs' },
      'dev.mcp/user': 'admin',
    };
    await ask(frame, 'tools/call', { name: 'plain', _meta });
    await ask(frame, 'tools/call', { name: 'plain', _meta: { progressToken: 2 } });
    expect(frame.adapter.calls.map((call) => call._meta)).to.eql([
      { 'com.example/view': 'a' },
      undefined,
    ]);
  });

  it('list resource templates', async () => {
    const frame = await readyFrame();
    const list = async () => (await ask(frame, 'resources/templates/list', { cursor: 'c' })).result;
    expect(await list()).to.eql({ resourceTemplates: [] });
    frame.adapter.listResourceTemplates = async ({ server, cursor }) => ({
      resourceTemplates: [{ name: server, uriTemplate: `doc://${cursor}/{id}`, title: null }],
    });
    expect(await list()).to.eql({
      resourceTemplates: [{ name: 'main', uriTemplate: 'doc://c/{id}' }],
    });
  });

  it('may hold one content block in place of a list', async () => {
    const got = [];
    const note = ({ content }) => void got.push(content);
    const frame = await readyFrame({
      handlers: { message: note, updateModelContext: note, approve: () => true },
    });
    const content = { type: 'text', text: 'hi' };
    await ask(frame, 'ui/message', { role: 'user', content });
    await ask(frame, 'ui/update-model-context', { content });
    expect(got).to.eql([[content], [content]]);
  });

  it('tell the page that its tools have changed', async () => {
    const frame = await readyFrame();
    let changes = 0;
    frame.addEventListener('mcp-app-tools-change', () => changes++);
    await inApp(frame, () => window.notify('notifications/tools/list_changed'));
    await until(() => changes === 1);
  });
});

describe('an app that hides its overflow', () => {
  const LAYOUTS = {
    'on the root': 'html { overflow: hidden }',
    'on the body': 'body { overflow: clip }',
    'on both, at full height': 'html, body { height: 100%; overflow: hidden }',
    'on a wrapper': 'html, body, #root { height: 100% } #root { overflow: hidden }',
  };
  const tall = (css, height) => ({
    html: appHtml(
      `<style>${css}</style><div id="root"><div style="height:${height}px"></div></div>`,
      {
        autoResize: true,
      },
    ),
  });
  /** A script can scroll what is hidden and a user cannot, so this goes by the style. */
  const cutsOff = (frame) =>
    inApp(frame, () => {
      const [root, body, wrapper] = document.querySelectorAll('html, body, #root');
      const hides = (box) => /hidden|clip/.test(getComputedStyle(box).overflowY);
      return [root, body, wrapper].some(hides);
    });

  for (const [name, css] of Object.entries(LAYOUTS)) {
    it(`${name} scrolls while it is taller than the cap`, async () => {
      const frame = await readyApp(tall(css, 900));
      await until(async () => !(await cutsOff(frame)));
      frame.maxHeight = 1000;
      await until(async () => part(frame, 'frame').clientHeight === 900 && (await cutsOff(frame)));
    });
  }

  it('scrolls in pip, and is left alone where it fits', async () => {
    const frame = await readyApp(tall(LAYOUTS['on the root'], 500));
    await until(() => part(frame, 'frame').clientHeight === 500);
    expect(await cutsOff(frame)).to.equal(true);
    frame.displayMode = 'pip';
    await until(async () => !(await cutsOff(frame)));
    frame.displayMode = 'inline';
    await until(() => cutsOff(frame));
  });
});

it("gives an app the host's fonts by their full URL", async () => {
  const fonts = '@font-face { font-family: A; src: url(/fonts/a.woff2) }';
  const frame = await readyFrame({ hostContext: { styles: { css: { fonts } } } });
  expect(await inApp(frame, () => window.host.hostContext.styles.css.fonts)).to.include(
    `url("${location.origin}/fonts/a.woff2")`,
  );
});
