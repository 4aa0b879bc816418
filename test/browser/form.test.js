import { expect } from '@open-wc/testing';
import { executeServerCommand } from '@web/test-runner-commands';
import fc from 'fast-check';
import { tool } from './support/apps.js';
import { mountForm, row, rowNames } from './support/catalogs.js';
import { $, $$, button, part, press, textOf, type, until } from './support/page.js';

const P = (p, rest) => ({ type: 'object', properties: { p }, ...rest });
const control = (catalog, name) =>
  $$(catalog, 'form :is(input, textarea, select)').find(
    (each) => each.getAttribute('aria-label') === name,
  );
const options = (catalog, name) => [...control(catalog, name).options].map(textOf);

async function fill(catalog, name, text) {
  const field = control(catalog, name);
  if (field.options) field.selectedIndex = options(catalog, name).indexOf(text);
  else field.value = text;
  for (const event of ['input', 'change']) field.dispatchEvent(new Event(event, { bubbles: true }));
  await catalog.updateComplete;
}

async function push(catalog, name) {
  button(catalog, name).click();
  await catalog.updateComplete;
}

/** Runs the form, and returns the arguments that reached the adapter. */
async function sent(catalog) {
  const before = catalog.seen['tool-result'].length;
  await push(catalog, 'Run');
  expect($$(catalog, 'form .issue').map(textOf).join('')).to.equal('');
  await until(() => catalog.seen['tool-result'].length > before);
  return catalog.adapter.calls.at(-1).arguments;
}

/** Runs a form that must refuse, and returns what stands beside the field. */
async function refused(catalog, name) {
  await push(catalog, 'Run');
  const field = control(catalog, name);
  expect(textOf($(catalog, 'form [role=status]'))).to.include('Nothing was sent');
  expect(field.getAttribute('aria-invalid')).to.equal('true');
  return textOf($(catalog, `#${field.getAttribute('aria-describedby')}`));
}

const MAP = { type: 'object', additionalProperties: { type: 'string' } };

