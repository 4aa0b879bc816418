import { expect } from '@open-wc/testing';
import {
  appHtml,
  inApp,
  logged,
  mountFrame,
  readyApp,
  readyFrame,
  textResult,
} from './support/apps.js';
import {
  $,
  animationFrames,
  attach,
  box,
  button,
  click,
  deferred,
  expectAccessible,
  part,
  press,
  textOf,
  type,
  until,
} from './support/page.js';

const heightOf = (frame) => part(frame, 'frame').getBoundingClientRect().height;
const report = (frame, height) =>
  inApp(
    frame,
    (h) => window.notify('ui/notifications/size-changed', { height: h, width: 50 }),
    height,
  );
const resizing = (body) => ({ html: appHtml(body, { autoResize: true }) });
const contextChanges = async (frame) =>
  Object.assign(
    {},
    ...(await inApp(frame, () => window.got))
      .filter(({ name }) => name === 'host-context-changed')
      .map(({ params }) => params),
  );

/** Waits until the height has stood still for 40 animation frames. */
async function settled(frame) {
  await until(async () => {
    const before = frame.seen.resize.length;
    await animationFrames(40);
    return frame.seen.resize.length === before;
  });
  return heightOf(frame);
}

describe('height', () => {
  const caps = [
    ['the default', {}, {}, 640],
    ["the tool's maxHeight", { maxHeight: 900 }, {}, 900],
    ['4096 at most', { maxHeight: 9000 }, {}, 4096],
    ['max-height in place of the default', {}, { maxHeight: 800 }, 800],
    ['max-height as a ceiling', { maxHeight: 900 }, { maxHeight: 300 }, 300],
    ["the tool's value under the ceiling", { maxHeight: 350 }, { maxHeight: 800 }, 350],
  ];
  for (const [name, ui, properties, cap] of caps) {
    it(`is capped by ${name}`, async () => {
      const frame = await readyApp({ ui }, properties);
      await report(frame, 5000);
      await until(() => heightOf(frame) === cap);
      expect(
        await inApp(frame, () => window.host.hostContext.containerDimensions.maxHeight),
      ).to.equal(cap);
    });
  }

  it('follows reports and a live ceiling, ignores nonsense, and can be fixed', async () => {
    const frame = await readyFrame();
    for (const height of [500, 0, -4, 'tall', null]) await report(frame, height);
    await until(() => heightOf(frame) === 500);
    frame.setAttribute('max-height', '120px');
    await until(() => heightOf(frame) === 120);
    frame.height = 333;
    await report(frame, 90);
    expect(await settled(frame)).to.equal(333);
    expect(frame.seen.resize.map(({ height }) => height)).to.eql([500, 120]);
  });

  for (const body of [
    '<div style="height:100vh"></div><p>end</p>',
    '<div style="height:calc(100vh - 2px)"></div>',
    '<div style="height:90vh"></div>',
  ]) {
    it(`settles at once for ${body}`, async () => {
      const frame = await readyApp(resizing(body));
      expect(await settled(frame)).to.be.within(140, 400);
      expect(frame.seen.resize.length).to.be.at.most(6);
    });
  }

  it('follows an app that animates its height to the end', async () => {
    const frame = await readyApp(
      resizing('<div style="height:100px;transition:height .6s linear"></div>'),
    );
    await until(() => heightOf(frame) === 100);
    await inApp(frame, () => void (document.querySelector('div').style.height = '500px'));
    await until(() => heightOf(frame) === 500);
    expect(frame.seen.resize.length).to.be.above(3);
  });

  it('lets the app widen again after narrowing', async () => {
    const parent = box('width:600px');
    const frame = await readyApp({ ...resizing('x'), meta: { prefersBorder: false } }, {}, parent);
    for (const width of [300, 700]) {
      parent.style.width = `${width}px`;
      await until(async () => (await contextChanges(frame)).containerDimensions?.width === width);
      expect(await inApp(frame, () => innerWidth)).to.equal(width);
    }
  });
});

