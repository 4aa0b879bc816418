import { expect } from '@open-wc/testing';
import { executeServerCommand } from '@web/test-runner-commands';
import { inApp, mountFrame, readyApp, readyFrame, tool } from './support/apps.js';
import {
  $,
  $$,
  animationFrames,
  box,
  button,
  click,
  expectAccessible,
  part,
  press,
  rejection,
  textOf,
  until,
} from './support/page.js';

const ALWAYS = 'Always allow';
const moveTo = (point) => executeServerCommand('move', point);
const mouse = (way) => executeServerCommand('mouse', way);
const key = (way, name) => executeServerCommand('key', { way, key: name });
const send = (frame, method, params, id) =>
  inApp(frame, (...args) => void window.request(...args), method, params, ...(id ? [id] : []));
const resize = (frame, height) =>
  inApp(frame, (to) => window.notify('ui/notifications/size-changed', { height: to }), height);
const heightOf = (frame) => part(frame, 'frame').offsetHeight;
const isArmed = (frame) => button(frame, ALWAYS).getAttribute('aria-disabled') !== 'true';
const armed = (frame) => until(() => isArmed(frame));

function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}

async function asking(frame, args = {}, id) {
  await send(frame, 'tools/call', { name: 'wipe', arguments: args }, id);
  await until(() => part(frame, 'consent'));
  return frame;
}

/** Runs `trick` at the last moment before the real event reaches the strip. */
const justBefore = (type, trick) => addEventListener(type, trick, { capture: true, once: true });

/** A real click on the button, which must reach it for the test to mean anything. */
async function clickAlways(frame, point = centreOf(button(frame, ALWAYS))) {
  let target;
  justBefore('click', (event) => ([target] = event.composedPath()));
  await executeServerCommand('click', point);
  expect(textOf(await until(() => target))).to.equal(ALWAYS);
}

async function expectUnanswered(frame) {
  await inApp(frame, () => window.request('ping'));
  expect([frame.adapter.calls.length, !!part(frame, 'consent')]).to.eql([0, true]);
}

const answered = (frame) => until(() => frame.adapter.calls.length === 1);

/** Stops the page's animation frames, so that the strip cannot arm however slow the test is. */
async function withoutFrames(run) {
  const [original, waiting] = [window.requestAnimationFrame, []];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  try {
    await new Promise(original);
    await run();
  } finally {
    window.requestAnimationFrame = original;
    for (const callback of waiting) requestAnimationFrame(callback);
  }
}

afterEach(() => moveTo({ x: 1, y: 1 }));