const cases = [
  [
    'a local reference with sibling keywords',
    P({ $ref: '#/$defs/U', default: 4 }, { $defs: { U: { type: 'integer' } } }),
    [],
    { p: 4 },
  ],
  [
    'a pointer into properties',
    { type: 'object', properties: { 'a/b': { type: 'number' }, p: { $ref: '#/properties/a~1b' } } },
    [['p', '1.5']],
    { p: 1.5 },
  ],
  [
    'a field beside a remote reference',
    {
      type: 'object',
      properties: { far: { $ref: 'https://example.com/s' }, p: { type: 'string' } },
    },
    [['p', 'x']],
    { p: 'x' },
  ],
  [
    'a schema that holds itself',
    { type: 'object', properties: { p: { $ref: '#' }, n: { type: 'integer' } } },
    ['Add: p', ['n', '1']],
    { p: { n: 1 } },
  ],
  [
    'definitions that refer to each other through allOf',
    P(
      { $ref: '#/$defs/A' },
      {
        $defs: {
          A: { allOf: [{ $ref: '#/$defs/B' }], properties: { a: { type: 'string' } } },
          B: { allOf: [{ $ref: '#/$defs/A' }], properties: { b: { type: 'string' } } },
        },
      },
    ),
    ['Add: p', ['a', '1'], ['b', '2']],
    { p: { a: '1', b: '2' } },
  ],
  [
    'a nullable string',
    P({ anyOf: [{ type: 'string' }, { type: 'null' }], default: null }),
    [['p', 'oak']],
    { p: 'oak' },
  ],
  [
    'a default of null',
    P({ anyOf: [{ type: 'string' }, { type: 'null' }], default: null }),
    [],
    { p: null },
  ],
  ['a default that its own type forbids', P({ type: 'string', default: null }), [], {}],
  [
    'null, set on purpose',
    P({ type: ['integer', 'null'] }),
    [['p', '3'], 'Set null: p'],
    { p: null },
  ],
  [
    'a nullable list',
    P({ type: ['null', 'array'], items: { type: 'integer' } }),
    ['Add item: p', ['p[0]', '4']],
    { p: [4] },
  ],
  [
    'a list with an item removed',
    P({ type: 'array', items: { type: 'string' }, default: ['a', 'b', 'c'] }),
    ['Remove: p[1]'],
    { p: ['a', 'c'] },
  ],
  [
    'no optional list whose only item was removed',
    P({ type: 'array', items: { type: 'string' } }),
    ['Add item: p', 'Remove: p[0]'],
    {},
  ],
  [
    'an empty list in place of a default',
    P({ type: 'array', items: { type: 'string' }, default: ['a'] }),
    ['Remove: p[0]'],
    { p: [] },
  ],
  ['no optional map whose only key was removed', P(MAP), ['Add key: p', 'Remove: p[0]'], {}],
  ['no optional map whose only row is untouched', P(MAP), ['Add key: p'], {}],
  ['an optional map, empty on purpose', P(MAP), ['Set empty: p'], { p: {} }],
  ['an optional boolean', P({ type: 'boolean' }), [['p', 'No (false)']], { p: false }],
  [
    'what was typed in a branch before its union was unset',
    P({ anyOf: [{ type: 'string' }, { type: 'number' }] }),
    [
      ['p: form', 'string'],
      ['p', 'oak'],
      ['p: form', '(not sent)'],
      ['p: form', 'string'],
    ],
    { p: 'oak' },
  ],
  [
    'a map',
    P({ type: 'object', additionalProperties: { type: 'number' } }),
    ['Add key: p', ['p[0]: key', 'k'], ['p[0]', '2']],
    { p: { k: 2 } },
  ],
  [
    'an optional integer, typed and cleared',
    P({ type: 'integer' }),
    [
      ['p', '5'],
      ['p', ''],
    ],
    {},
  ],
  ['a required string left blank', P({ type: 'string' }, { required: ['p'] }), [], { p: '' }],
  ['an optional string, empty on purpose', P({ type: 'string' }), ['Set empty: p'], { p: '' }],
  ['multi-line text', P({ type: 'string' }), ['More lines: p', ['p', ' a\n b ']], { p: ' a\n b ' }],
  [
    'falsy defaults, and no invented one',
    {
      type: 'object',
      properties: {
        n: { type: 'number', default: 0 },
        b: { type: 'boolean', default: false },
        s: { type: 'string', default: '' },
        p: { type: 'boolean' },
      },
    },
    [],
    { n: 0, b: false, s: '' },
  ],
  [
    'the chosen branch of a root union alone',
    {
      oneOf: [
        { title: 'By id', properties: { id: { type: 'integer' } } },
        { title: 'By name', properties: { name: { type: 'string' } } },
      ],
    },
    [
      ['id', '1'],
      ['arguments: form', 'By name'],
      ['name', 'x'],
    ],
    { name: 'x' },
  ],
  [
    'a union of types',
    P({ anyOf: [{ type: 'string' }, { type: 'number' }] }),
    [
      ['p: form', 'number'],
      ['p', '7'],
    ],
    { p: 7 },
  ],
  ['anything, as JSON', P(true), [['p', '[1, {"a": null}]']], { p: [1, { a: null }] }],
  [
    'one of 600 titled constants',
    P({ oneOf: Array.from({ length: 600 }, (_, n) => ({ const: `z${n}`, title: 'Zone' })) }),
    [['p', 'Zone (z599)']],
    { p: 'z599' },
  ],
  [
    'one of 50,000 choices, as JSON',
    P({ enum: Array.from({ length: 50_000 }, (_, n) => n) }),
    [['p', ' 49999']],
    { p: 49_999 },
  ],
  ['nothing for an empty schema', {}, [], {}],
  [
    'text past a pattern that could hang',
    P({ type: 'string', pattern: '^(a+)+$' }),
    [['p', `${'a'.repeat(60)}!`]],
    { p: `${'a'.repeat(60)}!` },
  ],
  [
    "text past a pattern of Python's",
    P({ type: 'string', pattern: '(?P<x>a)' }),
    [['p', 'b']],
    { p: 'b' },
  ],
];

