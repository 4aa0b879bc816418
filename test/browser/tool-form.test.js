import { expect } from '@open-wc/testing';
import { executeServerCommand } from '@web/test-runner-commands';
import { appServer, inState, memoryAdapter, textResult, tool } from './support/apps.js';
import { mountForm } from './support/catalogs.js';
import { $, $$, attach, box, button, click, create, deferred, kit, part } from './support/page.js';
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

describe("a form's fields", () => {
  const choices = (form, label) => [...field(form, label).options].map(textOf);

  it('reword, narrow and hide what is asked, and a hidden one is never sent', async () => {
    const form = await mount({ values: { limit: 5 } });
    const fields = {
      customer: { title: 'Buyer', description: '', oneOf: [{ const: 'c1', title: 'Ada' }] },
      min_total: { description: 'In euros.', minimum: -5, default: 3 },
      limit: { hidden: true },
    };
    form.setAttribute('fields', JSON.stringify(fields));
    form.values = { customer: 'c1', limit: 7, min_total: -1 };
    expect(await form.submit()).to.be.undefined;
    expect($$(form, '[part=label]').map(textOf)).to.eql(['Buyer', 'Min total', 'Placed after']);
    expect($$(form, '[part=help]').map(textOf)).to.eql(['In euros.']);
    expect(textOf($(form, 'p.issue'))).to.equal('Enter a number that is at least 0.');
    form.values = { customer: 'c1', limit: 7 };
    await form.submit();
    expect(sent(form)).to.eql([{ tenant: 'acme', customer: 'c1', min_total: 3 }]);
  });

  it("replace the choices of a shared, optional type, as Python's SDK writes it", async () => {
    const inputSchema = {
      properties: { state: { anyOf: [{ $ref: '#/$defs/Status' }, { type: 'null' }] } },
      $defs: { Status: { title: 'Status', enum: ['a', 'b', 'c'] } },
    };
    const adapter = memoryAdapter({ main: { tools: [tool('orders', { inputSchema })] } });
    const form = await mount({ adapter, fields: { state: { title: 'Status', enum: ['a', 'b'] } } });
    expect(choices(form, 'Status')).to.eql(['(not set)', 'a', 'b']);
  });

  it('may change while the user types, who keeps the text and the focus', async () => {
    const form = await mount();
    await typeIn(form, 'Min total', '-');
    form.fields = { customer: { enum: ['Ada', 'Bo'] } };
    await until(() => field(form, 'Customer').options);
    await type('1');
    expect([choices(form, 'Customer'), field(form, 'Min total').value]).to.eql([
      ['(choose)', 'Ada', 'Bo'],
      '-1',
    ]);
  });

  it('that are no objects are refused by name', async () => {
    const form = attach(ordersForm({ fields: { customer: 'Buyer' } }));
    expect((await rejection(form.submit())).message).to.include('The "fields" of this form');
  });

  it('can be styled through their parts', async () => {
    const form = await mount();
    const names = ['field', 'label', 'input', 'help'];
    attach(document.createElement('style')).textContent = names
      .map((name, i) => `mcp-tool-form::part(${name}) { z-index: ${i + 1} }`)
      .join('');
    expect(names.map((name) => getComputedStyle(part(form, name)).zIndex).join()).to.equal(
      '1,2,3,4',
    );
  });

  it('say in plain words what is wrong, and keep a misspelled number in its field', async () => {
    const properties = {
      ids: { type: 'array', items: { type: 'string' } },
      code: { type: 'string', pattern: '^[A-Z]{2}$' },
      rate: { type: 'number' },
    };
    const tools = [tool('orders', { inputSchema: { properties, required: ['ids'] } })];
    const adapter = memoryAdapter({ main: { tools } });
    const form = await mount({ adapter, values: { code: 'x', rate: '1,5' } });
    await form.submit();
    await form.updateComplete;
    expect($$(form, 'p.issue').map(textOf)).to.eql([
      'This is required.',
      'This is not written as expected.',
      kit.englishStrings.commaInNumber,
    ]);
    expect(field(form, 'Rate')).to.include({ localName: 'input', value: '1,5' });
  });
});