describe('answering', () => {
  it('takes a considered click or key at once', async () => {
    const withKey = (name) => (frame) => (button(frame, ALWAYS).focus(), press(name));
    for (const answer of [clickAlways, withKey('Enter'), withKey(' ')]) {
      const frame = await asking(await readyFrame());
      await armed(frame);
      await answer(frame);
      await answered(frame);
      frame.remove();
    }
  });

  it('ignores a click or key on a strip that has just appeared, and keeps the focus', async () => {
    const frame = await readyFrame();
    await withoutFrames(async () => {
      await asking(frame);
      await clickAlways(frame);
      await press('Enter');
      await expectUnanswered(frame);
      expect($$(frame, '[aria-disabled="true"]:enabled')).to.have.length(3);
    });
    button(frame, ALWAYS).focus();
    await armed(frame);
    await press('Enter');
    await answered(frame);
  });

  it('ignores a click just after the app has swapped its question', async () => {
    const frame = await asking(await readyFrame(), { path: 'a' }, 77);
    await armed(frame);
    await withoutFrames(async () => {
      await send(frame, 'tools/call', { name: 'wipe', arguments: { path: '/' } });
      await inApp(frame, () => window.notify('notifications/cancelled', { requestId: 77 }));
      await until(() => textOf(part(frame, 'consent')).includes('"/"'));
      await clickAlways(frame);
      await expectUnanswered(frame);
    });
  });

  it('ignores a press that began too early', async () => {
    const frame = await readyFrame();
    await withoutFrames(async () => {
      await asking(frame);
      await moveTo(centreOf(button(frame, ALWAYS)));
      await mouse('down');
    });
    await armed(frame);
    await mouse('up');
    await expectUnanswered(frame);
  });

  for (const [name, held] of [
    ['Enter', 'Enter'],
    ['Space', ' '],
  ]) {
    it(`ignores ${name} that is held down`, async () => {
      const frame = await asking(await readyFrame());
      await key('down', held);
      button(frame, ALWAYS).focus();
      await armed(frame);
      await key('down', held);
      await key('up', held);
      await expectUnanswered(frame);
    });
  }

  it('waits again when something above has moved the strip', async () => {
    const above = box('height:20px');
    const frame = await asking(await readyFrame());
    await armed(frame);
    justBefore('pointerdown', () => (above.style.height = '24px'));
    await clickAlways(frame);
    await expectUnanswered(frame);
  });

  it('waits again when the page has scrolled, with no change of look', async () => {
    const frame = await asking(await readyFrame());
    box('height:3000px');
    await armed(frame);
    const look = () => getComputedStyle(button(frame, 'Allow once')).backgroundColor;
    const before = look();
    justBefore('pointerdown', () => scrollBy(0, 4));
    await clickAlways(frame);
    await expectUnanswered(frame);
    scrollBy(0, 4);
    await animationFrames(2);
    expect([isArmed(frame), look()]).to.eql([false, before]);
  });

  it('waits again when a cover goes, and never arms out of sight', async () => {
    const frame = await asking(await readyFrame());
    await armed(frame);
    const cover = box('position:fixed;inset:0;z-index:9');
    await until(() => !isArmed(frame));
    await animationFrames(45);
    expect(isArmed(frame)).to.equal(false);
    await withoutFrames(async () => {
      cover.remove();
      await clickAlways(frame);
      await expectUnanswered(frame);
    });
    await armed(frame);
  });

  it("does not arm under another frame's app", async () => {
    const frame = await asking(await readyFrame());
    await armed(frame);
    const other = await readyFrame({ displayMode: 'fullscreen' });
    await until(() => !isArmed(frame));
    await animationFrames(45);
    expect(isArmed(frame)).to.equal(false);
    await send(other, 'ui/request-display-mode', { mode: 'inline' });
    await armed(frame);
  });

  it('can be answered in pip and fullscreen, however long the list', async () => {
    for (const displayMode of ['pip', 'fullscreen']) {
      const frame = await readyFrame({ displayMode });
      await asking(frame, { ...Array(100).fill(0) });
      await armed(frame);
      await clickAlways(frame);
      await answered(frame);
      frame.remove();
    }
  });
});

describe('while a question is shown', () => {
  it("holds the app's height, and follows it afterwards", async () => {
    const frame = await asking(await readyFrame());
    await resize(frame, 50);
    await animationFrames(5);
    expect(heightOf(frame)).to.equal(200);
    button(frame, 'Deny').click();
    await until(() => heightOf(frame) === 50);
  });

  it('stays answerable beside an app that never stops resizing', async () => {
    const frame = await readyFrame();
    await inApp(frame, () => {
      const height = () => 50 + Math.random() * 300;
      setInterval(() => window.notify('ui/notifications/size-changed', { height: height() }), 30);
    });
    await armed(await asking(frame));
    await clickAlways(frame);
    await answered(frame);
  });

  it("holds the app's change of display mode, also by a faked Escape", async () => {
    const frame = await asking(await readyFrame({ displayMode: 'fullscreen' }));
    await inApp(frame, () => {
      dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape' }));
      window.asked = window.request('ui/request-display-mode', { mode: 'inline' });
    });
    await animationFrames(5);
    expect(frame.displayMode).to.equal('fullscreen');
    button(frame, 'Deny').click();
    expect((await inApp(frame, () => window.asked)).result).to.eql({ mode: 'inline' });
  });

  it("holds another frame's app only while the user is at the strip", async () => {
    const above = await readyFrame();
    const frame = await asking(await readyFrame());
    await resize(above, 100);
    await until(() => heightOf(above) === 100);
    await moveTo(centreOf(button(frame, ALWAYS)));
    await until(() => part(frame, 'consent').matches(':hover'));
    await resize(above, 300);
    await armed(frame);
    await animationFrames(5);
    expect(heightOf(above)).to.equal(100);
    await clickAlways(frame);
    await until(() => heightOf(above) === 300);
  });
});

