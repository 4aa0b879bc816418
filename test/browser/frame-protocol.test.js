import { expect } from '@open-wc/testing';
import {
  appHtml,
  appServer,
  inApp,
  logged,
  memoryAdapter,
  readyApp,
  readyFrame,
  realHost,
  textResult,
  tool,
  uiTool,
} from './support/apps.js';
import {
  OTHER,
  button,
  click,
  deferred,
  expectAccessible,
  part,
  rejection,
  textOf,
  until,
} from './support/page.js';

const ask = (frame, method, params) =>
  inApp(frame, (...args) => window.request(...args), method, params);
const callTool = (frame, name, args = {}) => ask(frame, 'tools/call', { name, arguments: args });
const choose = async (frame, name) => (await until(() => button(frame, name))).click();

/** Replaces a function of the page for one test, and records its calls. */
function spy(owner, name, record = (...args) => args) {
  const [original, calls] = [owner[name], []];
  owner[name] = function (...args) {
    calls.push(record.apply(this, args));
  };
  restores.push(() => (owner[name] = original));
  return calls;
}
const restores = [];
afterEach(() => restores.splice(0).forEach((restore) => restore()));

for (const version of [1, 2]) {
  it(`runs an app built on ext-apps ${version}, from a real server`, async () => {
    const html = `<p style="height:333px;margin:0">sdk</p><style>body{margin:0}</style><script type="module">
      import { App } from '${OTHER}/app-sdk/${version}';
      const app = new App({ name: 'sdk', version: '1' });
      const seen = {};
      app.ontoolinput = (input) => (seen.input = input.arguments);
      app.ontoolresult = async ({ content }) => {
        const own = await app.callServerTool({ name: 'appOnly', arguments: {} });
        const { theme, toolInfo, styles } = app.getHostContext();
        const data = { ...seen, result: content[0].text, own: own.content[0].text, theme, tool: toolInfo.tool.name, radius: styles.variables['--border-radius-md'] };
        await app.sendLog({ level: 'info', data });
      };
      await app.connect();
    </script>`;
    const server = appServer({ html, meta: { csp: { resourceDomains: [OTHER] } } });
    server.tools[0].inputSchema.properties = { anything: true };
    const { apiUrl } = await realHost({ main: server });
    const hostContext = {
      platform: 'toaster',
      styles: { variables: { '--unknown': '1', '--border-radius-md': '5px' } },
    };
    const frame = await readyFrame({
      apiUrl,
      autoCall: true,
      toolInput: { n: 1 },
      theme: 'dark',
      hostContext,
    });
    await until(() => frame.seen.log.length && part(frame, 'frame').clientHeight === 333);
    expect(logged(frame)).to.eql([
      {
        input: { n: 1 },
        result: 'main/view',
        own: 'main/appOnly',
        theme: 'dark',
        tool: 'view',
        radius: '5px',
      },
    ]);
  });
}

