// The built-in question: its form, its guard, and how it ends.
import { expect } from '@open-wc/testing';
import {
  inApp,
  inState,
  memoryAdapter,
  mountFrame,
  readyFrame,
  textResult,
} from './support/apps.js';
import {
  $,
  $$,
  button,
  click,
  expectAccessible,
  kit,
  part,
  press,
  rejection,
  textOf,
  type,
  until,
} from './support/page.js';

const NAME = {
  message: 'Who?',
  requestedSchema: { type: 'object', properties: { name: { type: 'string' } } },
};
const EVERY_FIELD = {
  message: '<img src=x onerror=alert(1)> Tell us more.',
  requestedSchema: {
    type: 'object',
    required: ['name', 'agree'],
    properties: {
      name: { type: 'string', title: 'Full name', description: 'As in your passport.' },
      age: { type: 'integer', minimum: 1, default: 30 },
      agree: { type: 'boolean', title: 'Terms' },
      size: { type: 'string', enum: ['s', 'l'], enumNames: ['Small', 'Large'] },
      hero: {
        type: 'string',
        oneOf: [
          { const: 'h1', title: 'One' },
          { const: 'h2', title: 'Two' },
        ],
      },
      pets: {
        type: 'array',
        title: 'Pets',
        items: {
          anyOf: [
            { const: 'c', title: 'Cat' },
            { const: 'd', title: 'Dog' },
          ],
        },
      },
      note: { type: 'string' },
    },
  },
};

async function asked(params, options, properties) {
  const frame = mountFrame({ tool: 'plain', ...properties });
  const answer = frame.elicit(params, options);
  await until(() => part(frame, 'question'));
  return { frame, answer };
}

const field = (frame, name) => $(frame, `[aria-label="${name}"]`);
const armed = (element) => until(() => !element.ariaDisabled);

function choose(select, label) {
  select.selectedIndex = [...select.options].findIndex((option) => textOf(option) === label);
  select.dispatchEvent(new Event('change'));
}

/** An adapter whose call asks once. */
function askingAdapter() {
  const adapter = memoryAdapter();
  adapter.answer = async ({ inputResponses }) =>
    inputResponses
      ? textResult(inputResponses.q.action)
      : {
          resultType: 'input_required',
          inputRequests: { q: { method: 'elicitation/create', params: NAME } },
        };
  return adapter;
}