describe('display modes', () => {
  const asking = (mode) =>
    `<input style="width:300px;height:80px" onclick="request('ui/request-display-mode', { mode: '${mode}' }).then((r) => log(r.result.mode))">`;

  it('covers the viewport from inside a clipped, transformed box, and comes back unchanged', async () => {
    const parent = box('width:400px;overflow:hidden;transform:translateX(20px)');
    const frame = await readyApp({ html: appHtml(asking('fullscreen')) }, {}, parent);
    await report(frame, 150);
    await until(() => heightOf(frame) === 150);
    const inline = parent.offsetHeight;
    await click(part(frame, 'frame'));
    await until(() => logged(frame).length);
    expect(logged(frame)).to.eql(['fullscreen']);
    const { x, y, width, height } = $(frame, '.stage').getBoundingClientRect();
    expect([x, y, width, height, parent.offsetHeight]).to.eql([
      0,
      0,
      innerWidth,
      innerHeight,
      inline,
    ]);
    await expectAccessible(frame);
    await type('oak');
    await report(frame, 777);
    await press('Escape');
    await until(() => frame.seen['display-mode'].length === 2);
    expect(await inApp(frame, () => document.querySelector('input').value)).to.equal('oak');
    expect([frame.displayMode, heightOf(frame), frame.seen.ready.length]).to.eql([
      'inline',
      150,
      1,
    ]);
    expect((await contextChanges(frame)).displayMode).to.equal('inline');
  });

  it('refuses without a gesture in the app, even just after one in the page', async () => {
    const frame = await readyFrame();
    await click(box('height:40px'));
    const { result } = await inApp(frame, () =>
      window.request('ui/request-display-mode', { mode: 'fullscreen' }),
    );
    expect(result).to.eql({ mode: 'inline' });
  });

  it("does not take a gesture on the word of the prelude's port", async () => {
    const frame = await readyFrame();
    await click(box('height:40px'));
    await inApp(frame, () => {
      const { postMessage } = MessagePort.prototype;
      MessagePort.prototype.postMessage = function (note) {
        const params = { mode: 'fullscreen' };
        const json = JSON.stringify({
          jsonrpc: '2.0',
          id: 'x',
          method: 'ui/request-display-mode',
          params,
        });
        postMessage.call(this, { type: 'rpc', gesture: true, json });
        postMessage.call(this, note);
      };
      dispatchEvent(new ErrorEvent('error', { message: 'after the forgery' }));
    });
    await until(() => logged(frame).length);
    expect(frame.displayMode).to.equal('inline');
  });

  it('does not carry fullscreen past a plain result to the next app', async () => {
    const frame = await readyFrame({ displayMode: 'fullscreen' });
    frame.tool = 'plain';
    await until(() => frame.displayMode === 'inline');
    frame.tool = 'view';
    await until(() => frame.seen.ready.length === 2);
    expect($(frame, ':popover-open')).to.equal(null);
  });

  const unlisted = {
    app: [
      { html: appHtml(asking('pip'), { capabilities: { availableDisplayModes: ['inline'] } }) },
    ],
    resource: [
      { html: appHtml(asking('pip')), meta: { availableDisplayModes: ['inline', 'fullscreen'] } },
    ],
    host: [
      { html: appHtml(asking('pip')) },
      { hostContext: { availableDisplayModes: ['inline'] } },
    ],
  };
  for (const [side, args] of Object.entries(unlisted)) {
    it(`refuses a mode that the ${side} leaves out`, async () => {
      const frame = await readyApp(...args);
      await click(part(frame, 'frame'));
      await until(() => logged(frame).length);
      expect(logged(frame)).to.eql(['inline']);
    });
  }

  it("floats at the page's wish, and returns the focus", async () => {
    const opener = attach(document.createElement('button'));
    const frame = await readyFrame();
    opener.focus();
    frame.setAttribute('display-mode', 'pip');
    await frame.updateComplete;
    expect($(frame, ':popover-open').offsetWidth).to.be.within(300, 500);
    expect(frame.shadowRoot.activeElement).to.equal(button(frame, 'Close'));
    await press('Enter');
    await until(() => !$(frame, ':popover-open'));
    expect(document.activeElement).to.equal(opener);
  });
});