describe("a form's consent prompt", () => {
  const inputSchema = {
    required: ['reason_code'],
    properties: {
      reason_code: { title: 'Reason', oneOf: [{ const: 'R1', title: 'Duplicate' }] },
      note: { type: 'string' },
      limit: { type: 'number' },
      notify: { type: 'boolean', default: true },
      to: { anyOf: [{ type: 'string' }, { type: 'array', items: { type: 'string' } }] },
    },
  };
  const prompt = (form) => frameOf(form)?.hasUpdated && part(frameOf(form), 'consent');

  async function asking(properties) {
    const annotations = { destructiveHint: true };
    const tools = [tool('delete_v2', { title: 'Delete invoices', inputSchema, annotations })];
    const adapter = memoryAdapter({ main: { tools } });
    const values = { note: 'old\u202e', to: ['a', 'b'] };
    const form = await mount({ adapter, tool: 'delete_v2', values, ...properties });
    part(form, 'run').click();
    return form;
  }

  it("has the form's words, with the exact values one click away", async () => {
    const form = await asking({ fields: { note: { title: 'Remark' }, tenant: { hidden: true } } });
    const { innerText } = await until(() => prompt(form));
    expect(innerText.split('\n').filter(Boolean).slice(0, 7)).to.eql([
      'Run “Delete invoices”?',
      'Reason: Duplicate',
      'Remark: old\\u202e',
      'Notify: Yes',
      'To 1: a',
      'To 2: b',
      'Exact values',
    ]);
    await expectAccessible(form);
    $(frameOf(form), '.consent summary').click();
    for (const exact of ['delete_v2 on main', '"reason_code": "R1"', '"tenant": "acme"'])
      expect(prompt(form).innerText).to.include(exact);
    button(frameOf(form), 'Deny').click();
    const error = await until(() => part(frameOf(form), 'error'));
    expect(textOf(error.querySelector('p'))).to.equal('The tool did not run.');
  });

  it('follows strings that are set while it is open, as does every other word', async () => {
    const form = await asking({ fixed: undefined });
    await until(() => prompt(form));
    const words = Object.entries(kit.englishStrings);
    form.strings = Object.fromEntries(
      words.map(([key, text]) => [key, text.replace(/(^|})[^{]+/g, '$1§')]),
    );
    await until(() => prompt(form).innerText.includes('§'));
    $(frameOf(form), '.consent details').open = true;
    const shown = `${textOf($(form, 'form'))} ${prompt(form).innerText}`;
    const servers =
      'Reason Duplicate Note Limit Notify To Delete invoices old u202e a b delete_v2 main reason_code R1 note notify true to';
    expect(shown.match(/[a-z]\w*/gi).filter((word) => !servers.split(' ').includes(word))).to.eql(
      [],
    );
  });

  for (const [edit, make] of Object.entries({
    'a correction': (form) => typeIn(form, 'Note', 'x'),
    'text that cannot be read yet': (form) => typeIn(form, 'Limit', '-'),
    Reset: (form) => button(form, 'Reset').click(),
    'new values from the page': (form) => (form.values = { note: 'new' }),
  })) {
    it(`goes with ${edit}`, async () => {
      const form = await asking();
      await until(() => prompt(form));
      const allow = button(frameOf(form), 'Allow once');
      await make(form);
      await form.updateComplete;
      allow.click();
      await until(() => !frameOf(form));
      expect([textOf($(form, '.warning')), sent(form)]).to.eql([
        'The form has changed. The tool did not run.',
        [],
      ]);
    });
  }

  it("that is the page's own is withdrawn too, but a call that has been sent goes on", async () => {
    const [signals, answer] = [[], deferred()];
    const approve = (_, { signal }) => signals.push(signal) > 1 || deferred().promise;
    const form = await asking({ handlers: { approve } });
    form.adapter.answer = () => answer.promise;
    await until(() => signals.length);
    await typeIn(form, 'Limit', '1');
    await until(() => signals[0].aborted);
    const result = form.submit();
    await until(() => sent(form).length);
    await type('2');
    answer.resolve(textResult('Done.'));
    await result;
    expect(sent(form).map(({ limit }) => limit)).to.eql([1]);
  });

  it('asks each time with confirm="always", whatever was allowed before', async () => {
    const form = await asking();
    await until(() => prompt(form));
    button(frameOf(form), 'Always allow').click();
    await until(() => form.seen['tool-result'].length);
    form.confirm = 'always';
    part(form, 'run').click();
    await until(() => prompt(form));
    expect([button(frameOf(form), 'Always allow'), sent(form).length]).to.eql([undefined, 1]);
  });

  it('comes into view under a button at the bottom of the window', async () => {
    box('height: 100vh');
    const form = await asking();
    const { bottom } = (await until(() => prompt(form))).getBoundingClientRect();
    expect(bottom).to.be.within(0, innerHeight);
  });
});