describe('the form sends', () => {
  for (const [name, schema, steps, expected] of cases) {
    it(name, async () => {
      const catalog = await mountForm(schema);
      for (const step of steps)
        await (Array.isArray(step) ? fill(catalog, ...step) : push(catalog, step));
      expect(await sent(catalog)).to.eql(expected);
    });
  }

  it('choices with their types', async () => {
    const catalog = await mountForm(P({ enum: ['', 2, '2', null] }));
    expect(options(catalog, 'p')).to.eql(['(not sent)', '""', '2', '"2"', 'null']);
    for (const label of options(catalog, 'p').reverse()) {
      await fill(catalog, 'p', label);
      expect(await sent(catalog)).to.eql(label === '(not sent)' ? {} : { p: JSON.parse(label) });
    }
  });

  it('any value unchanged, from JSON through the fields', async () => {
    const catalog = await mountForm({
      type: 'object',
      properties: {
        s: { type: 'string' },
        n: { type: 'number' },
        list: { type: 'array', items: { type: ['string', 'null'] } },
        any: {},
      },
    });
    const text = fc.string({
      unit: fc.oneof(
        fc.constantFrom('\n', '\r', '\t', ' ', '"'),
        fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
      ),
    });
    const value = fc.record(
      {
        s: text,
        n: fc.double({ noNaN: true, noDefaultInfinity: true }),
        list: fc.array(fc.option(text), { maxLength: 3 }),
        any: fc.jsonValue({ maxDepth: 2 }),
      },
      { requiredKeys: [] },
    );
    await fc.assert(
      fc.asyncProperty(value, async (args) => {
        await push(catalog, 'JSON');
        await fill(catalog, 'Arguments as JSON', JSON.stringify(args));
        await push(catalog, 'Form');
        expect(!!control(catalog, 'Arguments as JSON'), 'still in JSON mode').to.be.false;
        // Reading every control back proves that it shows its value exactly.
        for (const field of $$(catalog, 'form :is(input, textarea)'))
          if (field.value) field.dispatchEvent(new Event('input'));
        expect(await sent(catalog)).to.eql(JSON.parse(JSON.stringify(args)));
      }),
      { seed: 5, numRuns: 40 },
    );
  });
});

describe('the form refuses', () => {
  const refusals = [
    [{ type: 'integer' }, '9007199254740993', 'cannot be sent exactly'],
    [{ type: 'number' }, '1e999', 'cannot be sent exactly'],
    [{ type: 'number' }, '1,5', 'Enter a number'],
    [{ type: 'integer' }, '1.5', 'whole number'],
    [{ type: 'integer' }, '', 'required'],
    [{ type: 'integer', minimum: 2 }, '1', 'at least 2'],
    [{ type: 'string', pattern: '^[a-z]+$' }, 'A', 'pattern'],
    [{ type: 'number', exclusiveMaximum: 1 }, '1', 'Enter a number below 1.'],
    [{ type: 'string', format: 'email', pattern: '^.+@.+$' }, 'ada', 'Enter an email address'],
    [{ type: 'string', format: 'uri' }, 'example.com', 'Enter a full address'],
    [{ type: 'string', minLength: 3 }, 'ab', '3 or more characters'],
    [{}, '{"a":1,"a":2}', 'appears twice'],
  ];
  for (const [schema, text, reason] of refusals) {
    it(`${JSON.stringify(text)} for ${JSON.stringify(schema)}`, async () => {
      const catalog = await mountForm(P(schema, { required: ['p'] }));
      await fill(catalog, 'p', text);
      expect(await refused(catalog, 'p')).to.include(reason);
      await until(
        () => control(catalog, 'p').getRootNode().activeElement === control(catalog, 'p'),
      );
      expect([control(catalog, 'p').value, catalog.adapter.calls]).to.eql([text, []]);
    });
  }

  it('broken JSON after a good run, and leaves it as typed', async () => {
    const catalog = await mountForm(P({ type: 'array' }));
    await push(catalog, 'JSON');
    await fill(catalog, 'Arguments as JSON', '{"p":[1]}');
    expect(await sent(catalog)).to.eql({ p: [1] });
    await fill(catalog, 'Arguments as JSON', '{"p":[1,');
    expect(await refused(catalog, 'Arguments as JSON')).to.include('not valid JSON');
    await push(catalog, 'Form');
    expect([control(catalog, 'Arguments as JSON').value, catalog.adapter.calls.length]).to.eql([
      '{"p":[1,',
      1,
    ]);
  });
});

