// The frame as a chat's whole tool-call card.
import { expect } from '@open-wc/testing';
import {
  APP_TYPE,
  appHtml,
  appServer,
  inApp,
  inState,
  memoryAdapter,
  mountFrame,
  readyApp,
  readyFrame,
  textResult,
  toldApp,
  tool,
} from './support/apps.js';
import {
  $,
  animationFrames,
  box,
  button,
  click,
  deferred,
  expectAccessible,
  kit,
  part,
  textOf,
  until,
} from './support/page.js';

const statusOf = (frame) => textOf($(frame, '.status'));
const inStage = (frame, text) => until(() => statusOf(frame) === text);
const armed = async (frame, name) =>
  until(() => button(frame, name) && !button(frame, name).ariaDisabled && button(frame, name));

describe('the card', () => {
  it("follows the page's call from its first argument to its result", async () => {
    const adapter = memoryAdapter({
      main: appServer({ tools: [tool('pay', { title: 'Pay a bill' })] }),
    });
    let cancels = 0;
    const frame = mountFrame({
      adapter,
      tool: 'pay',
      header: true,
      toolInputPartial: { to: 'Ac' },
      handlers: { cancel: () => cancels++ },
    });
    await inStage(frame, 'Preparing');
    await until(() => textOf(part(frame, 'header')).startsWith('Pay a bill main'));
    $(frame, 'summary').click();
    await until(() => textOf($(frame, '.header pre')).includes('"Ac"'));

    frame.toolInput = { to: 'Acme' };
    const approval = frame.requestApproval();
    await inStage(frame, 'Needs approval');
    expect([textOf(part(frame, 'consent')).includes('Acme'), button(frame, 'Always allow')]).to.eql(
      [true, undefined],
    );
    await expectAccessible(frame);
    await click(await armed(frame, 'Allow once'));
    expect(await approval).to.equal(true);
    await inStage(frame, 'Running');
    expect(document.activeElement).to.equal(frame);

    frame.toolProgress = { progress: 1, total: 4, message: 'Checking' };
    await until(
      () =>
        $(frame, 'progress')?.value === 0.25 && textOf(part(frame, 'toolbar')).includes('Checking'),
    );
    button(frame, 'Cancel').click();
    const answer = frame.elicit({
      message: 'Sure?',
      requestedSchema: { type: 'object', properties: {} },
    });
    await inStage(frame, 'Needs an answer');
    (await until(() => part(frame, 'accept'))).click();
    await answer;

    frame.toolResult = textResult('Paid');
    await inStage(frame, 'Done');
    expect([textOf(part(frame, 'result')), part(frame, 'toolbar'), cancels, adapter.calls]).to.eql([
      'Paid',
      null,
      1,
      [],
    ]);
    await expectAccessible(frame);
  });

  it('draws no header, and no button that cannot work, unless asked', async () => {
    const frame = mountFrame({ tool: 'plain', toolInput: {}, toolProgress: { progress: 1 } });
    await until(() => part(frame, 'toolbar'));
    frame.toolError = 'Out of credit';
    await inState(frame, 'error');
    expect([part(frame, 'header'), $(frame, 'button')]).to.eql([null, null]);
  });

  for (const failure of ['Out of credit', new Error('Out of credit')]) {
    it(`shows the page's ${typeof failure === 'string' ? 'text' : 'Error'} as a failure, and asks the page to retry`, async () => {
      let retries = 0;
      const frame = await readyFrame({
        header: true,
        toolInput: { a: 1 },
        handlers: { retry: () => retries++ },
      });
      frame.toolError = failure;
      await inStage(frame, 'Failed');
      expect([frame.toolError, textOf(part(frame, 'error')).includes('Out of credit')]).to.eql([
        failure,
        true,
      ]);
      expect(textOf($(frame, '.root'))).to.not.contain('cancelled');
      expect((await toldApp(frame)).at(-1)).to.eql({
        name: 'tool-cancelled',
        params: { reason: 'The call failed.' },
      });
      button(frame, 'Retry').click();
      expect([retries, frame.adapter.calls, frame.seen.error]).to.eql([1, [], []]);

      frame.toolError = undefined;
      await inStage(frame, 'Running');
      frame.toolResult = textResult('ok');
      await until(() => frame.seen.ready.length === 2);
      expect((await toldApp(frame)).map(({ name }) => name)).to.eql(['tool-input', 'tool-result']);
    });
  }

  it('shows a denial, and a cancellation, each as itself', async () => {
    const frame = mountFrame({ tool: 'plain', header: true, toolInput: {} });
    const approval = frame.requestApproval();
    await until(() => textOf(part(frame, 'consent')).startsWith('Run plain on main?'));
    button(frame, 'Deny').click();
    expect(await approval).to.equal(false);
    await inStage(frame, 'Denied');
    await inStage(
      mountFrame({ tool: 'plain', header: true, toolCancelled: 'Stopped' }),
      'Cancelled',
    );
    await inStage(
      mountFrame({
        tool: 'plain',
        header: true,
        toolError: new kit.McpUiError('denied', 'No.', { reason: 'declined' }),
      }),
      'Denied',
    );
    const options = { reason: 'signed-out', effect: 'not-sent' };
    const signedOut = new kit.McpUiError('denied', 'Sign in.', options);
    await inStage(mountFrame({ tool: 'plain', header: true, toolError: signedOut }), 'Not run');
    const stopped = mountFrame({ tool: 'plain', toolCancelled: 'Stopped', toolEffect: 'not-sent' });
    await until(() => textOf($(stopped, '.note')) === 'Stopped. The tool did not run.');
  });

  describe('from a stored card', () => {
    const LABELS = {
      approving: 'Needs approval',
      running: 'Running',
      asking: 'Needs an answer',
      done: 'Done',
      'with an app': 'Done',
      'tool error': 'Failed',
      failed: 'Failed',
      'signed out': 'Not run',
      denied: 'Denied',
      stopped: 'May be running',
    };
    const stored = fetch('/test/release/cards-v1.json').then((response) => response.json());

    /** A frame whose backend answers each route from `routes`. */
    async function cardFrame(name, routes = {}) {
      const fetch = async (url, { body }) => {
        const answer = routes[url.split(/[/?]/).at(-1)]?.(JSON.parse(body));
        return answer instanceof Response ? answer : Response.json(answer ?? {});
      };
      const adapter = kit.fetchAdapter('/unused', { fetch });
      const { card } = (await stored)[name];
      return mountFrame({ adapter, header: true, card: { ...card, hasApp: false } });
    }

    it("shows each state of version 1, under the server's title", async () => {
      expect(Object.keys(await stored)).to.have.members(Object.keys(LABELS));
      for (const [name, label] of Object.entries(LABELS)) {
        const frame = await cardFrame(name, {
          outcome: () => ({ outcome: 'withdrawn', isLive: true }),
        });
        await inStage(frame, label);
        expect(textOf(part(frame, 'header'))).to.contain('The shop');
        frame.remove();
      }
    });

    it('says so if the card is of a later version', async () => {
      const frame = await inState(mountFrame({ card: { version: 2, tool: 'view' } }), 'error');
      expect(frame.error.message).to.contain('not a card of version 1');
    });

    it('does not wait for ever for a call that the backend has forgotten', async () => {
      const frames = await Promise.all(['approving', 'running'].map((name) => cardFrame(name)));
      await inStage(frames[0], 'Not run');
      await inStage(frames[1], 'May be running');
      expect(part(frames[0], 'consent')).to.equal(null);
    });

    it("drops the store's word for a newer card, of that call or of another", async () => {
      const outcomes = { lapsed: 'may-have-run', elsewhere: 'done' };
      const frame = await cardFrame('running', {
        outcome: ({ id }) => ({ outcome: outcomes[id] ?? 'withdrawn', isLive: !outcomes[id] }),
      });
      const card = { ...frame.card, ticket: undefined, progress: undefined };
      frame.card = { ...card, ticket: 'lapsed' };
      await inStage(frame, 'May be running');
      frame.card = { ...card, result: textResult('Paid') };
      await inStage(frame, 'Done');
      expect(textOf($(frame, '.root')))
        .to.contain('Paid')
        .and.not.contain('stopped');

      const approving = (id) => ({ ...card, id, ticket: id, approval: { id } });
      const other = mountFrame({
        adapter: frame.adapter,
        header: true,
        card: approving('elsewhere'),
      });
      await inStage(other, 'Done');
      other.card = approving('next');
      await inStage(other, 'Needs approval');
      expect(textOf($(other, '.root'))).to.not.contain('has run');
    });

    it('shows a result whose fields are objects that cannot be printed', async () => {
      const odd = { toString: 0 };
      const content = [
        { type: 'resource_link', name: odd, uri: odd, mimeType: odd },
        { type: 'text', text: odd },
        { type: 'resource', resource: { uri: odd, mimeType: odd, blob: 'AAAA' } },
        { type: 'text', text: '[{"city": "Oslo"}, {"city": "Rome"}]' },
      ];
      const card = { version: 1, id: 'c', tool: 't', input: {}, result: { content } };
      const frame = mountFrame({ card });
      await until(() => textOf(part(frame, 'table'))?.includes('Oslo'));
    });

    it('does not ask a question again that has expired', async () => {
      const error = { code: 'adapter-failed', reason: 'expired', message: 'It has closed.' };
      const frame = await cardFrame('asking', {
        answer: () => Response.json({ error }, { status: 502 }),
        outcome: () => ({ outcome: 'may-have-run', isLive: true }),
      });
      await click(await armed(frame, 'Decline'));
      await inState(frame, 'error');
      expect([frame.error.reason, part(frame, 'question')]).to.eql(['expired', null]);
    });
  });

  it('withdraws an approval when the input changes, the signal aborts or the frame goes', async () => {
    const frame = mountFrame({ tool: 'plain', toolInput: { amount: 1 } });
    const page = new AbortController();
    const outcomes = [];
    for (const end of [
      () => (frame.toolInput = { amount: 2 }),
      () => page.abort(),
      () => frame.remove(),
    ]) {
      const approval = frame.requestApproval(outcomes.length === 1 ? page : {});
      await until(() => part(frame, 'consent'));
      end();
      outcomes.push(await approval.catch(({ name }) => name));
      await until(() => !part(frame, 'consent'));
    }
    expect(outcomes).to.eql([false, 'AbortError', false]);
  });

  it('asks while approval-id is set, about the latest input, and answers once', async () => {
    const answers = [];
    const handlers = { answerApproval: (answer) => answers.push(answer) };
    const frame = mountFrame({ tool: 'plain', toolInput: { sum: 1 }, approvalId: 'a', handlers });
    const asked = (text) => until(() => textOf(part(frame, 'consent'))?.includes(text));
    await asked('"sum": 1');
    frame.toolInput = { sum: 2 };
    await asked('"sum": 2');
    frame.approvalId = undefined;
    await until(() => !part(frame, 'consent'));

    frame.approvalId = 'b';
    await asked('"sum": 2');
    button(frame, 'Deny').click();
    await until(() => answers.length);
    frame.parentNode.append(frame);
    await animationFrames(2);
    expect([answers, !!part(frame, 'consent')]).to.eql([[{ id: 'b', approved: false }], false]);
  });
});

