import { expect } from '@open-wc/testing';
import { appServer, inState, memoryAdapter, textResult, tool } from './support/apps.js';
import { mountForm } from './support/catalogs.js';
import { $, $$, attach, box, button, create, deferred, kit, part } from './support/page.js';
import { expectAccessible, press, rejection, textOf, type, until } from './support/page.js';

const ORDERS = {
  type: 'object',
  required: ['tenant', 'customer'],
  properties: {
    tenant: { type: 'string' },
    customer: { type: 'string', description: 'Who placed it.', examples: ['Ada', 'Bo'] },
    min_total: { type: 'number', minimum: 0 },
    since: { type: 'string', format: 'date', title: 'Placed after' },
    limit: { type: 'integer', default: 20 },
  },
};

function ordersAdapter() {
  const tools = [tool('orders', { title: 'List orders', inputSchema: ORDERS })];
  const adapter = memoryAdapter({ main: appServer({ tools }) });
  adapter.answer = async () => ({ structuredContent: { orders: [{ order_id: 7 }] } });
  return adapter;
}

const ordersForm = (properties) =>
  create('mcp-tool-form', {
    adapter: ordersAdapter(),
    tool: 'orders',
    fixed: { tenant: 'acme' },
    ...properties,
  });

async function mount(properties, parent) {
  const form = attach(ordersForm(properties), parent);
  await until(() => part(form, 'run'));
  return form;
}

const field = (form, label) => $(form, `[aria-label="${label}"]`);
const sent = (form) => form.adapter.calls.map((call) => call.arguments);
const frameOf = (form) => $(form, 'mcp-app-frame');

async function typeIn(form, label, text) {
  field(form, label).focus();
  await type(text);
}

describe('<mcp-tool-form>', () => {
  it('has labels, help and examples in plain words, and runs only when the user asks', async () => {
    const form = await mount({ submitLabel: 'Find orders' });
    expect($$(form, 'label').map(textOf)).to.eql([
      'Customer',
      'Min total',
      'Placed after',
      'Limit',
    ]);
    expect($$(form, '.help').map(textOf)).to.eql(['Who placed it.', 'For example: Ada · Bo']);
    expect($$(form, 'button').map(textOf)).to.eql(['Find orders', 'Reset']);
    expect([part(form, 'form').ariaLabel, field(form, 'Placed after').type]).to.eql([
      'List orders',
      'date',
    ]);
    await typeIn(form, 'Min total', '9.5');
    await press('Enter');
    await until(() => form.shadowRoot.activeElement === field(form, 'Customer'));
    expect([textOf($(form, 'p.issue')), sent(form)]).to.eql(['This is required.', []]);
    await type('Ada');
    await press('Enter');
    expect(textOf(await until(() => frameOf(form) && $(frameOf(form), 'th')))).to.equal('Order ID');
    expect(sent(form)).to.eql([{ tenant: 'acme', customer: 'Ada', min_total: 9.5, limit: 20 }]);
    expect([form.seen['tool-call'].length, form.seen['tool-result'].length]).to.eql([1, 1]);
  });

  it('runs a tool that has an app, and offers no Reset without fields', async () => {
    const form = await mount({ tool: 'view', fixed: undefined });
    expect(button(form, 'Reset').offsetWidth).to.equal(0);
    part(form, 'run').click();
    await inState(await until(() => frameOf(form)), 'ready');
    expect(form.seen.ready.map(({ hasApp }) => hasApp)).to.eql([true]);
  });

  for (const theme of ['light', 'dark']) {
    it(`fits 360 px and has no axe violations, ${theme}`, async () => {
      const form = await mount({ theme, values: { customer: 'Ada' } }, box('width:360px'));
      await form.submit();
      await until(() => part(frameOf(form), 'table'));
      form.values = { min_total: -1 };
      await form.submit();
      await until(() => $(form, 'p.issue'));
      expect(form.parentNode.scrollWidth).to.equal(360);
      await expectAccessible(form);
    });
  }

  it('keeps what was typed when it is moved, and when its schema changes', async () => {
    const form = await mount();
    await typeIn(form, 'Customer', 'Ada');
    box().append(form);
    await form.updateComplete;
    const inputSchema = { ...ORDERS, properties: { ...ORDERS.properties, city: {} } };
    await until(() => form.adapter.listeners.size);
    form.adapter.servers.main.tools = [tool('orders', { inputSchema })];
    form.adapter.emit({ server: 'main', kind: 'tools' });
    await until(() => field(form, 'City'));
    expect(field(form, 'Customer').value).to.equal('Ada');
    form.remove();
    expect(form.adapter.listeners.size).to.equal(0);
  });
});

