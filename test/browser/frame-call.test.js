import { expect } from '@open-wc/testing';
import { reactive } from '../../node_modules/vue/dist/vue.runtime.esm-browser.prod.js';
import {
  appHtml,
  appServer,
  inApp,
  inState,
  memoryAdapter,
  mountFrame,
  readyApp,
  readyFrame,
  realHost,
  textResult,
  toldApp,
  uiTool,
} from './support/apps.js';
import {
  $,
  $$,
  attach,
  box,
  button,
  create,
  deferred,
  kit,
  part,
  rejection,
  textOf,
  until,
} from './support/page.js';

const names = (told) => told.map(({ name }) => name);

describe('delivering a call', () => {
  it('sends nothing early to a late app, then the input, then the result', async () => {
    const toolResult = textResult('done');
    const frame = await readyApp(
      { html: appHtml('', { connect: 400 }) },
      { toolResult, toolInput: { a: 1 }, theme: 'dark' },
    );
    expect(await inApp(frame, () => [window.gotEarly, window.host.hostContext.theme])).to.eql([
      0,
      'dark',
    ]);
    expect(await toldApp(frame)).to.eql([
      { name: 'tool-input', params: { arguments: { a: 1 } } },
      { name: 'tool-result', params: toolResult },
    ]);
    expect(frame.seen.ready.map(({ hasApp }) => hasApp)).to.eql([true]);
  });

  it('passes a whole result, also from a Vue proxy, after an input of {}', async () => {
    const result = { content: [], structuredContent: { n: 3, none: null }, _meta: { tag: 'z' } };
    const frame = await readyFrame({ toolResult: reactive({ ...result, isError: null }) });
    expect((await toldApp(frame)).map(({ params }) => params)).to.eql([{ arguments: {} }, result]);
  });

  it('streams partial input until the input, and ends with a cancellation', async () => {
    const frame = await readyFrame();
    for (const step of [
      { toolInputPartial: { q: 'o' } },
      { toolInputPartial: { q: 'oa' } },
      { toolInput: { q: 'oak' } },
      { toolInputPartial: { q: 'late' } },
      { toolCancelled: 'stopped' },
    ]) {
      await Object.assign(frame, step).updateComplete;
    }
    const told = await toldApp(frame);
    expect(names(told)).to.eql([
      'tool-input-partial',
      'tool-input-partial',
      'tool-input',
      'tool-cancelled',
    ]);
    expect(told.at(-1).params).to.eql({ reason: 'stopped' });
  });

  it('replays the call when the app reloads itself', async () => {
    const frame = await readyFrame({ toolInput: { a: 1 }, toolResult: textResult('x') });
    await inApp(frame, () => void setTimeout(() => location.reload()));
    await until(() => frame.seen.ready.length === 2);
    expect(names(await toldApp(frame))).to.eql(['tool-input', 'tool-result']);
  });

  it('ignores fresh equal objects and undefined', async () => {
    const frame = await readyFrame({ toolInput: { a: 1, b: 2 }, autoCall: true });
    await until(() => frame.toolResult);
    const iframe = part(frame, 'frame');
    Object.assign(frame, {
      toolInput: { b: 2, a: 1 },
      toolResult: undefined,
      handlers: {},
      hostContext: {},
    });
    await frame.updateComplete;
    expect(part(frame, 'frame')).to.equal(iframe);
    expect(names(await toldApp(frame))).to.eql(['tool-input', 'tool-result']);
    expect(frame.adapter.calls).to.have.length(1);
  });

  it('restarts for a second input and drops the old result', async () => {
    const frame = await readyFrame({ toolInput: { n: 1 }, toolResult: textResult('old') });
    frame.toolInput = { n: 2 };
    await until(() => frame.seen.ready.length === 2);
    expect(await toldApp(frame)).to.eql([{ name: 'tool-input', params: { arguments: { n: 2 } } }]);
    frame.toolResult = textResult('old');
    await frame.updateComplete;
    expect(names(await toldApp(frame))).to.eql(['tool-input', 'tool-result']);
  });

  it('begins a new call when a cancelled stream starts again', async () => {
    const frame = await readyFrame({
      autoCall: true,
      toolInputPartial: { q: 'a' },
      toolCancelled: 'stop',
    });
    await Object.assign(frame, { toolInputPartial: undefined, toolCancelled: undefined })
      .updateComplete;
    frame.toolInput = { q: 'b' };
    await until(() => frame.toolResult && frame.seen.ready.length === 2);
    expect(names(await toldApp(frame))).to.eql(['tool-input', 'tool-result']);
  });

  it("does not show one URL's result in another's app", async () => {
    const [a, b] = await Promise.all(['a', 'b'].map((id) => realHost({ [id]: appServer() })));
    const frame = mountFrame({ apiUrl: a.apiUrl, autoCall: true });
    await until(() => frame.toolResult);
    frame.apiUrl = b.apiUrl;
    await until(() => frame.toolResult?.content[0].text === 'b/view');
    expect([await a.calls(), await b.calls()]).to.eql([['a/view'], ['b/view']]);
  });

  it('keeps a result whose input comes after it', async () => {
    const frame = await readyFrame({ toolResult: textResult('kept') });
    frame.toolInput = { n: 1 };
    await until(() => frame.seen.ready.length === 2);
    expect((await toldApp(frame)).map(({ params }) => params)).to.eql([
      { arguments: { n: 1 } },
      textResult('kept'),
    ]);
  });

  it('takes properties that were set before the upgrade', async () => {
    const early = document.implementation.createHTMLDocument();
    const frame = create(
      'mcp-app-frame',
      { adapter: memoryAdapter(), tool: 'view', toolInput: { a: 1 }, toolResult: textResult('x') },
      early,
    );
    await inState(attach(frame), 'ready');
    expect(names(await toldApp(frame))).to.eql(['tool-input', 'tool-result']);
  });

  it('reads tool-input as JSON, and runs nothing when it is broken', async () => {
    const frame = mountFrame({ tool: 'plain', autoCall: true });
    frame.setAttribute('tool-input', '{"a":');
    await inState(frame, 'error');
    expect(frame.error.message).to.include('toolInput');
    frame.setAttribute('tool-input', '{"a":1}');
    await until(() => frame.toolResult);
    expect(frame.adapter.calls.map((call) => call.arguments)).to.eql([{ a: 1 }]);
  });
});

