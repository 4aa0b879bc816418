import { expect } from '@open-wc/testing';
import { inApp, inState, mountFrame, readyFrame, toldApp } from './support/apps.js';
import { attach, button, click, create, deferred, kit, part } from './support/page.js';
import { animationFrames, rejection, textOf, until } from './support/page.js';
import { MARKER, findIn, nodesIn, picker, sharedAdapter, tracesOf } from './support/two-users.js';

const question = (message) => ({ message, requestedSchema: { type: 'object', properties: {} } });
const marked = (traces) => traces.filter((trace) => trace.includes(MARKER));

function typeInto(field, text) {
  field.value = text;
  field.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true }));
}

function switchUser(adapter) {
  adapter.signIn('Bob');
  kit.resetCaches();
}

async function allowAlways(element) {
  const always = await until(() =>
    nodesIn(element).find((node) => node.matches('button') && textOf(node) === 'Always allow'),
  );
  await until(async () => {
    always.scrollIntoView({ block: 'center' });
    await animationFrames(2);
    if (always.getAttribute('aria-disabled') !== 'true') await click(always);
    return !always.isConnected;
  });
}

const appWipes = (frame) =>
  inApp(frame, () => void window.callTool('wipe', { note: 'from the app' }));

async function openTool(catalog, name) {
  typeInto(await until(() => part(catalog, 'search')), '');
  const row = () =>
    nodesIn(catalog).find((node) => node.matches('[part=tool] .name') && textOf(node) === name);
  (await until(row)).click();
  await until(() => textOf(findIn(catalog, '#tool-name')).includes(name));
  return until(() => findIn(catalog, '[part~=form] :is(input, textarea)'));
}

/** Resolves when the call has reached the server, after an "Always allow" if that is asked for. */
async function wipeThrough(element, adapter, start) {
  const wipes = () => adapter.calls.filter(({ name }) => name === 'wipe').length;
  const before = wipes();
  await start();
  await until(() => wipes() > before || findIn(element, '[part~=consent]'));
  if (wipes() === before) await allowAlways(element);
  await until(() => wipes() > before);
}

/** What a user can do. A step that names an element first puts it in the page. */
const STEPS = {
  detach: (page) => page.pick(page.elements).remove(),
  attach: (page) => attach(page.pick(page.elements)),
  async search({ shown, user }) {
    const catalog = await shown('catalog');
    typeInto(await until(() => part(catalog, 'search')), `only ${user}`);
  },
  async type({ shown, user }) {
    typeInto(await openTool(await shown('catalog'), `only_${user}`), `Draft of ${user}`);
  },
  async 'run and allow in the catalog'({ shown, adapter, user }) {
    const catalog = await shown('catalog');
    typeInto(await openTool(catalog, 'wipe'), `Note ${adapter.calls.length} of ${user}`);
    await wipeThrough(catalog, adapter, () => findIn(catalog, '[part~=form] [part~=run]').click());
  },
  async 'type, run and allow in the form'({ shown, adapter, user }) {
    const form = await shown('form');
    const field = await until(() => findIn(form, 'input'));
    typeInto(field, `Note ${adapter.calls.length} of ${user}`);
    await wipeThrough(form, adapter, () => part(form, 'run').click());
  },
  async run({ shown, user }) {
    await (await shown('frame')).call({ note: `Arguments of ${user}` });
  },
  async 'allow the app'(page) {
    await STEPS.run(page);
    const frame = await inState(page.frame, 'ready');
    await wipeThrough(frame, page.adapter, () => appWipes(frame));
  },
  async ask({ shown, user }) {
    void (await shown('frame')).elicit(question(`Question for ${user}`));
  },
  async 'save state'(page) {
    await STEPS.run(page);
    const save = (draft) => window.request('ui/set-view-state', { state: { draft } });
    await inApp(await inState(page.frame, 'ready'), save, `Draft of ${page.user}`);
    expect(page.frame.viewState).to.eql({ draft: `Draft of ${page.user}` });
  },
};