describe('line breaks', () => {
  async function paste(catalog, name, text) {
    // Firefox empties the `clipboardData` of an event that a script makes.
    const event = Object.assign(new Event('paste', { cancelable: true }), {
      clipboardData: { getData: () => text },
    });
    control(catalog, name).dispatchEvent(event);
    await catalog.updateComplete;
    return event;
  }

  async function pressShiftEnter() {
    await executeServerCommand('key', { way: 'down', key: 'Shift' });
    await press('Enter');
    await executeServerCommand('key', { way: 'up', key: 'Shift' });
  }

  it('come from Shift+Enter at the caret, which never runs the tool', async () => {
    const properties = { count: { type: 'integer' }, message: { type: 'string' } };
    const catalog = await mountForm({ type: 'object', properties });
    control(catalog, 'count').focus();
    await pressShiftEnter();
    control(catalog, 'message').focus();
    await type('Hi!');
    await press('ArrowLeft');
    await pressShiftEnter();
    await type('Ada');
    expect(catalog.adapter.calls).to.eql([]);
    expect(await sent(catalog)).to.eql({ message: 'Hi\nAda!' });
  });

  it('are kept in a paste, and typing goes on after it', async () => {
    const catalog = await mountForm(P({ type: 'string' }));
    control(catalog, 'p').focus();
    await type('()');
    await press('ArrowLeft');
    expect((await paste(catalog, 'p', 'one cell\r\n')).defaultPrevented).to.be.false;
    await paste(catalog, 'p', 'a\r\nb');
    await type('c');
    expect(await sent(catalog)).to.eql({ p: '(a\nbc)' });
  });

  it('make one item of each line that is pasted into a list', async () => {
    const catalog = await mountForm(P({ type: 'array', items: { type: 'integer' } }));
    await push(catalog, 'Add item: p');
    await paste(catalog, 'p[0]', '1\n2\n3\n');
    await type('0');
    expect(await sent(catalog)).to.eql({ p: [1, 2, 30] });
    await push(catalog, 'Add item: p');
    const many = Array.from({ length: 500 }, (_, n) => n);
    await paste(catalog, 'p[3]', many.join('\n'));
    expect(control(catalog, 'p').localName).to.equal('textarea');
    expect(await sent(catalog)).to.eql({ p: [1, 2, 30, ...many] });
  });
});

describe('a date', () => {
  it('has a picker, and is not dropped when it is only partly typed', async () => {
    const catalog = await mountForm(P({ type: 'string', format: 'date' }));
    expect(control(catalog, 'p').type).to.equal('date');
    control(catalog, 'p').focus();
    await type('03');
    expect(await refused(catalog, 'p')).to.include('every part of this date');
    await fill(catalog, 'p', '2030-03-04');
    expect(await sent(catalog)).to.eql({ p: '2030-03-04' });
  });

  it("with a time is shown in the user's zone, and sent as it came until it is edited", async () => {
    const given = '2030-03-04T10:30:15+05:45';
    const catalog = await mountForm(P({ type: 'string', format: 'date-time', default: given }));
    expect(control(catalog, 'p').type).to.equal('datetime-local');
    expect(new Date(control(catalog, 'p').value)).to.eql(new Date(given));
    expect(await sent(catalog)).to.eql({ p: given });
    await fill(catalog, 'p', '2030-07-01T08:00');
    const { p } = await sent(catalog);
    expect([new Date(p), p.endsWith(':00Z')]).to.eql([new Date(2030, 6, 1, 8), true]);
  });

  it('that no picker can show is edited as text', async () => {
    const catalog = await mountForm(P({ type: 'string', format: 'date', default: 'today' }));
    expect(control(catalog, 'p')).to.include({ type: 'text', value: 'today' });
    expect(await refused(catalog, 'p')).to.include('Enter a date');
  });
});