describe('running a call', () => {
  it('calls once through append, remove, append, and not again on re-attach', async () => {
    const frame = mountFrame({ autoCall: true });
    frame.remove();
    document.body.append(frame);
    await until(() => frame.toolResult && frame.state === 'ready');
    expect(frame.adapter.listeners.size).to.equal(1);
    frame.remove();
    expect(frame.adapter.listeners.size).to.equal(0);
    document.body.append(frame);
    await until(() => frame.seen.ready.length === 2);
    expect(names(await toldApp(frame))).to.eql(['tool-input', 'tool-result']);
    expect(frame.adapter.calls.map(({ caller }) => caller)).to.eql(['user']);
    expect(frame.seen.error).to.eql([]);
  });

  it('does not auto-call when a result is present', async () => {
    const frame = await readyFrame({ autoCall: true, toolResult: textResult('stored') });
    expect((await toldApp(frame)).at(-1).params).to.eql(textResult('stored'));
    expect(frame.adapter.calls).to.eql([]);
  });

  it('keeps a call across a move, and aborts it on removal', async () => {
    const frame = mountFrame({ tool: 'plain' });
    frame.adapter.answer = () => deferred().promise;
    const outcome = rejection(frame.call());
    const { signal } = await until(() => frame.adapter.calls[0]);
    box().append(frame);
    await until(() => button(frame, 'Cancel'));
    await new Promise((resolve) => setTimeout(resolve));
    expect(signal.aborted).to.be.false;
    frame.remove();
    expect((await outcome).name).to.equal('AbortError');
    expect(signal.aborted).to.be.true;
  });

  it('shows progress, and tells the app of a cancellation', async () => {
    const frame = await readyFrame();
    frame.adapter.answer = () => deferred().promise;
    const outcome = rejection(frame.call({ n: 1 }));
    const { onProgress, signal } = await until(() => frame.adapter.calls[0]);
    onProgress({ progress: 1, total: 4, message: 'Reading' });
    await frame.updateComplete;
    expect($(frame, 'progress').value).to.equal(0.25);
    expect(textOf(part(frame, 'toolbar'))).to.include('Reading');
    button(frame, 'Cancel').click();
    expect((await outcome).name).to.equal('AbortError');
    await frame.updateComplete;
    expect(signal.aborted).to.be.true;
    expect(names(await toldApp(frame))).to.eql(['tool-input', 'tool-cancelled']);
  });

  it("ends the app's wait when the call fails, without the cause, and retries on request", async () => {
    const frame = await readyFrame();
    const { answer } = frame.adapter;
    frame.adapter.answer = () => Promise.reject(new Error('db-7.internal refused'));
    expect((await rejection(frame.call({ n: 1 }))).code).to.equal('adapter-failed');
    await inState(frame, 'error');
    const { name, params } = (await toldApp(frame)).at(-1);
    expect(name).to.equal('tool-cancelled');
    expect(params.reason).not.to.include('db-7');
    expect(textOf(part(frame, 'error'))).to.include('db-7');
    frame.adapter.answer = answer;
    button(frame, 'Retry').click();
    await until(() => frame.toolResult && frame.state === 'ready');
    expect(frame.adapter.calls.map((call) => call.arguments)).to.eql([{ n: 1 }, { n: 1 }]);
    expect(frame.seen.error).to.have.length(1);
  });

  it('can be cancelled while it still waits for the tool list', async () => {
    const list = deferred();
    const adapter = memoryAdapter({ main: { tools: () => list.promise } });
    const frame = await inState(mountFrame({ adapter, tool: 'plain', autoCall: true }), 'loading');
    frame.cancel();
    list.resolve(appServer().tools);
    await inState(frame, 'ready');
    expect([adapter.calls, typeof frame.toolCancelled]).to.eql([[], 'string']);
  });

  it('refuses a result that is nested too deep to print', async () => {
    const frame = mountFrame({ tool: 'plain' });
    const structuredContent = Array.from({ length: 20_000 }).reduce((inner) => ({ inner }), {});
    frame.adapter.answer = async () => ({ content: [], structuredContent });
    expect((await rejection(frame.call())).code).to.equal('limit-exceeded');
  });

  it('asks before a destructive call of its own', async () => {
    const frame = mountFrame({ tool: 'wipe' });
    const outcome = rejection(frame.call({ path: '/tmp' }));
    expect(textOf(await until(() => part(frame, 'consent')))).to.include('/tmp');
    button(frame, 'Deny').click();
    expect((await outcome).code).to.equal('denied');
    expect(frame.adapter.calls).to.eql([]);
  });
});