describe("a server's question", () => {
  it('names the server, labels fields and choices by title, and sends their values', async () => {
    const { frame, answer } = await asked(EVERY_FIELD, {}, { server: 'main' });
    expect(textOf(part(frame, 'question'))).to.contain('main asks <img src=x');
    expect($(frame, 'img')).to.equal(null);
    await expectAccessible(frame);

    part(frame, 'accept').click();
    await until(() => frame.shadowRoot.activeElement === field(frame, 'Full name'));
    expect($$(frame, 'p.issue').map(textOf)).to.eql(['This is required.', 'This is required.']);
    await type('Ada');
    for (const [name, label] of [
      ['Terms', 'Yes'],
      ['Size', 'Large'],
      ['Hero', 'Two'],
    ])
      choose(field(frame, name), label);
    $$(frame, '.options label')
      .find((label) => textOf(label) === 'Dog')
      .click();
    await frame.updateComplete;
    part(frame, 'accept').click();
    expect(await answer).to.eql({
      action: 'accept',
      content: { name: 'Ada', age: 30, agree: true, size: 'l', hero: 'h2', pets: ['d'] },
    });
  });

  it('sends what the user has emptied, so that the server does not put its default back', async () => {
    const properties = {
      note: { type: 'string', default: 'x' },
      pets: { type: 'array', items: { type: 'string', enum: ['cat'] }, default: ['cat'] },
    };
    const { frame, answer } = await asked({ ...NAME, requestedSchema: { properties } });
    field(frame, 'Note').select();
    field(frame, 'Note').focus();
    await press('Backspace');
    $(frame, '.options input').click();
    await frame.updateComplete;
    part(frame, 'accept').click();
    expect((await answer).content).to.eql({ note: '', pets: [] });
  });

  it('has a picker for a field that refers to its own $defs', async () => {
    const requestedSchema = {
      properties: { size: { $ref: '#/$defs/Size' } },
      required: ['size'],
      $defs: { Size: { title: 'Size', type: 'string', enum: ['S', 'L'] } },
    };
    const { frame, answer } = await asked({ ...NAME, requestedSchema });
    choose(field(frame, 'Size'), 'L');
    part(frame, 'accept').click();
    expect((await answer).content).to.eql({ size: 'L' });
  });

  it('says in plain words that too many boxes are ticked', async () => {
    const pets = { type: 'array', maxItems: 1, items: { type: 'string', enum: ['cat', 'dog'] } };
    const { frame } = await asked({ ...NAME, requestedSchema: { properties: { pets } } });
    for (const checkbox of $$(frame, '.options input')) {
      checkbox.click();
      await frame.updateComplete;
    }
    expect(textOf($(frame, 'p.issue'))).to.equal('Choose at most 1.');
  });

  it('ignores a click on a question that has just appeared, and takes a considered key', async () => {
    const { frame, answer } = await asked(NAME);
    const next = frame.elicit(NAME);
    await armed(button(frame, 'Decline'));
    await click(button(frame, 'Decline'));
    expect(await answer).to.eql({ action: 'decline' });
    await until(() => part(frame, 'accept')?.ariaDisabled);
    // This stands in for an app above the frame that keeps changing its height.
    const shake = setInterval(
      () => (frame.style.marginTop = frame.style.marginTop ? '' : '1px'),
      20,
    );
    await click(part(frame, 'accept'));
    clearInterval(shake);
    expect(part(frame, 'question')).to.exist;

    field(frame, 'Name').focus();
    await type('Ada');
    await armed(part(frame, 'accept'));
    await press('Enter');
    expect(await next).to.eql({ action: 'accept', content: { name: 'Ada' } });
  });

  it('is sent by Enter just after a correction, which moves its button', async () => {
    const { frame, answer } = await asked({
      message: 'Who?',
      requestedSchema: { ...NAME.requestedSchema, required: ['name'] },
    });
    part(frame, 'accept').click();
    await until(() => frame.shadowRoot.activeElement === field(frame, 'Name'));
    await type('Ada\n');
    expect(await answer).to.eql({ action: 'accept', content: { name: 'Ada' } });
  });

  it('has one way to cancel, and names its server by title and id', async () => {
    const adapter = askingAdapter();
    adapter.listServers = async () => [{ id: 'main', name: 'bills', title: 'Billing' }];
    const frame = mountFrame({ tool: 'plain', adapter, autoCall: true });
    await until(() => textOf(part(frame, 'question')).startsWith('Billing asks main'));
    expect(
      $$(frame, 'button')
        .map(textOf)
        .filter((text) => /Cancel/.test(text)),
    ).to.eql(['Cancel call']);
    // Nobody could cancel this call, so the question itself can be.
    expect(button((await asked(NAME)).frame, 'Cancel')).to.exist;
  });

  it('is withdrawn by its signal, and cancelled when the frame is removed', async () => {
    const page = new AbortController();
    const { frame, answer } = await asked(NAME, { signal: page.signal });
    page.abort();
    expect((await rejection(answer)).name).to.equal('AbortError');
    await until(() => !part(frame, 'question'));
    const next = frame.elicit(NAME);
    await until(() => part(frame, 'question'));
    frame.remove();
    expect(await next).to.eql({ action: 'cancel' });
  });

  it('is not shown with a script URL', async () => {
    const error = await rejection(
      mountFrame().elicit({ mode: 'url', message: 'Go', url: 'javascript:alert(1)' }),
    );
    expect(error.reason).to.equal('bad-question');
  });

  it('goes when the call is cancelled, or the user changes', async () => {
    for (const end of [
      (frame) => button(frame, 'Cancel call').click(),
      (frame) => kit.resetCaches(frame.adapter),
    ]) {
      const frame = mountFrame({ tool: 'plain', adapter: askingAdapter() });
      const call = frame.call();
      await until(() => part(frame, 'question'));
      end(frame);
      expect((await rejection(call)).name).to.equal('AbortError');
      await until(() => !part(frame, 'question'));
      expect(frame.adapter.calls).to.have.length(1);
    }
  });

  it('goes to handlers.elicit, and the call is one call to the page', async () => {
    const seen = [];
    const elicit = ({ message }, { server, name, signal }) => (
      seen.push([message, server, name, signal.aborted]),
      { action: 'decline' }
    );
    const frame = mountFrame({
      tool: 'plain',
      adapter: askingAdapter(),
      autoCall: true,
      handlers: { elicit },
    });
    await inState(frame, 'ready');
    expect(seen).to.eql([['Who?', 'main', 'plain', false]]);
    expect([textOf(part(frame, 'result')), frame.seen['tool-call'].length]).to.eql(['decline', 1]);
  });
});

describe('hostInfo', () => {
  it('is the name that an app sees', async () => {
    const frame = await readyFrame({ hostInfo: { name: 'Acme', version: '2' } });
    const { hostInfo, hostContext } = await inApp(frame, () => window.host);
    expect([hostInfo, hostContext.userAgent]).to.eql([{ name: 'Acme', version: '2' }, 'Acme/2']);
  });
});