describe('a stored result', () => {
  const toolResult = textResult('Stored');
  const listing = (tools) => memoryAdapter({ main: { tools } });

  for (const [name, adapter] of [
    ['its tool has been renamed', () => listing([])],
    ['the backend is down', () => listing(() => Promise.reject(new Error('down')))],
  ]) {
    it(`is all that shows when ${name}`, async () => {
      const frame = await readyFrame({ adapter: adapter(), tool: 'gone', toolResult });
      expect([textOf(part(frame, 'result')), part(frame, 'error'), frame.seen.error]).to.eql([
        'Stored',
        null,
        [],
      ]);
    });
  }

  it('shows while the backend hangs', async () => {
    const frame = mountFrame({ adapter: listing(() => deferred().promise), tool: 'x', toolResult });
    await until(() => part(frame, 'result'));
  });

  it('needs no request when the page says that there is no app, even far from the viewport', async () => {
    const adapter = { listServers: expect.fail, listTools: expect.fail };
    const frame = await readyFrame(
      { adapter, tool: 'x', resourceUri: 'none', toolResult, loading: 'auto' },
      box('margin-top: 5000px'),
    );
    expect(textOf(part(frame, 'result'))).to.equal('Stored');
  });
});

describe("a running app's failed request", () => {
  it('shows as a notice, until it is dismissed or the server answers again', async () => {
    const frame = await readyFrame();
    const { answer } = frame.adapter;
    const call = () => inApp(frame, () => window.callTool('plain'));
    const down = () => (frame.adapter.answer = () => Promise.reject(new Error('stopped')));
    down();
    await call();
    expect([
      textOf(await until(() => part(frame, 'notice'))).includes('stopped'),
      frame.state,
    ]).to.eql([true, 'ready']);
    await expectAccessible(frame);
    for (const dismisses of [false, true]) {
      if (dismisses) {
        button(frame, 'Dismiss').click();
        await call();
        expect(part(frame, 'notice')).to.equal(null);
      }
      frame.adapter.answer = answer;
      await call();
      await until(() => !part(frame, 'notice'));
      down();
      await call();
      await until(() => part(frame, 'notice'));
    }
  });

  it('shows again after Dismiss, once the user has gone back to the app', async () => {
    const frame = await readyFrame();
    frame.adapter.answer = () => Promise.reject(new Error('stopped'));
    const call = () => inApp(frame, () => window.callTool('plain'));
    await call();
    await click(await until(() => button(frame, 'Dismiss')));
    await call();
    expect(part(frame, 'notice')).to.equal(null);
    await click(part(frame, 'frame'));
    await until(() => frame.shadowRoot.activeElement === part(frame, 'frame'));
    await call();
    await until(() => part(frame, 'notice'));
  });

  it('shows in the window when the app times out, also if the app is taller than that', async () => {
    const frame = await readyFrame({ height: 3 * innerHeight });
    frame.adapter.answer = () => new Promise(() => {});
    await inApp(frame, () => void window.request('tools/call', { name: 'plain' }, 'slow'));
    await until(() => frame.adapter.calls.length);
    await inApp(frame, () =>
      window.notify('notifications/cancelled', {
        requestId: 'slow',
        reason: 'McpError: MCP error -32001: Request timed out',
      }),
    );
    const notice = await until(() => part(frame, 'notice'));
    expect(textOf(notice)).to.contain('The server took too long');
    expect(notice.getBoundingClientRect().bottom).to.be.within(0, innerHeight);
  });
});