describe('closing', () => {
  it('serves a save that comes during teardown', async () => {
    const frame = await readyFrame();
    await inApp(frame, () => {
      window.beforeTeardown = () =>
        new Promise((resolve) => setTimeout(() => resolve(window.callTool('appOnly')), 40));
    });
    await frame.close();
    expect(frame.adapter.calls.map(({ name }) => name)).to.eql(['appOnly']);
    expect([frame.state, part(frame, 'frame'), frame.seen.close.length]).to.eql([
      'closed',
      null,
      1,
    ]);
  });

  it('ends by its deadline when the app never replies, and can reopen', async () => {
    const frame = await readyApp(
      { html: appHtml('', { teardown: false }) },
      { toolResult: textResult('kept') },
    );
    await frame.close();
    expect(textOf(part(frame, 'result'))).to.equal('kept');
    button(frame, 'Reopen').click();
    await inState(frame, 'ready');
    expect(names(await toldApp(frame))).to.eql(['tool-input', 'tool-result']);
  });

  it("closes at the app's request", async () => {
    const frame = await readyFrame();
    await inApp(frame, () => window.notify('ui/notifications/request-teardown'));
    await until(() => frame.seen.close.length);
    expect(frame.state).to.equal('closed');
  });
});

describe('resources', () => {
  const bodyText = (frame) => inApp(frame, () => document.body.innerText.trim());

  it('decodes a blob as UTF-8', async () => {
    const server = appServer();
    const bytes = new TextEncoder().encode(`\ufeff${appHtml('<p>Größe ✓ 🧭</p>')}`);
    Object.assign(server.resources['ui://view'], {
      text: null,
      blob: btoa(String.fromCharCode(...bytes)),
    });
    expect(await bodyText(await readyFrame({ adapter: memoryAdapter({ server }) }))).to.equal(
      'Größe ✓ 🧭',
    );
  });

  it("shows each server's own ui://view, and a new one after reload()", async () => {
    const adapter = memoryAdapter({
      a: appServer({ html: appHtml('A') }),
      b: appServer({ html: appHtml('B') }),
    });
    const [a, b] = await Promise.all(['a', 'b'].map((server) => readyFrame({ adapter, server })));
    adapter.servers.a = appServer({ html: appHtml('A2') });
    a.reload();
    await until(() => a.seen.ready.length === 2);
    expect([await bodyText(a), await bodyText(b)]).to.eql(['A2', 'B']);
  });

  it('shares one list and one read among frames, and with preloadApp', async () => {
    const adapter = memoryAdapter();
    await kit.preloadApp(adapter, { server: 'main', tool: 'view' });
    expect(adapter.reads).to.have.length(1);
    await Promise.all(Array.from({ length: 8 }, () => readyFrame({ adapter })));
    expect([adapter.lists.length, adapter.reads.length, adapter.calls.length]).to.eql([1, 1, 0]);
  });

  it('reads the older flat key, and resource-uri without a tool', async () => {
    const older = { ...uiTool(), name: 'older', _meta: { 'ui/resourceUri': 'ui://view' } };
    const adapter = memoryAdapter({ main: appServer({ html: appHtml('here'), tools: [older] }) });
    expect(await bodyText(await readyFrame({ adapter, tool: 'older' }))).to.equal('here');
    expect(
      await bodyText(await readyFrame({ adapter, tool: undefined, resourceUri: 'ui://view' })),
    ).to.equal('here');
  });

  it('starts only the lazy frames near the viewport, and runs no stored call again', async () => {
    const adapter = memoryAdapter();
    const scroller = box('height:400px;overflow:auto');
    const frames = Array.from({ length: 40 }, (_, n) =>
      mountFrame(
        {
          adapter,
          loading: 'lazy',
          autoCall: true,
          toolResult: textResult('stored'),
          viewState: { n },
        },
        scroller,
      ),
    );
    await inState(frames[0], 'ready');
    expect(frames.filter((frame) => frame.state !== 'idle').length).to.be.below(7);
    frames[39].scrollIntoView();
    await inState(frames[39], 'ready');
    expect(await inApp(frames[39], () => window.host.hostContext.viewState)).to.eql({ n: 39 });
    expect([frames[20].state, adapter.reads.length, adapter.calls.length]).to.eql(['idle', 1, 0]);
  });
});