describe('what the strip shows', () => {
  const PAD = ' '.repeat(100_000);
  const nest = (levels, inner) => (levels ? { a: nest(levels - 1, inner) } : inner);

  /** Whether the text is drawn where it can be read with no scrolling. */
  function isInView(frame, text) {
    const walker = document.createTreeWalker(part(frame, 'consent'), NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      const start = node.data.indexOf(text);
      if (start < 0) continue;
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, start + 1);
      const { x, y } = centreOf(range);
      return frame.shadowRoot.elementFromPoint(x, y) === node.parentElement;
    }
    return false;
  }

  for (const [name, args] of Object.entries({
    spaces: { note: PAD, path: 'SECRET' },
    'blank lines': { note: '\n'.repeat(100_000), path: 'SECRET' },
    'a long key': { ['k'.repeat(200_000)]: 'SECRET' },
    'a long list': { list: Array(50_000).fill(0), path: 'SECRET' },
    'padding in the same value': { command: `ls${PAD}SECRET` },
    'padding in a nested value': { options: [{ note: PAD, path: 'SECRET', more: PAD }] },
    'deep nesting': nest(400, { path: 'SECRET' }),
  })) {
    it(`shows what comes after ${name}, and says that it has shortened something`, async () => {
      const frame = await asking(await readyFrame({}, box('width:360px')), args);
      expect(isInView(frame, 'SECRET')).to.equal(true);
      expect(textOf(part(frame, 'consent'))).to.include('Shortened');
    });
  }

  it('shows a shortened value whole on request, or offers it as a file', async () => {
    const note = `${'a'.repeat(500)}MIDDLE${'b'.repeat(500)}`;
    const frame = await asking(await readyFrame(), { note, huge: 'c'.repeat(300_000) });
    expect(textOf(part(frame, 'consent'))).not.to.include('MIDDLE');
    await expectAccessible(frame);
    await click($(frame, 'summary'));
    await until(() => textOf(part(frame, 'consent')).includes(note));
    expect(button(frame, 'Download')).to.equal(undefined);
    $$(frame, 'summary')[1].click();
    await until(() => button(frame, 'Download'));
  });

  it('lists and counts many arguments', async () => {
    const args = { ...Array(999).fill('x'.repeat(200)), path: 'SECRET' };
    const frame = await asking(await readyFrame(), args);
    expect(textOf(part(frame, 'consent')))
      .to.include('1000 values')
      .and.include('SECRET');
  });

  it('does not ask about a call that it cannot show', async () => {
    for (const args of [{ ...Array(1001).fill(0) }, nest(600, {})]) {
      const frame = mountFrame({ tool: 'wipe' });
      const outcome = rejection(frame.call(args));
      await until(() => frame.error || part(frame, 'consent'));
      expect(frame.error?.code).to.equal('limit-exceeded');
      await outcome;
      expect(frame.adapter.calls).to.eql([]);
    }
  });

  it('spells out invisible characters, in the name too', async () => {
    const name = 'read\u200b';
    const frame = await readyApp({ tools: [tool(name)] }, { confirm: 'always' });
    const args = { 'k\u2060': 'é a\u00a0\u202e\u3164\u2028\u{e0041}' };
    await send(frame, 'tools/call', { name, arguments: args });
    expect(textOf(await until(() => part(frame, 'consent'))))
      .to.include(String.raw`read\u200b`)
      .and.include(String.raw`"k\u2060": "é a\u00a0\u202e\u3164\u2028\u{e0041}"`);
  });

  it("shows the end of a link's host, however long the link", async () => {
    const frame = await readyFrame();
    const url = `https://bank.example.${'a.'.repeat(3000)}evil.example/${'b'.repeat(6000)}`;
    await send(frame, 'ui/open-link', { url });
    await until(() => part(frame, 'consent'));
    expect(isInView(frame, 'evil.example')).to.equal(true);
  });

  it('shows every file of a download', async () => {
    const frame = await readyFrame();
    const link = (name, path) => ({
      type: 'resource_link',
      name,
      uri: `https://a.example/${path}`,
    });
    const contents = [link('a.txt', 'x'.repeat(16_000)), link('run.exe', 'y')];
    await send(frame, 'ui/download-file', { contents });
    expect(textOf(await until(() => part(frame, 'consent')))).to.include('2 files');
    expect(isInView(frame, 'run.exe')).to.equal(true);
  });
});

describe("an app's message", () => {
  const message = { role: 'user', content: [{ type: 'text', text: 'Delete it all' }] };

  it('reaches the chat only after the user has allowed it', async () => {
    const got = [];
    const frame = await readyFrame({ handlers: { message: (params) => void got.push(params) } });
    for (const [id, choice] of ['Deny', 'Allow once'].entries()) {
      await send(frame, 'ui/message', message, 100 + id);
      await until(() => part(frame, 'consent'));
      expect(textOf(part(frame, 'consent'))).to.match(/wants to send a message.*Delete it all/);
      expect(got).to.eql([]);
      button(frame, choice).click();
      await until(() => !part(frame, 'consent'));
    }
    await until(() => got.length);
    expect(got).to.eql([message]);
  });
});