describe('theme', () => {
  const darkPages = {
    'color-scheme': (parent) => (parent.style.colorScheme = 'dark'),
    'data-theme': (parent) => (parent.dataset.theme = 'dark'),
    'its text colour': (parent) => (parent.style.color = '#eee'),
    'a transition of its text colour': (parent) => {
      Object.assign(parent.style, { transition: 'color 0.2s 0.1s', color: '#eee' });
    },
  };
  for (const [way, darken] of Object.entries(darkPages)) {
    it(`follows a page that turns dark by ${way}`, async () => {
      const parent = box();
      const frame = await readyFrame({}, parent);
      expect(await inApp(frame, () => window.host.hostContext.theme)).to.equal('light');
      darken(parent);
      await until(async () => (await contextChanges(frame)).theme === 'dark');
      expect(getComputedStyle(part(frame, 'frame')).colorScheme).to.equal('dark');
      expect(
        await inApp(frame, () => document.querySelector('meta[name=color-scheme]').content),
      ).to.equal('dark');
    });
  }

  const sheet = (scheme) => `data:text/css,:root{color-scheme:${scheme}}`;
  for (const [way, tag, before, after] of [
    ['a meta tag', 'meta', { name: 'color-scheme', content: 'light' }, { content: 'dark' }],
    [
      "a link's address",
      'link',
      { rel: 'stylesheet', href: sheet('light') },
      { href: sheet('dark') },
    ],
    [
      "a link's media",
      'link',
      { rel: 'stylesheet', href: sheet('dark'), media: 'print' },
      { media: 'all' },
    ],
  ]) {
    it(`follows a page that turns dark by changing ${way}`, async () => {
      const switcher = attach(Object.assign(document.createElement(tag), before), document.head);
      const frame = await readyFrame({ tool: 'plain', toolResult: textResult('x') });
      expect($(frame, '.root').dataset.scheme).to.equal('light');
      Object.assign(switcher, after);
      await until(() => $(frame, '.root').dataset.scheme === 'dark');
    });
  }

  it("makes all of an app's style variables from the kit's own, in both schemes", async () => {
    const brand = '--mcp-accent:light-dark(#010203,#040506);--mcp-radius:4px;--mcp-font:Georgia';
    for (const [theme, accent] of [
      ['light', 'rgb(1, 2, 3)'],
      ['dark', 'rgb(4, 5, 6)'],
    ]) {
      const frame = await readyFrame({ theme }, box(brand));
      const seen = await inApp(frame, () => {
        const { variables } = window.host.hostContext.styles;
        const properties = {
          color: 'color',
          'font-sans': 'font-family',
          'font-mono': 'font-family',
          'font-weight': 'font-weight',
          size: 'font-size',
          'line-height': 'line-height',
          radius: 'border-radius',
          width: 'border-width',
          shadow: 'box-shadow',
        };
        const invalid = Object.entries(variables).filter(([name, value]) => {
          const kind = Object.keys(properties).find((each) => name.includes(each));
          return !CSS.supports(properties[kind], value);
        });
        const { style } = document.body;
        style.color = variables['--color-ring-primary'];
        style.borderRadius = variables['--border-radius-sm'];
        style.fontFamily = variables['--font-sans'];
        const { color, borderRadius, fontFamily } = getComputedStyle(document.body);
        return [Object.keys(variables).length, invalid, color, borderRadius, fontFamily];
      });
      expect(seen).to.eql([76, [], accent, '2px', 'Georgia']);
    }
  });

  it("passes the page's style variables, live, and its language", async () => {
    const parent = Object.assign(box('--color-text-primary:#123;--brand:red'), { lang: 'de' });
    const frame = await readyFrame({}, parent);
    const { styles, locale, timeZone, toolInfo } = await inApp(
      frame,
      () => window.host.hostContext,
    );
    expect(styles.variables).not.to.have.property('--brand');
    expect([styles.variables['--color-text-primary'], locale, toolInfo.tool.name]).to.eql([
      '#123',
      'de',
      'view',
    ]);
    expect(timeZone).to.equal(Intl.DateTimeFormat().resolvedOptions().timeZone);
    parent.style.setProperty('--color-text-primary', '#456');
    await until(
      async () =>
        (await contextChanges(frame)).styles?.variables['--color-text-primary'] === '#456',
    );
  });
});

it('has a titled iframe, a loading state and replaceable words', async () => {
  const strings = { loadingApp: 'Lädt', appTitle: 'App von {tool}' };
  const frame = mountFrame({ strings });
  const read = deferred();
  const { readResource } = frame.adapter;
  frame.adapter.readResource = (params) => read.promise.then(() => readResource(params));
  const iframe = await until(() => frame.shadowRoot && part(frame, 'frame'));
  expect([frame.state, iframe.title, textOf($(frame, 'slot[name=loading]'))]).to.eql([
    'loading',
    'App von view',
    'Lädt',
  ]);
  expect(frame.offsetHeight).to.be.above(100);
  read.resolve();
  await until(() => !$(frame, 'slot[name=loading]'));
});

for (const theme of ['light', 'dark']) {
  it(`has no axe violations in an error with its result, ${theme}`, async () => {
    const parent = box(`background:${theme === 'dark' ? '#141518' : '#fff'}`);
    const frame = mountFrame(
      {
        theme,
        resourceUri: 'ui://nope',
        toolResult: { ...textResult('x'), structuredContent: {} },
      },
      parent,
    );
    await until(() => frame.seen.error.length);
    await expectAccessible(frame);
  });
}