describe('after random steps and a change of user, nothing of the first user is left', () => {
  const taken = new Set();

  for (let seed = 1; seed <= 8; seed++) {
    it(`with seed ${seed}`, async () => {
      const adapter = sharedAdapter();
      const handlers = { saveViewState() {} };
      const frame = create('mcp-app-frame', { adapter, handlers, tool: 'view', header: true });
      const catalog = create('mcp-tool-catalog', { adapter, tryIt: true });
      const form = create('mcp-tool-form', { adapter, tool: 'wipe' });
      const elements = [frame, catalog, form].map((element) => attach(element));
      const page = { adapter, frame, catalog, form, elements, pick: picker(seed), user: MARKER };
      page.shown = async (name) => (page[name].isConnected ? page[name] : attach(page[name]));
      const walk = async (steps, check) => {
        for (let i = 0; i < steps; i++) {
          const name = page.pick(Object.keys(STEPS));
          taken.add(name);
          await STEPS[name](page);
          await check?.();
        }
      };

      await walk(7);
      await until(() => marked(elements.flatMap(tracesOf)).length);
      switchUser(adapter);
      page.user = 'Bob';
      for (const { seen } of elements) for (const events of Object.values(seen)) events.length = 0;
      const check = async () => {
        await Promise.all(elements.map(({ updateComplete }) => updateComplete));
        const events = elements.flatMap(({ seen }) => Object.values(seen).flat());
        const sent = [...events.map((event) => ({ ...event })), ...adapter.calls];
        expect(marked(sent.map((each) => JSON.stringify(each)))).to.eql([]);
        expect(marked(elements.flatMap(tracesOf))).to.eql([]);
      };
      await check();

      // Her "Always allow" must not run a destructive tool for him.
      await openTool(await page.shown('catalog'), 'wipe');
      findIn(catalog, '[part~=form] [part~=run]').click();
      await until(() => findIn(catalog, '[part~=consent]'));
      void (await page.shown('form')).submit().catch(() => {});
      await until(() => findIn(form, '[part~=consent]'));
      await STEPS.run(page);
      await appWipes(await inState(frame, 'ready'));
      await until(() => part(frame, 'consent'));
      expect(adapter.calls.map(({ name }) => name)).to.eql(['view']);
      await check();
      await openTool(catalog, 'only_Bob');
      await walk(3, check);
    });
  }

  it('and the seeds between them take every step', () => {
    expect([...taken]).to.have.members(Object.keys(STEPS));
  });
});