describe("an app's requests to its server", () => {
  it('lists app-visible tools, reads resources, and hears of changes', async () => {
    const frame = await readyFrame();
    const { result } = await ask(frame, 'tools/list');
    expect(result.tools.map(({ name }) => name)).to.eql(['view', 'plain', 'appOnly', 'wipe']);
    expect(
      (await ask(frame, 'resources/read', { uri: 'ui://view' })).result.contents,
    ).to.have.length(1);
    expect((await ask(frame, 'resources/list')).result).to.eql({ resources: [] });
    frame.adapter.servers.main.tools.push(tool('added'));
    frame.adapter.emit({ server: 'elsewhere', kind: 'resources' });
    frame.adapter.emit({ server: 'main', kind: 'tools' });
    expect((await callTool(frame, 'added')).result).to.eql(textResult('main/added'));
    expect(
      (await inApp(frame, () => window.got)).filter(({ name }) => name === 'list_changed'),
    ).to.have.length(1);
  });

  it('relays progress and cancellation', async () => {
    const frame = await readyFrame();
    frame.adapter.answer = () => deferred().promise;
    await inApp(
      frame,
      () => void window.request('tools/call', { name: 'plain', _meta: { progressToken: 'p' } }, 77),
    );
    const { onProgress, signal, caller } = await until(() => frame.adapter.calls[0]);
    onProgress({ progress: 2, total: null });
    const told = await until(async () =>
      (await inApp(frame, () => window.got)).find(({ name }) => name === 'progress'),
    );
    expect([told.params, caller]).to.eql([{ progress: 2, progressToken: 'p' }, 'app']);
    await inApp(frame, () => window.notify('notifications/cancelled', { requestId: 77 }));
    await until(() => signal.aborted);
  });

  it('gives two frames that use the same request id their own replies', async () => {
    const adapter = memoryAdapter({ a: appServer(), b: appServer() });
    const frames = await Promise.all(['a', 'b'].map((server) => readyFrame({ adapter, server })));
    const replies = await Promise.all(
      frames.map((frame) => inApp(frame, () => window.request('tools/call', { name: 'plain' }, 1))),
    );
    expect(replies.map(({ result }) => result)).to.eql([
      textResult('a/plain'),
      textResult('b/plain'),
    ]);
  });

  it("keeps an adapter's failure from the app, and gives it to the page", async () => {
    const frame = await readyFrame();
    frame.adapter.answer = () =>
      Promise.reject(Object.assign(new Error('token s3cret'), { data: 's3cret' }));
    const reply = await callTool(frame, 'plain');
    expect(reply.error.data).to.eql({ code: 'adapter-failed' });
    expect(JSON.stringify(reply)).not.to.include('s3cret');
    expect([frame.state, frame.seen.error[0].error.cause.message]).to.eql([
      'ready',
      'token s3cret',
    ]);
  });

  it('refuses the 33rd call in flight', async () => {
    const frame = await readyFrame();
    const held = deferred();
    frame.adapter.answer = () => held.promise;
    const first = await inApp(frame, () =>
      Promise.race((window.all = Array.from({ length: 33 }, () => window.callTool('plain')))),
    );
    expect(first.error.data.code).to.equal('limit-exceeded');
    held.resolve(textResult('ok'));
    expect(
      (await inApp(frame, () => Promise.all(window.all))).filter(({ result }) => result),
    ).to.have.length(32);
  });

  it('answers unknown, malformed and premature requests', async () => {
    const early =
      '<script>request("tools/call", { name: "plain" }).then((reply) => { window.early = reply; connect(); })</script>';
    const frame = await readyApp({ html: appHtml(early, { connect: false }) });
    const codes = await inApp(frame, async () => {
      const cycle = {};
      cycle.self = cycle;
      for (const noise of [null, 'text', { hello: 1 }]) parent.postMessage(noise, '*');
      const replies = await Promise.all([
        window.request('prompts/list'),
        window.request('resources/subscribe'),
        window.request('ui/open-link', { url: 7 }),
        window.request('tools/call', 'not an object'),
        window.request(42),
        window.request('tools/call', cycle),
      ]);
      return [window.early, ...replies].map(({ error }) => error.code);
    });
    expect(codes).to.eql([-32600, -32601, -32601, -32602, -32600, -32600, -32600]);
    expect([frame.state, frame.adapter.calls.length]).to.eql(['ready', 0]);
  });
});

describe('consent', () => {
  it('asks for a destructive tool: deny, once, always', async () => {
    const frame = await readyFrame();
    const denied = callTool(frame, 'wipe', { path: '<b>/data</b>' });
    expect(textOf(await until(() => part(frame, 'consent'))))
      .to.include('main')
      .and.include('<b>/data</b>');
    await expectAccessible(frame);
    await choose(frame, 'Deny');
    expect((await denied).error.data.code).to.equal('denied');
    for (const choice of ['Allow once', 'Always allow']) {
      const reply = callTool(frame, 'wipe');
      await choose(frame, choice);
      expect((await reply).result).to.eql(textResult('main/wipe'));
    }
    await callTool(frame, 'wipe');
    expect(frame.adapter.calls).to.have.length(3);
  });

  it('does not let a double click answer the next question', async () => {
    const frame = await readyFrame();
    await inApp(frame, () => [1, 2].forEach((n) => window.callTool('wipe', { n })));
    await choose(frame, 'Allow once');
    await until(() => textOf(part(frame, 'consent')).includes('"n": 2'));
    button(frame, 'Allow once').dispatchEvent(new MouseEvent('click', { detail: 2 }));
    await inApp(frame, () => window.request('ping'));
    expect([frame.adapter.calls.length, !!part(frame, 'consent')]).to.eql([1, true]);
  });

  it('follows confirm, and lets approve replace the strip', async () => {
    const asked = [];
    const approve = (request) => {
      asked.push(request);
      if (request.arguments.fail) throw new Error('no');
      return true;
    };
    const frame = await readyFrame({ confirm: 'always', handlers: { approve } });
    expect((await callTool(frame, 'plain')).result).to.exist;
    expect((await callTool(frame, 'plain', { fail: true })).error.data.code).to.equal('denied');
    frame.confirm = 'never';
    expect((await callTool(frame, 'wipe')).result).to.exist;
    expect(asked).to.have.length(2);
    expect(asked[0]).to.eql({
      kind: 'tool',
      server: 'main',
      name: 'plain',
      arguments: {},
      caller: 'app',
    });
  });

  it('keeps a waiting call alive, and withdraws the question when the app cancels', async () => {
    const frame = await readyFrame();
    const intervals = spy(window, 'setInterval');
    await inApp(
      frame,
      () => void window.request('tools/call', { name: 'wipe', _meta: { progressToken: 1 } }, 9),
    );
    await until(() => part(frame, 'consent'));
    const [[tick, ms]] = intervals;
    expect(ms).to.be.below(60_000);
    tick();
    await until(async () =>
      (await inApp(frame, () => window.got)).some(({ name }) => name === 'progress'),
    );
    await inApp(frame, () => window.notify('notifications/cancelled', { requestId: 9 }));
    await until(() => !part(frame, 'consent'));
  });
});