describe('one press', () => {
  for (const [key, target] of [
    ['Enter', (form) => field(form, 'Customer')],
    [' ', (form) => part(form, 'run')],
  ]) {
    it(`of "${key}" that bounces is one run, and a press after an edit is another`, async () => {
      const form = await mount({ values: { customer: 'Ada' } });
      // The presses are 120 ms apart, however long this machine takes over them.
      let presses = 0;
      const stamp = (event) =>
        Object.defineProperty(event, 'timeStamp', { value: 120 * presses++ });
      form.addEventListener('click', stamp, true);
      target(form).focus();
      await press(key);
      await until(() => form.seen['tool-result'].length);
      await press(key);
      await typeIn(form, 'Min total', '3');
      await press('Enter');
      await until(() => sent(form).at(-1).min_total);
      expect(sent(form)).to.have.length(2);
    });
  }

  it('of Shift+Enter runs nothing, in a date, a checkbox or a key', async () => {
    const properties = {
      day: { type: 'string', format: 'date' },
      on: { type: 'boolean', default: true },
      tags: { additionalProperties: { type: 'string' } },
    };
    const adapter = memoryAdapter({
      main: { tools: [tool('orders', { inputSchema: { properties } })] },
    });
    const form = await mount({ adapter, values: { tags: { a: 'b' } } });
    await executeServerCommand('key', { way: 'down', key: 'Shift' });
    for (const selector of ['[type=date]', '[type=checkbox]', '.key']) {
      $(form, selector).focus();
      await press('Enter');
    }
    await executeServerCommand('key', { way: 'up', key: 'Shift' });
    expect(!!frameOf(form)).to.be.false;
  });

  for (const [label, text] of [
    ['Placed after', '01'],
    ['Min total', 'x'],
  ]) {
    it(`of Run or Reset counts, although leaving "${label}" shows an issue`, async () => {
      for (const name of ['Run', 'Reset']) {
        const form = await mount({ values: { customer: 'Ada' } }, box('width:300px'));
        await typeIn(form, label, text);
        await click(button(form, name));
        if (name === 'Reset') await until(() => !field(form, 'Customer').value);
        else await until(() => textOf($(form, 'form [role=status]')).includes('Nothing was sent'));
        form.remove();
      }
    });
  }
});

it('no translation drops the sentence about whether the tool ran', async () => {
  const strings = { errorDetail: 'Fehler.', 'effect-may-have-run': 'Es lief vielleicht.' };
  const form = await mount({ strings, values: { customer: 'Ada' } });
  form.adapter.answer = () => Promise.reject(new Error('down'));
  await rejection(form.submit());
  const detail = () => textOf($(frameOf(form), '[part=error] p'));
  await until(() => detail() === 'Fehler. Es lief vielleicht.');
  form.strings = { errorDetail: '', 'effect-may-have-run': '' };
  await until(() => detail() === kit.englishStrings['effect-may-have-run']);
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
