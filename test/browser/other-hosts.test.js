// Frames in pages that render on a server, change their adapter, or have no result yet.
import { expect } from '@open-wc/testing';
import { inState, memoryAdapter, mountFrame, textResult } from './support/apps.js';
import { $, animationFrames, box, button, part, textOf, until } from './support/page.js';

describe('a frame that a server has rendered', () => {
  async function rendered(attribute) {
    const parent = box('');
    parent.innerHTML = `<mcp-app-frame tool="plain" ${attribute}="[object Object]" auto-call></mcp-app-frame>`;
    const frame = Object.assign(parent.firstChild, { adapter: memoryAdapter() });
    await until(() => frame.adapter.lists.length);
    await animationFrames(3);
    return frame;
  }

  it('makes one call, with the input that hydration brings', async () => {
    const frame = await rendered('toolinput');
    await until(() => textOf($(frame, '.hint')).includes('tool-input'));
    frame.toolInput = { order: 7 };
    await inState(frame, 'ready');
    expect(frame.adapter.calls.map((call) => call.arguments)).to.eql([{ order: 7 }]);
  });

  it('makes no call if hydration brings a result', async () => {
    const frame = await rendered('toolresult');
    frame.toolResult = textResult('stored');
    await inState(frame, 'ready');
    expect(frame.adapter.calls).to.eql([]);
  });
});

describe('a frame that gets another adapter', () => {
  for (const [name, next] of [
    ['a new one', memoryAdapter],
    ['none', () => undefined],
  ])
    it(`drops what came through the last, and runs nothing unasked: ${name}`, async () => {
      const frame = await inState(mountFrame({ tool: 'plain', autoCall: true }), 'ready');
      frame.adapter = next();
      await frame.updateComplete;
      expect([frame.toolResult, !!part(frame, 'result')]).to.eql([undefined, false]);
      if (!frame.adapter) return;
      await until(() => part(frame, 'run'));
      expect(frame.adapter.calls).to.eql([]);
    });

  it('keeps what the page has set', async () => {
    const frame = await inState(
      mountFrame({ tool: 'plain', toolResult: textResult('own') }),
      'ready',
    );
    frame.adapter = memoryAdapter();
    await frame.updateComplete;
    await until(() => textOf(part(frame, 'result')) === 'own');
  });
});

it('a frame whose page has yet to give a result says so, and does not spin', async () => {
  const frame = mountFrame({ tool: 'plain', toolInput: {} });
  await until(() => textOf($(frame, '.loading')) === 'No result of plain yet.');
  expect(!!$(frame, '.spinner')).to.equal(false);
});

it('"Cancel call" on a question says that the call was cancelled', async () => {
  const params = { message: 'Why?', requestedSchema: { type: 'object', properties: {} } };
  const inputRequests = { why: { method: 'elicitation/create', params } };
  const adapter = Object.assign(memoryAdapter(), {
    answer: async () => ({ resultType: 'input_required', inputRequests }),
  });
  const frame = mountFrame({ tool: 'plain', adapter, autoCall: true, header: true });
  await until(() => part(frame, 'question'));
  button(frame, 'Cancel call').click();
  await until(
    () => frame.effect === 'ended' && textOf($(frame, '.note')).includes('was cancelled'),
  );
  expect(textOf(part(frame, 'header'))).to.include('Cancelled');
});