describe('drafts', () => {
  it('stay in step with JSON mode, and are kept per tool', async () => {
    const catalog = await mountForm(P({ type: 'string' }));
    await fill(catalog, 'p', 'oak');
    await push(catalog, 'JSON');
    expect(JSON.parse(control(catalog, 'Arguments as JSON').value)).to.eql({ p: 'oak' });
    await fill(catalog, 'Arguments as JSON', '{"p":"elm","extra":1}');
    await push(catalog, 'Form');
    for (const name of ['other', 't']) {
      row(catalog, name).click();
      await catalog.updateComplete;
    }
    expect([control(catalog, 'p').value, await sent(catalog)]).to.eql([
      'elm',
      { p: 'elm', extra: 1 },
    ]);
  });

  it('keep the focus and the text when a tool is added', async () => {
    const catalog = await mountForm(P({ type: 'string' }));
    control(catalog, 'p').focus();
    await type('oa');
    const { main } = catalog.adapter.servers;
    main.tools = [tool('added'), ...structuredClone(main.tools)];
    catalog.adapter.emit({ server: 'main', kind: 'tools' });
    await until(() => rowNames(catalog).includes('added'));
    await type('k');
    await press('Enter');
    await until(() => part(catalog, 'result')?.toolResult);
    expect(catalog.adapter.calls.map((call) => call.arguments)).to.eql([{ p: 'oak' }]);
  });
});

describe('the form does not mislead', () => {
  const text = { type: 'string' };

  it("keeps a union's values when the user switches branch and back", async () => {
    const catalog = await mountForm(P({ anyOf: [text, { type: 'integer' }] }, { required: ['p'] }));
    await fill(catalog, 'p', 'oak');
    await fill(catalog, 'p: form', 'integer');
    await fill(catalog, 'p', '7');
    await fill(catalog, 'p: form', 'string');
    expect(await sent(catalog)).to.eql({ p: 'oak' });
  });

  it('leaves out an untouched row, and refuses a value without a key', async () => {
    const map = { type: 'object', additionalProperties: text };
    const catalog = await mountForm(P(map, { required: ['p'] }));
    $(catalog, 'form .add').click();
    await catalog.updateComplete;
    expect(await sent(catalog)).to.eql({ p: {} });
    await fill(catalog, 'p[0]', 'oak');
    expect(await refused(catalog, 'p[0]')).to.include('needs a key');
  });

  it('gives several lines to source code, and one to other codes', async () => {
    const names = ['zip_code', 'countryCode', 'transcript', 'code', 'sourceCode', 'message_body'];
    const properties = Object.fromEntries(names.map((name) => [name, text]));
    const catalog = await mountForm({ type: 'object', properties });
    const long = names.filter((name) => control(catalog, name).localName === 'textarea');
    expect(long).to.eql(['code', 'sourceCode', 'message_body']);
  });

  for (const [rule, value] of [
    [{ format: 'uri' }, 'https://de.wikipedia.org/wiki/Köln'],
    [{ format: 'uri' }, 'https://x.example/h?tags[]=a'],
    [{ pattern: String.raw`^\w+$` }, 'Köln'],
  ]) {
    it(`warns of ${value}, and sends it`, async () => {
      const catalog = await mountForm(P({ ...text, ...rule }));
      await fill(catalog, 'p', value);
      expect(textOf($(catalog, 'form .warning'))).to.include('You can still send this');
      await push(catalog, 'JSON');
      expect(textOf($(catalog, 'form .warning'))).to.include('You can still send this');
      expect(await sent(catalog)).to.eql({ p: value });
      await push(catalog, 'Form');
      await fill(catalog, 'p', 'Köln am Rhein');
      expect(await refused(catalog, 'p')).to.match(/full address|pattern/);
    });
  }

  it('follows an $anchor, and explains a decimal comma', async () => {
    const $defs = { size: { $anchor: 'size', type: 'number' } };
    const catalog = await mountForm(P({ $ref: '#size' }, { $defs }));
    await fill(catalog, 'p', '0,5');
    expect(await refused(catalog, 'p')).to.include('a point for decimals');
  });

  it("shows a schema's examples under the field and among the parameters", async () => {
    const catalog = await mountForm(P({ ...text, examples: ['oak', 'elm'] }));
    expect(textOf($(catalog, '.help'))).to.equal('For example: oak · elm');
    expect($$(catalog, '.tree .facts code').map(textOf)).to.eql(['"oak"', '"elm"']);
  });

  it('shows the titles of choices, and translated types', async () => {
    const oneOf = ['Low', 'High'].map((title, i) => ({ const: i, title }));
    const strings = { 'type-number': 'Zahl' };
    const catalog = await mountForm(P({ oneOf }), {}, { strings });
    expect(options(catalog, 'p').slice(1)).to.eql(['Low (0)', 'High (1)']);
    expect($$(catalog, '.tree .facts code').map(textOf)).to.eql(['Low (0)', 'High (1)']);
    expect($$(catalog, '.signature code.muted').map(textOf)).to.eql(['Zahl', 'Zahl']);
  });
});