describe('failures', () => {
  const withResource = (change) => {
    const server = appServer();
    Object.assign(server.resources['ui://view'], change);
    return { adapter: memoryAdapter({ server }) };
  };
  const script = (code) =>
    withResource({ text: appHtml(`<script>${code}</script>`, { connect: false }) });
  const cases = {
    'a wrong MIME type': [
      'bad-resource',
      'text/plain',
      () => withResource({ mimeType: 'text/plain' }),
    ],
    'a missing resource': ['bad-resource', 'ui://gone', () => ({ resourceUri: 'ui://gone' })],
    'a resource that is not ui://': [
      'bad-resource',
      'ui://',
      () => ({ resourceUri: 'https://example.com/' }),
    ],
    'oversized HTML': [
      'limit-exceeded',
      '32 MB',
      () => withResource({ text: 'x'.repeat(2 ** 25 + 1) }),
    ],
    'two servers and no choice': [
      'ambiguous-tool',
      'server attribute',
      () => ({ adapter: memoryAdapter({ a: appServer(), b: appServer() }) }),
    ],
    'a failing adapter': [
      'adapter-failed',
      'offline',
      () => ({
        adapter: { ...memoryAdapter(), readResource: () => Promise.reject(new Error('offline')) },
      }),
    ],
    'an app that throws before it connects': [
      'handshake-timeout',
      '1500 ms',
      () => ({ ...script('missing()'), handshakeTimeout: 1500 }),
    ],
    'a plain initialize': [
      'handshake-timeout',
      'It sent a plain "initialize"',
      () => script('request("initialize")'),
    ],
    'clientInfo for appInfo': [
      'handshake-timeout',
      '"clientInfo" in place of "appInfo"',
      () => script('request("ui/initialize", { clientInfo: { name: "a", version: "1" } })'),
    ],
    'a handshake that is left half done': [
      'handshake-timeout',
      'no ui/notifications/initialized',
      () => ({ ...script('notify = () => {}; connect()'), handshakeTimeout: 1500 }),
    ],
    'a flood': [
      'limit-exceeded',
      '500 messages',
      () => script('connect().then(() => { for (let i = 0; i < 3000; i++) log(i) })'),
    ],
    'an oversized message': [
      'limit-exceeded',
      '32 MB',
      () => script('connect().then(() => log("x".repeat(2 ** 25)))'),
    ],
  };
  for (const [name, [code, words, properties]] of Object.entries(cases)) {
    it(`${name} ends in ${code}, with a retry and the plain result`, async () => {
      const [frame, bystander] = [
        mountFrame({ toolResult: textResult('fallback'), ...properties() }),
        mountFrame(),
      ];
      await inState(frame, 'error');
      await until(() => frame.seen.error.length);
      expect(frame.seen.error.map(({ error }) => error.code)).to.eql([code]);
      expect(textOf(part(frame, 'error')))
        .to.include(words)
        .and.include('Retry');
      expect([textOf(part(frame, 'result')), part(frame, 'frame')]).to.eql(['fallback', null]);
      await inState(bystander, 'ready');
    });
  }

  it('an app that tries a plain initialize first can still connect', async () => {
    const frame = await inState(mountFrame(script('request("initialize").then(connect)')), 'ready');
    expect(frame.seen.error).to.eql([]);
  });

  it('an app that may frame a site is told of sandbox-url', async () => {
    const meta = { csp: { frameDomains: ['https://maps.example'] } };
    const frame = await inState(
      mountFrame({ adapter: memoryAdapter({ main: appServer({ meta }) }) }),
      'ready',
    );
    expect(frame.seen.log.map(({ data }) => data).join()).to.match(
      /maps\.example.*no origin.*sandbox-url/,
    );
  });

  it('an unknown tool with no result to show ends in unknown-tool, with a retry', async () => {
    const frame = await inState(mountFrame({ tool: 'nope' }), 'error');
    await until(() => frame.seen.error.length);
    expect(frame.seen.error.map(({ error }) => error.code)).to.eql(['unknown-tool']);
    expect(textOf(part(frame, 'error')))
      .to.include('nope')
      .and.include('Retry');
  });

  it('replays after a second handshake, and times out one that is never finished', async () => {
    const frame = await readyFrame({ toolResult: textResult('x') });
    await inApp(frame, () => window.connect());
    expect(names(await toldApp(frame))).to.eql([
      'tool-input',
      'tool-result',
      'tool-input',
      'tool-result',
    ]);
    frame.handshakeTimeout = 200;
    await inApp(frame, () => void window.request('ui/initialize'));
    expect((await inState(frame, 'error')).error.code).to.equal('handshake-timeout');
  });

  it('recovers on retry without calling the tool again', async () => {
    const frame = await inState(
      mountFrame({ ...withResource({ mimeType: 'text/plain' }), autoCall: true }),
      'error',
    );
    await until(() => part(frame, 'result'));
    frame.adapter.servers.server = appServer();
    button(frame, 'Retry').click();
    await inState(frame, 'ready');
    expect(names(await toldApp(frame))).to.eql(['tool-input', 'tool-result']);
    expect(frame.adapter.calls).to.have.length(1);
  });
});