describe('a change of user', () => {
  const input = { note: MARKER };

  for (const [when, clear] of Object.entries({
    before: (frame, change) => (clearProperties(frame), change()),
    'just after': (frame, change) => (change(), clearProperties(frame)),
    'a while after': async (frame, change) => {
      change();
      await until(() => button(frame, 'Run view'));
      clearProperties(frame);
    },
  })) {
    it(`leaves nothing and runs nothing, if the page clears its properties ${when}`, async () => {
      const adapter = sharedAdapter();
      const frame = mountFrame({ adapter, autoCall: true, header: true, viewState: input });
      frame.setAttribute('tool-input', JSON.stringify(input));
      await until(() => frame.toolResult);
      await clear(frame, () => switchUser(adapter));
      await until(() => adapter.lists.length === 2 && frame.getAttribute('state') === 'idle');
      expect([marked(tracesOf(frame)), adapter.calls]).to.eql([[], []]);
      expect(button(frame, 'Run view')).to.be.undefined;

      frame.toolInput = { note: 'Bob' };
      await until(() => frame.toolResult);
      await inState(frame, 'ready');
      const known = await inApp(frame, () => [window.host, window.got]);
      expect(JSON.stringify([known, adapter.calls]))
        .to.include('Bob')
        .and.not.include(MARKER);
    });
  }

  function clearProperties(frame) {
    frame.removeAttribute('tool-input');
    frame.viewState = null;
  }

  it('keeps what the page has set, until the page takes it back from the app too', async () => {
    const adapter = sharedAdapter();
    const toolResult = { content: [] };
    const frame = await readyFrame({ adapter, toolInput: input, viewState: input, toolResult });
    switchUser(adapter);
    expect([frame.toolInput, frame.viewState, frame.toolResult]).to.eql([input, input, toolResult]);
    await until(() => frame.seen.ready.length === 2);
    Object.assign(frame, { toolInput: undefined, viewState: undefined });
    await until(() => frame.seen.ready.length === 3);
    expect(await inApp(frame, () => window.host.hostContext.viewState)).not.to.exist;
    expect((await toldApp(frame))[0].params).to.eql({ arguments: {} });
  });

  it('offers Run for an automatic call that may write, also after a second change', async () => {
    const adapter = sharedAdapter();
    const frame = mountFrame({ adapter, autoCall: true, toolInput: { n: 1 } });
    await until(() => frame.toolResult);
    for (let change = 0; change < 2; change++) {
      switchUser(adapter);
      await frame.updateComplete;
      await until(() => button(frame, 'Run view'));
    }
    expect([adapter.calls, part(frame, 'frame')]).to.eql([[], null]);
    expect(textOf(frame.shadowRoot)).to.equal('Run view');
    button(frame, 'Run view').click();
    await until(() => frame.toolResult);
    expect(adapter.calls.map((call) => call.arguments)).to.eql([{ n: 1 }]);
  });

  it('withdraws a question whose server is still being looked up', async () => {
    const adapter = sharedAdapter();
    const lookup = deferred();
    adapter.listServers = () => lookup.promise;
    const frame = mountFrame({ adapter });
    const answer = frame.elicit(question(MARKER));
    switchUser(adapter);
    lookup.resolve([{ id: 'main' }]);
    expect(await answer).to.eql({ action: 'cancel' });
    expect(marked(tracesOf(await inState(frame, 'ready')))).to.eql([]);
  });

  it("withdraws a server's question without the call's arguments", async () => {
    const adapter = sharedAdapter();
    const sent = [];
    adapter.answer = async (params) => {
      sent.push(params);
      const inputRequests = { q: { method: 'elicitation/create', params: question(MARKER) } };
      return { resultType: 'input_required', inputRequests, requestState: 'mcp-web-components:1' };
    };
    const frame = mountFrame({ adapter, tool: 'view' });
    const call = rejection(frame.call(input));
    await until(() => part(frame, 'question'));
    switchUser(adapter);
    await call;
    const [first, withdrawal] = await until(() => sent.length === 2 && sent);
    expect([first, withdrawal].map((params) => JSON.stringify(params).includes(MARKER))).to.eql([
      true,
      false,
    ]);
  });

  it('leaves a frame closed whose app is still saving its work', async () => {
    const adapter = sharedAdapter();
    const frame = await inState(mountFrame({ adapter, tool: 'view' }), 'ready');
    let closings = 0;
    frame.addEventListener('mcp-close', () => closings++);
    const closing = frame.close();
    switchUser(adapter);
    await closing;
    await until(() => closings);
    expect([frame.state, closings]).to.eql(['closed', 1]);
  });

  it('ends the call of a frame that is in no page', async () => {
    const adapter = sharedAdapter();
    adapter.answer = () => new Promise(() => {});
    const call = create('mcp-app-frame', { adapter, tool: 'view' }).call(input);
    const [{ signal }] = await until(() => adapter.calls.length && adapter.calls);
    switchUser(adapter);
    expect([(await rejection(call)).name, signal.aborted]).to.eql(['AbortError', true]);
  });

  it("puts the catalog back to the page's own selection, also if the page echoes the user's", async () => {
    const adapter = sharedAdapter();
    const catalog = attach(create('mcp-tool-catalog', { adapter, tryIt: true, selected: 'wipe' }));
    catalog.addEventListener('mcp-select', ({ selected }) => (catalog.selected = selected));
    await openTool(catalog, `only_${MARKER}`);
    switchUser(adapter);
    await until(() => textOf(part(catalog, 'describe')).includes('A tool of Bob'));
    expect([catalog.selected, catalog.getAttribute('selected')]).to.eql(['wipe', 'wipe']);
  });

  it('reaches the elements from another copy of the kit, and through a policy', async () => {
    const adapter = sharedAdapter();
    const other = await import('/fixtures/second-copy/mcp-web-components.js');
    expect(other.resetCaches).not.to.equal(kit.resetCaches);
    const catalog = attach(create('mcp-tool-catalog', { adapter: kit.withPolicy(adapter, {}) }));
    for (const [user, reset] of [
      [MARKER, () => {}],
      ['Bob', () => other.resetCaches()],
      ['Carol', () => other.resetCaches(adapter)],
    ]) {
      adapter.signIn(user);
      reset();
      await until(() => textOf(catalog.shadowRoot).includes(`only_${user}`));
    }
  });
});