describe('links and downloads', () => {
  const BLOCK = 'style="display:block;width:200px;height:100px"';
  const spyOnSaves = () =>
    spy(HTMLAnchorElement.prototype, 'click', function () {
      return { name: this.download, blob: fetch(this.href).then((response) => response.blob()) };
    });

  it('opens an http(s) link after consent, and answers every refusal', async () => {
    const frame = await readyFrame();
    const opened = spy(window, 'open');
    for (const url of [
      'javascript:alert(1)',
      'file:///etc/hosts',
      '/relative',
      'https://bank.example@evil.example/',
    ]) {
      expect((await ask(frame, 'ui/open-link', { url })).result).to.eql({ isError: true });
    }
    for (const [choice, result] of [
      ['Deny', { isError: true }],
      ['Allow once', {}],
    ]) {
      const reply = ask(frame, 'ui/open-link', { url: 'https://example.com/a' });
      await choose(frame, choice);
      expect((await reply).result).to.eql(result);
    }
    expect(opened).to.eql([['https://example.com/a', '_blank', 'noopener,noreferrer']]);
  });

  it('routes a clicked target=_blank link to the host', async () => {
    const links = [];
    const html = appHtml(
      `<a ${BLOCK} target="_blank" href="https://example.com/x" onclick="event.stopPropagation()">go</a>`,
    );
    const frame = await readyApp(
      { html },
      { handlers: { openLink: ({ url }) => void links.push(url) } },
    );
    await click(part(frame, 'frame'));
    await until(() => links.length);
    expect(links).to.eql(['https://example.com/x']);
  });

  it('keeps a fragment link inside the app', async () => {
    const frame = await readyApp({
      html: appHtml('<a href="#end">go</a><div style="height:2000px"></div><p id="end">end</p>'),
    });
    await inApp(frame, () => document.querySelector('a').click());
    await until(() => inApp(frame, () => location.hash === '#end' && scrollY > 1000));
    expect([frame.seen.ready.length, frame.seen.blocked.length]).to.eql([1, 0]);
  });

  it('saves a file under a clean name and an inert type', async () => {
    const frame = await readyFrame();
    const saves = spyOnSaves();
    const resource = {
      uri: 'file:///..%2F..%2F.re\u202eport%3F.html',
      mimeType: 'text/html',
      text: 'Größe',
    };
    const reply = ask(frame, 'ui/download-file', { contents: [{ type: 'resource', resource }] });
    expect(textOf(await until(() => part(frame, 'consent')))).to.include('report_.html');
    await choose(frame, 'Allow once');
    expect((await reply).result).to.eql({});
    const blob = await saves[0].blob;
    expect([saves[0].name, blob.type, await blob.text()]).to.eql([
      'report_.html',
      'application/octet-stream',
      'Größe',
    ]);
  });

  it('saves a dispatched export under the strict policy', async () => {
    const script = `<script>connect().then(() => {
      const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(new Blob(['x'])), download: 'x.txt' });
      link.dispatchEvent(new MouseEvent('click'));
      URL.revokeObjectURL(link.href);
    })</script>`;
    const files = [];
    const handlers = { download: ({ contents }) => void files.push(contents[0].resource.blob) };
    await readyApp({ html: appHtml(script, { connect: false }) }, { strictCsp: true, handlers });
    expect(await until(() => files[0])).to.equal(btoa('x'));
  });

  it('saves the blob of an export button', async () => {
    const frame = await readyFrame();
    const saves = spyOnSaves();
    await inApp(frame, () => {
      const href = URL.createObjectURL(new Blob(['a,b'], { type: 'text/csv' }));
      Object.assign(document.createElement('a'), { href, download: 'rows.csv' }).click();
    });
    await choose(frame, 'Allow once');
    const { name, blob } = await until(() => saves[0]);
    expect([name, await (await blob).text()]).to.eql(['rows.csv', 'a,b']);
  });
});