describe('plain results', () => {
  const show = (toolResult) => readyFrame({ tool: 'plain', toolResult });
  const GIF = 'R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7';

  it('shows every kind of content, as text', async () => {
    const frame = await show({
      content: [
        { type: 'text', text: '<b>bold</b>', annotations: null },
        { type: 'image', mimeType: 'image/gif', data: GIF },
        { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' },
        {
          type: 'resource',
          resource: { uri: 'file:///a.html', mimeType: 'text/html', text: '<i>page</i>' },
        },
        { type: 'resource', resource: { uri: 'file:///a.zip', blob: 'AAAA', text: null } },
        { type: 'resource_link', uri: 'https://example.com/r', name: 'Report' },
        { type: 'resource_link', uri: 'javascript:alert(1)', name: 'Trap' },
        { type: 'hologram', depth: 7 },
      ],
      structuredContent: { total: 42 },
    });
    const text = textOf(part(frame, 'result'));
    for (const words of [
      '<b>bold</b>',
      '<i>page</i>',
      'a.zip',
      'Download',
      'Trap',
      'hologram',
      '"total": 42',
    ]) {
      expect(text).to.include(words);
    }
    await until(() => $(frame, 'img').naturalWidth === 1);
    expect($$(frame, 'audio, b, i, iframe').map(({ localName }) => localName)).to.eql(['audio']);
    expect($$(frame, 'a').map(({ href }) => href)).to.eql(['https://example.com/r']);
  });

  it('opens structured content that stands alone, and marks an error', async () => {
    const frame = await show({ structuredContent: { n: 71 } });
    expect(part(frame, 'result').innerText).to.include('71');
    const failed = await show({ ...textResult('no such city'), isError: true });
    expect(textOf(part(failed, 'result'))).to.equal('The tool reported an error no such city');
  });

  it('shows a blob that is not base64 as it came', async () => {
    const frame = await show({
      content: [{ type: 'resource', resource: { uri: 'file:///a', blob: 'abcde' } }],
    });
    button(frame, 'Download').click();
    await until(() => textOf(part(frame, 'result')).includes('abcde'));
  });

  it('draws a 10 MB result in portions', async () => {
    const rows = Array.from({ length: 100_000 }, (_, id) => ({ type: 'text', text: `row ${id}` }));
    const frame = await show({
      content: [{ type: 'text', text: 'word '.repeat(2_000_000) }, ...rows],
      structuredContent: { rows },
    });
    const drawn = () => part(frame, 'result').textContent.length;
    const before = drawn();
    expect(before).to.be.below(50_000);
    button(frame, 'Show more').click();
    await until(() => drawn() > before);
  });

  it('shows every call plain when the policy turns apps off', async () => {
    const frame = await readyFrame({
      adapter: kit.withPolicy(memoryAdapter(), { apps: false }),
      autoCall: true,
    });
    expect([textOf(part(frame, 'result')), part(frame, 'frame')]).to.eql(['main/view', null]);
  });
});