describe('HTML that is no MCP App', () => {
  const PAGE = '<div style="height:300px">Plain page</div>';

  it('stays in view when it never connects, which is still reported', async () => {
    const frame = mountFrame({
      adapter: memoryAdapter({ main: appServer({ html: PAGE }) }),
      handshakeTimeout: 3000,
    });
    await inState(frame, 'error');
    expect([frame.error.code, $(frame, '.loading')]).to.eql(['handshake-timeout', null]);
    await until(() => part(frame, 'frame').offsetHeight >= 300);
  });

  for (const [name, properties] of [
    ['from a tool', { tool: 'plain' }],
    ['with no server', { adapter: undefined, tool: undefined }],
  ]) {
    it(`runs in the sandbox when it is embedded in a result ${name}`, async () => {
      const frame = mountFrame(properties);
      await frame.updateComplete;
      const embedded = {
        type: 'resource',
        resource: { uri: 'ui://x/1', mimeType: 'text/html', text: PAGE },
      };
      frame.toolResult = { content: [{ type: 'text', text: 'Beside it' }, embedded] };
      await until(() => part(frame, 'frame')?.offsetHeight >= 300);
      await inState(frame, 'ready');
      expect([
        textOf(part(frame, 'result')),
        part(frame, 'frame').sandbox.contains('allow-same-origin'),
      ]).to.eql(['Beside it', false]);
    });
  }

  it('gets its result when an embedded app does connect', async () => {
    const resource = { uri: 'ui://x/1', mimeType: APP_TYPE, text: appHtml() };
    const frame = await readyFrame({
      tool: 'plain',
      toolResult: { content: [{ type: 'resource', resource }] },
    });
    expect((await toldApp(frame)).at(-1).name).to.equal('tool-result');
  });

  it("is explained in the log when it is for ChatGPT's Apps SDK", async () => {
    const tools = [tool('chat', { _meta: { 'openai/outputTemplate': 'ui://widget' } })];
    const frame = await readyApp({ tools }, { tool: 'chat', toolResult: textResult('x') });
    expect(frame.seen.log[0].data).to.contain('openai/outputTemplate');
  });
});

describe('resources in a result', () => {
  it("a link to the server's own scheme opens in place, and a failure can be retried", async () => {
    const content = ['demo://text/2', 'javascript:alert(1)'].map((uri) => ({
      type: 'resource_link',
      uri,
      name: 'Two',
    }));
    const frame = await readyFrame({ tool: 'plain', toolResult: { content } });
    expect(frame.adapter.reads).to.eql([]);
    frame.adapter.readResource = () => Promise.reject(new Error('down'));
    button(frame, 'Open').click();
    await until(() => button(frame, 'Retry'));
    expect(button(frame, 'Open')).to.equal(undefined);
    frame.adapter.readResource = async ({ uri }) => ({
      contents: [{ uri, mimeType: 'text/plain', blob: btoa('K\xc3\xb6ln') }],
    });
    button(frame, 'Retry').click();
    await until(() => textOf($(frame, '.attachment pre')) === 'Köln');

    const names = [];
    const { click: original } = HTMLAnchorElement.prototype;
    HTMLAnchorElement.prototype.click = function () {
      names.push(this.download);
    };
    button(frame, 'Download').click();
    HTMLAnchorElement.prototype.click = original;
    expect(names).to.eql(['text-2.txt']);
  });
});