describe('a further run', () => {
  const inFrame = (catalog, name) =>
    until(() => {
      const found = part(catalog, 'result') && button(part(catalog, 'result'), name);
      return found?.getAttribute('aria-disabled') !== 'true' && found;
    });

  it('through Retry sends what the form shows', async () => {
    const catalog = await mountForm(P({ type: 'string' }));
    const { adapter } = catalog;
    const { callTool } = adapter;
    adapter.callTool = () => Promise.reject(new Error('down'));
    await fill(catalog, 'p', 'media');
    await push(catalog, 'Run');
    const retry = await inFrame(catalog, 'Retry');
    adapter.callTool = callTool;
    await fill(catalog, 'p', 'search');
    retry.click();
    await until(() => catalog.seen['tool-result'].length);
    expect(adapter.calls.map((call) => call.arguments)).to.eql([{ p: 'search' }]);
  });

  it('asks nothing after "Always allow"', async () => {
    const annotations = { destructiveHint: true };
    const catalog = await mountForm(P({ type: 'string' }), { annotations });
    await push(catalog, 'Run');
    (await inFrame(catalog, 'Always allow')).click();
    await until(() => catalog.seen['tool-result'].length);
    await fill(catalog, 'p', 'oak');
    expect(await sent(catalog)).to.eql({ p: 'oak' });
  });

  it('or another tool ends a run under way, and says so', async () => {
    const catalog = await mountForm(P({ type: 'string' }));
    const signals = [];
    catalog.adapter.callTool = (_, { signal }) => new Promise(() => signals.push(signal));
    const warnings = () => $$(catalog, '.warning').map(textOf).join();
    await push(catalog, 'Run');
    await until(() => signals.length === 1);
    expect(warnings()).to.equal('');
    await fill(catalog, 'p', 'oak');
    await push(catalog, 'Run');
    await until(() => signals.length === 2 && signals[0].aborted);
    expect(warnings()).to.match(/run of t was left.*may still be running/);
    row(catalog, 'other').click();
    await until(() => signals[1].aborted);
    expect(warnings()).to.match(/run of t was left.*may still be running/);
    row(catalog, 't').click();
    await until(() => warnings() === '');
  });

  it('says that a tool did not run, if it is left while it waits for consent', async () => {
    const catalog = await mountForm(P({ type: 'string' }), {}, { confirm: 'always' });
    await push(catalog, 'Run');
    await inFrame(catalog, 'Allow once');
    row(catalog, 'other').click();
    await until(() => $$(catalog, '.warning').map(textOf).join().endsWith('The tool did not run.'));
  });
});
