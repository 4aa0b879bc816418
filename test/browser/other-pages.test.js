// The elements in pages that have ideas of their own.
import { expect } from '@open-wc/testing';
import { memoryAdapter, mountFrame, readyFrame, textResult, tool } from './support/apps.js';
import { mountCatalog } from './support/catalogs.js';
import {
  $,
  attach,
  box,
  button,
  expectAccessible,
  part,
  press,
  type,
  until,
} from './support/page.js';

function onPage(types, listener) {
  const listening = new AbortController();
  for (const name of types) document.addEventListener(name, listener, listening);
  return () => listening.abort();
}

describe("in another's page", () => {
  it('typing in a field is no hotkey of the page, but its shortcuts still are', async () => {
    const catalog = await mountCatalog({ main: [tool('a/b')] });
    const heard = [];
    const stop = onPage(['keydown'], (event) => (heard.push(event.key), event.preventDefault()));
    part(catalog, 'search').focus();
    await type('a/b');
    part(catalog, 'search').dispatchEvent(
      new KeyboardEvent('keydown', { key: 'k', ctrlKey: true, bubbles: true, composed: true }),
    );
    stop();
    expect([catalog.query, heard]).to.eql(['a/b', ['k']]);
  });

  it('"false" turns a boolean attribute off', async () => {
    const frame = mountFrame({ tool: 'plain' });
    for (const name of ['auto-call', 'header', 'strict-csp']) frame.setAttribute(name, 'false');
    await until(() => frame.adapter.lists.length && frame.state === 'idle');
    expect([frame.autoCall, frame.header, frame.strictCsp, frame.adapter.calls]).to.eql([
      false,
      false,
      false,
      [],
    ]);
  });

  it('a second pip sends the first back into the page', async () => {
    const first = await readyFrame({ displayMode: 'pip' });
    const second = await readyFrame({ displayMode: 'pip' });
    expect([first.displayMode, second.displayMode]).to.eql(['inline', 'pip']);
  });

  it('Escape in a field of the page leaves pip open, and its placeholder brings it back', async () => {
    const frame = await readyFrame({ displayMode: 'pip' });
    attach(document.createElement('input')).focus();
    await press('Escape');
    expect([frame.displayMode, $(frame, '.vacant p').textContent.trim()]).to.eql([
      'pip',
      'view app is in picture-in-picture.',
    ]);
    button(frame, 'Bring back').click();
    expect(frame.displayMode).to.equal('inline');
  });

  it('the page cannot scroll behind a fullscreen app, and can again afterwards', async () => {
    const frame = await readyFrame({ displayMode: 'fullscreen' });
    const overflow = () => getComputedStyle(document.documentElement).overflowY;
    expect(overflow()).to.equal('hidden');
    const heard = [];
    const stop = onPage(['keydown'], ({ key }) => heard.push(key));
    await press('Escape');
    stop();
    await frame.updateComplete;
    expect([overflow(), heard]).to.eql(['visible', []]);
  });

  it('the focus stays in the frame after Retry', async () => {
    const adapter = memoryAdapter();
    adapter.answer = async () =>
      adapter.calls.length > 1 ? textResult('ok') : Promise.reject(new Error('down'));
    const frame = mountFrame({ adapter, tool: 'plain', autoCall: true });
    (await until(() => button(frame, 'Retry'))).focus();
    await press('Enter');
    await until(() => part(frame, 'result'));
    expect(document.activeElement).to.equal(frame);
  });

  it('a dark frame is readable on a white page', async () => {
    const frame = await readyFrame(
      { tool: 'plain', theme: 'dark', toolCancelled: '' },
      box('background: white; color: black'),
    );
    await expectAccessible(frame);
  });

  for (const [theme, accent] of [
    ['dark', 'navy'],
    ['light', 'yellow'],
  ]) {
    it(`a ${accent} accent alone is readable in the ${theme} theme`, async () => {
      const description = 'See [the docs](https://example.com).';
      const catalog = await mountCatalog(
        { main: [tool('t', { description })] },
        { theme, tryIt: true, selected: 't' },
        box(`--mcp-accent: ${accent}`),
      );
      await until(() => part(catalog, 'run'));
      await expectAccessible(catalog);
    });
  }
});