describe('a field with only one possible value', () => {
  const branch = (type, properties) => ({
    required: ['type'],
    properties: { type: { const: type }, ...properties },
  });
  const inputSchema = {
    type: 'object',
    required: ['pay', 'version'],
    properties: {
      pay: { oneOf: [branch('card', { number: { type: 'string' } }), branch('cash')] },
      version: { const: 2 },
    },
  };

  it("is text and no menu, and a union's picker stands for its discriminator", async () => {
    const adapter = memoryAdapter({ main: { tools: [tool('pay', { inputSchema })] } });
    const form = await mount({ adapter, tool: 'pay', fixed: undefined });
    expect($$(form, 'label').map(textOf)).to.eql(['Pay', 'Number', 'Version']);
    expect([$$(form, 'select').length, $$(form, 'output').map(textOf)]).to.eql([1, ['2']]);
    await expectAccessible(form);
    $(form, 'select').selectedIndex = 1;
    $(form, 'select').dispatchEvent(new Event('change'));
    await form.submit();
    expect(sent(form)).to.eql([{ pay: { type: 'cash' }, version: 2 }]);
  });

  it('is shown to a developer, as text', async () => {
    const catalog = await mountForm(inputSchema);
    expect($$(catalog, 'output').map(textOf)).to.eql(['card', '2']);
  });
});

it('a catalog hands its options to the frame of a run, through the form', async () => {
  const options = { confirm: 'never', strictCsp: true, strings: {}, handlers: {}, theme: 'dark' };
  const catalog = await mountForm({ type: 'object' }, {}, options);
  part(catalog, 'run').click();
  const frame = await until(() => part(catalog, 'result'));
  expect(frame).to.include(options);
  catalog.allowDomains = 'https://example.test';
  await until(() => frame.allowDomains === 'https://example.test');
});

describe("a form's values", () => {
  it("may be a link's query, with empty and foreign parameters and a list of one", async () => {
    const more = { note: { type: 'string' }, ids: { type: 'array', items: { type: 'integer' } } };
    const inputSchema = { ...ORDERS, properties: { ...ORDERS.properties, ...more } };
    const adapter = memoryAdapter({ main: { tools: [tool('orders', { inputSchema })] } });
    const query = new URLSearchParams(
      'customer=Ada&min_total=&since=&limit=&note=&ids=7&utm_source=x',
    );
    const form = await mount({ adapter, values: Object.fromEntries(query) });
    await form.submit();
    expect([$(form, 'textarea'), sent(form)]).to.eql([
      null,
      [{ tenant: 'acme', customer: 'Ada', limit: 20, ids: [7] }],
    ]);
  });

  it('fill it, read back what is typed, and report only what the user changes', async () => {
    const form = await mount();
    const reports = [];
    form.addEventListener('mcp-input', ({ values }) => reports.push(values));
    for (let round = 0; round < 2; round++) {
      form.setAttribute('values', '{"customer":"Ada","limit":"5","tenant":"other"}');
      await form.updateComplete;
      expect(form.values).to.eql({ customer: 'Ada', limit: 5 });
      await typeIn(form, 'Min total', '3');
    }
    expect(form.values).to.eql({ customer: 'Ada', min_total: 3, limit: 5 });
    expect(reports).to.eql([form.values, form.values]);
    form.reset();
    await form.updateComplete;
    expect($$(form, 'input').map(({ value }) => value)).to.eql(['', '', '', '20']);
    expect([reports.length, sent(form)]).to.eql([2, []]);
  });

  it('can be handed back on every key without disturbing the typing', async () => {
    const form = await mount();
    form.addEventListener('mcp-input', ({ values }) => (form.values = values));
    await typeIn(form, 'Min total', '1.50');
    expect([field(form, 'Min total').value, form.values.min_total]).to.eql(['1.50', 1.5]);
  });

  it("go back to the page's own when the user changes, and so does nothing that was echoed", async () => {
    const form = await mount({ values: { customer: 'Page' } });
    form.addEventListener('mcp-input', ({ values }) => (form.values = values));
    await typeIn(form, 'Min total', '3');
    await form.submit();
    const late = rejection(form.submit());
    kit.resetCaches(form.adapter);
    expect([form.values, (await late).name]).to.eql([{ customer: 'Page' }, 'AbortError']);
    await until(() => field(form, 'Min total')?.value === '');
    expect([frameOf(form), sent(form).length]).to.eql([null, 1]);
  });

  for (const [name, text, words] of [
    ['fixed', "{tenant:'acme'}", 'The "fixed" of this form is not usable'],
    ['fixed', '{"id":9007199254740993}', 'cannot be sent exactly'],
    ['values', '[1]', 'it must be an object'],
  ]) {
    it(`refuse to run with ${name}=${text}, until that is corrected`, async () => {
      const form = await mount({ values: { customer: 'Ada' } });
      form.setAttribute(name, text);
      expect((await rejection(form.submit())).reason).to.equal('bad-property');
      expect(textOf(part(form, 'error'))).to.include(words);
      expect([part(form, 'run'), form.seen.error.length, sent(form)]).to.eql([null, 1, []]);
      form.setAttribute(name, '{"tenant":"acme","customer":"Bo"}');
      await form.submit();
      expect(sent(form)).to.eql([{ tenant: 'acme', customer: 'Bo', limit: 20 }]);
    });
  }
});