describe('handlers', () => {
  const message = { role: 'user', content: [{ type: 'text', text: 'hi' }] };
  const sampling = {
    messages: [{ role: 'user', content: { type: 'text', text: 'hi' } }],
    maxTokens: 5,
  };
  const OPTIONAL = ['message', 'updateModelContext', 'sampling', 'viewState'];
  const advertised = async (frame) =>
    (await inApp(frame, () => Object.keys(window.host.hostCapabilities))).filter((key) =>
      OPTIONAL.includes(key),
    );

  it('advertises and serves nothing without a handler', async () => {
    const frame = await readyFrame();
    expect(await advertised(frame)).to.eql([]);
    const requests = [
      ['ui/message', message],
      ['ui/update-model-context', {}],
      ['sampling/createMessage', sampling],
      ['ui/set-view-state', { state: {} }],
    ];
    for (const request of requests)
      expect((await ask(frame, ...request)).error.code).to.equal(-32601);
  });

  it('passes messages, context and sampling to the current handlers', async () => {
    const answer = { role: 'assistant', model: 'm', content: { type: 'text', text: 'yes' } };
    const got = [];
    const note = (params) => void got.push(params);
    const frame = await readyFrame({
      handlers: { message() {}, updateModelContext: note, createMessage: async () => answer },
    });
    frame.handlers = { ...frame.handlers, message: note, approve: () => true };
    expect(await advertised(frame)).to.eql(OPTIONAL.slice(0, 3));
    expect((await ask(frame, 'ui/message', message)).result).to.eql({});
    await ask(frame, 'ui/update-model-context', { structuredContent: { n: 1 } });
    expect((await ask(frame, 'sampling/createMessage', sampling)).result).to.eql(answer);
    expect(got).to.eql([message, { structuredContent: { n: 1 } }]);
  });

  it('saves view state up to its limit, and gives it back after a reload', async () => {
    const saved = [];
    const saveViewState = (state) => void saved.push((frame.viewState = state));
    const frame = await readyFrame({ handlers: { saveViewState } });
    await ask(frame, 'ui/set-view-state', { state: { tab: 2 } });
    expect(
      (await ask(frame, 'ui/set-view-state', { state: { big: 'é'.repeat(140_000) } })).error
        .message,
    ).to.include('limit');
    expect([saved, frame.seen.error[0].error.code, frame.seen.ready.length]).to.eql([
      [{ tab: 2 }],
      'limit-exceeded',
      1,
    ]);
    frame.reload();
    await until(() => frame.seen.ready.length === 2);
    expect(await inApp(frame, () => window.host.hostContext.viewState)).to.eql({ tab: 2 });
  });
});

it("lists and calls an SDK app's own tools", async () => {
  const html = `<script type="module">
    import { App } from '${OTHER}/app-sdk/2';
    const app = new App({ name: 'sdk', version: '1' }, { tools: {} });
    app.registerTool('greet', { description: 'Says hello' }, () => ({ content: [{ type: 'text', text: 'hello' }] }));
    await app.connect();
  </script>`;
  const frame = await readyApp({ html, meta: { csp: { resourceDomains: [OTHER] } } });
  expect((await frame.listAppTools()).map(({ name }) => name)).to.eql(['greet']);
  expect(await frame.callAppTool('greet')).to.eql(textResult('hello'));
  await frame.close();
  expect((await rejection(frame.listAppTools())).code).to.equal('unknown-tool');
});

it("reports traffic, logs and the app's uncaught errors", async () => {
  const frame = await readyApp({
    html: appHtml('<script>throw new Error("boom")</script>'),
    tools: [uiTool({}, 'other')],
  });
  await until(() => frame.seen.log.length);
  expect(frame.seen.log[0].level).to.equal('error');
  const [first, second] = frame.seen.traffic;
  expect([first.direction, first.message.method, second.direction]).to.eql([
    'from-app',
    'ui/initialize',
    'to-app',
  ]);
});