describe("a form's submit()", () => {
  it('waits for the tool, runs once if it is asked twice, and resolves with the result', async () => {
    const form = attach(ordersForm({ values: { customer: 'Ada' } }));
    const [first, second] = await Promise.all([form.submit(), form.submit()]);
    expect([first.structuredContent.orders.length, second, sent(form).length]).to.eql([
      1,
      first,
      1,
    ]);
  });

  it('resolves with nothing if a field must be corrected, and rejects if the call fails', async () => {
    const form = await mount();
    expect([await form.submit(), sent(form)]).to.eql([undefined, []]);
    form.values = { customer: 'Ada' };
    form.adapter.answer = () => Promise.reject(new Error('down'));
    expect((await rejection(form.submit())).code).to.equal('adapter-failed');
    const retry = await until(() => button(frameOf(form), 'Retry'));
    retry.focus();
    await press('Enter');
    await until(() => sent(form).length === 2 && document.activeElement === form);
  });

  it('shows no result of the last tenant under the next, and keeps what was typed', async () => {
    const form = await mount();
    await typeIn(form, 'Customer', 'Ada');
    await form.submit();
    form.fixed = { tenant: 'acme' };
    await form.updateComplete;
    expect(frameOf(form)).to.exist;
    await typeIn(form, 'Min total', '-');
    form.fixed = { tenant: 'globex' };
    await form.updateComplete;
    expect([frameOf(form), field(form, 'Min total').value]).to.eql([null, '-']);
    await press('Backspace');
    await form.submit();
    expect(sent(form)[1]).to.eql({ tenant: 'globex', customer: 'Ada', limit: 20 });
  });
});

describe("a form's slot for the result", () => {
  const withSlot = (form) =>
    form.appendChild(
      Object.assign(document.createElement('p'), { slot: 'result', innerText: 'Own' }),
    );
  const isShown = (node) => node.getClientRects().length > 0;

  it('replaces only a result, and leaves consent, progress and errors', async () => {
    const form = await mount({ tool: 'wipe' });
    const own = withSlot(form);
    const answer = deferred();
    form.adapter.answer = () => answer.promise;
    const result = form.submit();
    (await until(() => frameOf(form)?.hasUpdated && button(frameOf(form), 'Allow once'))).click();
    expect(isShown(await until(() => part(frameOf(form), 'toolbar')))).to.be.true;
    expect(isShown(own)).to.be.false;
    answer.resolve(textResult('Wiped.'));
    await result;
    await until(() => isShown(own));
    expect(isShown(await until(() => part(frameOf(form), 'result')))).to.be.false;

    form.confirm = 'never';
    form.adapter.answer = async () => ({ ...textResult('No.'), isError: true });
    await form.submit();
    expect(isShown(await until(() => part(frameOf(form), 'result')))).to.be.true;
    expect(isShown(own)).to.be.false;
  });

  it('takes the place of an app, and is hidden from the next user', async () => {
    const form = await mount({ tool: 'view' });
    const own = withSlot(form);
    await form.submit();
    await until(() => isShown(own));
    expect(form.adapter.reads).to.eql([]);
    kit.resetCaches(form.adapter);
    await form.updateComplete;
    expect(isShown(own)).to.be.false;
  });
});

describe('a form whose tool does not load', () => {
  it('names the tool that is missing, and has it after Retry', async () => {
    const form = attach(ordersForm({ tool: 'late' }));
    expect((await rejection(form.submit())).code).to.equal('unknown-tool');
    expect([textOf(part(form, 'error')), form.seen.error.length]).to.satisfy(
      ([text, count]) => text.includes('"late"') && count === 1,
    );
    form.adapter.servers.main.tools = [tool('late')];
    button(form, 'Retry').click();
    await until(() => part(form, 'run'));
  });

  it('offers a sign-in, and then loads without running', async () => {
    const adapter = ordersAdapter();
    const { tools } = adapter.servers.main;
    const refusal = new kit.McpUiError('denied', 'Sign in.', { reason: 'signed-out' });
    adapter.servers.main.tools = () => Promise.reject(refusal);
    const handlers = { signIn: () => (adapter.servers.main.tools = tools) };
    const form = attach(ordersForm({ adapter, handlers, values: { customer: 'Ada' } }));
    (await until(() => part(form, 'sign-in'))).click();
    await until(() => field(form, 'Customer')?.value === 'Ada');
    expect(sent(form)).to.eql([]);
  });
});

it("the catalog's parts reach the form and the frame inside it", async () => {
  const catalog = await mountForm({ type: 'object' });
  catalog.adapter.answer = ordersAdapter().answer;
  const names = ['form', 'run', 'result', 'table'];
  const style = attach(document.createElement('style'));
  style.textContent = names
    .map((name, i) => `mcp-tool-catalog::part(${name}) { order: ${i + 1} }`)
    .join('');
  part(catalog, 'run').click();
  await until(() => part(catalog, 'result')?.hasUpdated && part(part(catalog, 'result'), 'table'));
  const nodes = names.map((name) => part(catalog, name) ?? part(part(catalog, 'result'), name));
  expect(nodes.map((node) => getComputedStyle(node).order)).to.eql(['1', '2', '3', '4']);
});
