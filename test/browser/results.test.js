import { expect } from '@open-wc/testing';
import {
  inState,
  memoryAdapter,
  mountFrame,
  readyFrame,
  textResult,
  tool,
} from './support/apps.js';
import {
  $,
  $$,
  box,
  button,
  click,
  create,
  expectAccessible,
  part,
  press,
  servedPage,
  textOf,
  type,
  until,
} from './support/page.js';

const orders = (count) =>
  Array.from({ length: count }, (_, i) => ({ order_id: i + 1, city: i % 2 ? 'Oslo' : 'Lima' }));
const jsonResult = (value) => textResult(JSON.stringify(value));
const adapterFor = (outputSchema) =>
  memoryAdapter({ main: { tools: [tool('plain', { outputSchema })] } });

/** A frame with this result, once it has drawn what the selector names. */
async function show(toolResult, selector, { outputSchema, parent, ...properties } = {}) {
  const adapter = adapterFor(outputSchema);
  const frame = await readyFrame({ adapter, tool: 'plain', toolResult, ...properties }, parent);
  await until(() => $(frame, selector));
  return frame;
}
const showData = (structuredContent, options) => show({ structuredContent }, '.data', options);

const texts = (frame, selector) => $$(frame, selector).map(textOf);
const column = (frame, number) => texts(frame, `tbody > tr > td:nth-child(${number})`);
const inView = (frame) => part(frame, 'result').innerText;

async function savedCsv(frame) {
  const { createObjectURL } = URL;
  const { click } = HTMLAnchorElement.prototype;
  const saved = {};
  URL.createObjectURL = (blob) => createObjectURL((saved.blob = blob));
  HTMLAnchorElement.prototype.click = function () {
    saved.name = this.download;
  };
  try {
    button(frame, 'Download CSV').click();
    await until(() => saved.name);
    return { name: saved.name, lines: (await saved.blob.text()).split('\r\n').slice(0, -1) };
  } finally {
    URL.createObjectURL = createObjectURL;
    HTMLAnchorElement.prototype.click = click;
  }
}

describe('a list of records in a result', () => {
  const perItem = orders(2).flatMap((order) => jsonResult(order).content);
  for (const [way, result] of Object.entries({
    'structured content': { structuredContent: orders(2) },
    text: jsonResult(orders(2)),
    'the main member of an object': jsonResult({ data: { total: 2, orders: orders(2) } }),
    'both text and structured content': {
      ...textResult(JSON.stringify(orders(2), null, 2)),
      structuredContent: { result: orders(2) },
    },
    'a block for each record': { content: perItem },
    'a block for each record, and structured content': {
      content: perItem,
      structuredContent: { result: orders(2) },
    },
    'an embedded resource': {
      content: [{ type: 'resource', resource: { uri: 'a://b', text: JSON.stringify(orders(2)) } }],
    },
  })) {
    it(`is one table when it comes as ${way}`, async () => {
      const frame = await show(result, '[part=table]');
      expect(texts(frame, 'th')).to.eql(['Order ID', 'City']);
      expect(column(frame, 2)).to.eql(['Lima', 'Oslo']);
      expect(inView(frame).match(/Oslo/g)).to.have.length(1);
      $(frame, '.original').open = true;
      expect(inView(frame)).to.include('"order_id"');
    });
  }

  it('takes its headers and their order from the output schema', async () => {
    const frame = await showData(
      { orders: [{ extra_note: 'x', ...orders(1)[0] }] },
      {
        outputSchema: {
          properties: { orders: { type: 'array', items: { $ref: '#/$defs/order' } } },
          $defs: { order: { properties: { city: { title: 'Ships to' }, order_id: {}, gone: {} } } },
        },
      },
    );
    expect(texts(frame, 'th')).to.eql(['Ships to', 'Order ID', 'Extra note']);
  });

  for (const [kind, ascending] of Object.entries({
    numbers: [-3, 2, 2.25, 2.5, 10],
    'numbers in text': ['-10', '-2', '1.25', '1.5', '9007199254740992', '9007199254740993'],
    times: ['2026-01-01T12:00:00+09:00', '2026-01-01T08:00:00Z', '2026-01-01T04:00:00-08:00'],
    names: ['apple', 'Banana', 'item 2', 'item 10'],
  })) {
    it(`sorts ${kind} both ways with blanks last, and back to the server's order`, async () => {
      const given = [null, ...ascending.slice(1).reverse(), ascending[0]];
      const frame = await showData(given.map((value) => ({ value })));
      for (const [direction, expected] of [
        ['ascending', [...ascending, null]],
        ['descending', [...ascending.toReversed(), null]],
        [null, given],
      ]) {
        button(frame, 'Value').click();
        await until(() => $(frame, 'th').getAttribute('aria-sort') === direction);
        expect(column(frame, 1)).to.eql(expected.map((value) => String(value ?? '')));
      }
    });
  }

  it('is filtered, sorted and paged with the keyboard, and saves what the filter lets through', async () => {
    const frame = await showData({ open_orders: orders(200) });
    const range = () => textOf($(frame, '.records [role=status]'));
    expect(range()).to.equal('1–25 of 200');
    $(frame, 'input').focus();
    await type('OSLO 1');
    await until(() => range() === '1–25 of 55');
    const tabTo = async (name) => {
      for (let i = 0; i < 5 && frame.shadowRoot.activeElement !== button(frame, name); i++)
        await press('Tab');
    };
    await tabTo('Order ID');
    for (let i = 0; i < 2; i++) await press('Enter');
    await tabTo('Next');
    await until(() => column(frame, 1)[0] === '198');
    for (let i = 0; i < 3; i++) await press('Enter');
    expect(range()).to.equal('51–55 of 55');
    expect(textOf(frame.shadowRoot.activeElement)).to.equal('Next');
    const { name, lines } = await savedCsv(frame);
    expect([name, lines.length, lines[1]]).to.eql(['Open orders.csv', 56, '198,Oslo']);
    $(frame, 'input').focus();
    await type('x');
    await until(() => range() === 'No row matches.');
  });

  it('sorts thousands of rows as one list', async () => {
    const frame = await showData(orders(4_500).map((_, i) => ({ n: (i * 7) % 4_500 })));
    button(frame, 'N').click();
    await until(() => $(frame, '[aria-sort]'));
    expect((await savedCsv(frame)).lines.slice(1)).to.eql(orders(4_500).map((_, i) => String(i)));
  });

  it('keeps its order when the page sets an equal result again', async () => {
    const frame = await showData(orders(3));
    button(frame, 'City').click();
    await until(() => $(frame, '[aria-sort]'));
    frame.toolResult = { structuredContent: orders(3) };
    await frame.updateComplete;
    expect(column(frame, 1)).to.eql(['1', '3', '2']);
  });

  it('saves a CSV in which no cell or header is a formula, and nothing else changes', async () => {
    const cells = new Map([
      ['=1+1', `"'=1+1"`],
      ['=A1\nB', `"'=A1\nB"`],
      [' @SUM(1)', `"' @SUM(1)"`],
      ['-2+3', `"'-2+3"`],
      ['+1', `"'+1"`],
      ['\t=1', `"'\t'=1"`],
      ['note;=1+1', "note;'=1+1"],
      ['a\n@b;c', `"a\n'@b;c"`],
      [null, '""'],
      ['', '""'],
      [-5.5, '-5.5'],
      ['a,"é"', '"a,""é"""'],
      [{ n: [1] }, '"{""n"":[1]}"'],
      [false, 'false'],
    ]);
    const frame = await showData([...cells.keys()].map((value) => ({ '=cmd': value })));
    expect((await savedCsv(frame)).lines).to.eql([`"'=cmd"`, ...cells.values()]);
  });

  it('lets no negative number start a formula of its whole line, where ";" separates', async () => {
    const frame = await showData([
      { a: -5, b: '1+cmd', c: -2 },
      { a: -5, b: 'x', c: -2 },
    ]);
    expect((await savedCsv(frame)).lines.slice(1)).to.eql(["'-5,1+cmd,-2", '-5,x,-2']);
  });

  const wide = (count) => [Object.fromEntries(orders(count).map((_, i) => [`c${i}`, i]))];
  for (const [limit, count, make] of [
    ['rows', 20_000, orders],
    ['columns', 200, wide],
  ]) {
    it(`is a download past ${count} ${limit}`, async () => {
      expect(part(await showData(make(count)), 'table')).to.exist;
      const records = make(count + 1);
      const frame = await showData(records);
      expect(part(frame, 'table')).to.be.null;
      expect(inView(frame)).to.include('too large');
      expect((await savedCsv(frame)).lines).to.have.length(records.length + 1);
    });
  }

  for (const theme of ['light', 'dark']) {
    it(`fits 360 px and has no axe violations, ${theme}`, async () => {
      const parent = box(`width:360px;background:${theme === 'dark' ? '#141518' : '#fff'}`);
      const more = { note: 'word '.repeat(50), tags: ['a'], buyer: { name: 'x' }, gone: null };
      const rows = orders(30).map((order) => ({ ...order, ...more }));
      const frame = await showData({ total: 30, rows }, { parent, theme });
      expect(parent.scrollWidth).to.equal(360);
      await expectAccessible(frame);
    });
  }
});

describe("a table's cells", () => {
  it('sort by value in the notation of the nearest lang', async () => {
    const parent = Object.assign(box(), { lang: 'de' });
    const frame = await showData([{ n: 'n/a' }, { n: '1.200 €' }, { n: '5 €' }], { parent });
    button(frame, 'N').click();
    await until(() => $(frame, '.numeric[aria-sort]'));
    expect(column(frame, 1)).to.eql(['5 €', '1.200 €', 'n/a']);
  });

  it('that are JSON numbers are read as such in any language', async () => {
    const parent = Object.assign(box(), { lang: 'de' });
    const frame = await show(textResult('[{"n":5},{"n":1.200}]'), 'table', { parent });
    button(frame, 'N').click();
    await until(() => $(frame, '[aria-sort]'));
    expect(column(frame, 1)).to.eql(['1.200', '5']);
  });

  it('have plain words, which follow the strings', async () => {
    const total = { amount: 1999, currency: 'EUR' };
    const frame = await showData([{ gone: null, paid: true, sent: false, total }]);
    expect(texts(frame, 'td')).to.eql(['', 'Yes', 'No', '1999, EUR']);
    frame.strings = { yes: 'Ja', no: 'Nein' };
    await until(() => texts(frame, 'td').join() === ',Ja,Nein,1999, EUR');
  });

  it('are found with or without their accents', async () => {
    const names = ['José', 'cafe\u0301', 'Straße', 'Søren', 'Zoe'];
    const frame = await showData([...names.map((city) => ({ city })), ...orders(10)]);
    for (const [index, query] of ['jose', 'CAFE', 'strasse', 'soren', 'zoë'].entries()) {
      Object.assign($(frame, 'input'), { value: query }).dispatchEvent(new Event('input'));
      await until(() => column(frame, 1).join() === names[index]);
    }
  });
});

describe("a query's columns and rows", () => {
  const named = ['a', 'b'].map((name) => ({ name, type: 'int' }));
  for (const [way, value] of Object.entries({
    names: { columns: ['a', 'b'], rows: [[1, 2]] },
    'names and types': { columns: named, rows: [[1, 2]] },
    'records for rows': { result: { columns: named, rows: [{ a: 1, b: 2 }] } },
    'a data frame': { columns: ['a', 'b'], index: [0], data: [[1, 2]] },
  })) {
    it(`are one table and its CSV, with ${way}`, async () => {
      const frame = await show(jsonResult(value), 'table');
      expect([texts(frame, 'th, td'), texts(frame, 'dt').includes('Columns')]).to.eql([
        ['A', 'B', '1', '2'],
        false,
      ]);
      expect((await savedCsv(frame)).lines).to.eql(['A,B', '1,2']);
    });
  }

  it('keep their order, and both of two columns with one name', async () => {
    const frame = await showData({ columns: ['id', '2025', 'id'], rows: [[1, 2, 3]] });
    expect(texts(frame, 'th, td')).to.eql(['id', '2025', 'id (3)', '1', '2', '3']);
  });

  it('are no table if a row has more values than there are columns', async () => {
    const frame = await showData({ columns: ['a'], rows: [[1, 2]] });
    expect([$(frame, 'table'), texts(frame, 'dt')]).to.eql([null, ['Columns', 'Rows']]);
  });
});

describe('columns', () => {
  const money = (cents) => `$${(cents / 100).toLocaleString('en', { minimumFractionDigits: 2 })}`;
  const columns = () => [{ key: 'cents', title: 'Total', format: money }, { key: 'city' }];
  const sales = [129_900, null, 950].map((cents, i) => ({ id: `x${i}`, city: 'Oslo', cents }));

  it('choose, name and format cells, while sorting and the CSV use the values', async () => {
    const frame = await showData({ sales }, { columns: columns() });
    expect(texts(frame, 'th')).to.eql(['Total', 'City']);
    button(frame, 'Total').click();
    await until(() => $(frame, '[aria-sort]'));
    frame.columns = columns();
    await frame.updateComplete;
    expect(column(frame, 1)).to.eql(['$9.50', '$1,299.00', '']);
    expect((await savedCsv(frame)).lines).to.eql([
      'Total,City',
      '950,Oslo',
      '129900,Oslo',
      ',Oslo',
    ]);
  });

  it('are what the filter looks through, as they are shown', async () => {
    const frame = await showData([...sales, ...orders(10)], { columns: columns() });
    for (const [query, found] of Object.entries({ '1,299': '$1,299.00', x0: '', 950: '$9.50' })) {
      Object.assign($(frame, 'input'), { value: query }).dispatchEvent(new Event('input'));
      await until(() => column(frame, 1).join() === found);
    }
  });

  it('can be an attribute that comes late, and find their list beside a longer one', async () => {
    const frame = await showData({ facets: orders(9), sales });
    frame.setAttribute('columns', '[{"key":"id","title":"<b>Sale</b>"}]');
    await until(() => texts(frame, 'th, td').join() === '<b>Sale</b>,x0,x1,x2');
  });

  it('make a row of a lone record', async () => {
    const frame = await show(jsonResult(sales[0]), 'table', { columns: columns() });
    expect(texts(frame, 'td')).to.eql(['$1,299.00', 'Oslo']);
  });

  for (const [given, words] of [
    ["[{key:'city'}]", 'it must be a list'],
    [[{ key: 'cents', format: 'money' }], 'it must be a list'],
    [[{ key: 'Cents' }], 'none of its keys'],
    [[{ key: 'cents', format: (cents) => cents.trim() }], 'the format of "cents" threw'],
  ]) {
    it(`that cannot be used give one error, "${words}", and lose no value`, async () => {
      const frame = await showData(sales, { columns: given });
      await until(() => frame.seen.error.length);
      const [{ error }, ...others] = frame.seen.error;
      expect([error.reason, others]).to.eql(['bad-property', []]);
      expect(error.message).to.include(words);
      expect(texts(frame, 'td')).to.include('129900');
    });
  }
});

describe('a selectable table', () => {
  async function selectable(result, options) {
    const frame = await show(result, 'table', { selectable: true, ...options });
    const picks = [];
    frame.addEventListener('mcp-row-select', ({ row }) => picks.push(row));
    const marked = () => texts(frame, 'tr:has(:checked) > td:nth-child(2)');
    return { frame, picks, marked };
  }

  it('has its rows picked by pointer and by key, and keeps the mark on its row', async () => {
    const { frame, picks, marked } = await selectable(jsonResult(orders(30)));
    await click($$(frame, 'tbody tr')[1].lastElementChild);
    $(frame, ':checked').focus();
    for (const key of ['ArrowDown', 'Enter']) await press(key);
    expect(picks.map((row) => row.order_id)).to.eql([2, 3, 3]);
    await expectAccessible(frame);
    button(frame, 'City').click();
    await until(() => $(frame, '[aria-sort]'));
    expect(marked()).to.eql(['3']);
    button(frame, 'Next').click();
    await until(() => !marked().length);
    button(frame, 'Previous').click();
    await until(() => marked()[0] === '3');
  });

  it('hands over the whole record, with numbers as numbers and a long id in full', async () => {
    const text = '[{"id":12345678901234567891,"total":12.50,"code":"1.10"}]';
    const columns = [{ key: 'total', format: (total, row) => `${total.toFixed(3)} ${row.code}` }];
    const { frame, picks, marked } = await selectable(textResult(text), { columns });
    $(frame, '[type=radio]').click();
    expect(picks).to.eql([{ id: '12345678901234567891', total: 12.5, code: '1.10' }]);
    expect(marked()).to.eql(['12.500 1.10']);
  });

  it('is only the main one, and opening a cell picks nothing', async () => {
    const { frame, picks } = await selectable(jsonResult([{ name: 'a', lines: orders(2) }]));
    await click($(frame, 'td summary'));
    await click(await until(() => $(frame, 'td td')));
    expect([picks, $$(frame, '[type=radio]').length]).to.eql([[], 1]);
  });
});

describe('an object in a result', () => {
  it('is a list of labelled values, whose nested data opens in place', async () => {
    const frame = await showData({
      userName: '<b>x</b>',
      home: { city: 'Oslo', zip: 707, isMain: true },
      work: { zip: '' },
    });
    expect(texts(frame, 'dt')).to.eql(['User name', 'Home', 'Work']);
    expect(inView(frame)).to.include('<b>x</b>').and.include('Oslo, 707, …').and.not.include('Yes');
    $(frame, 'dd summary').click();
    await until(() => texts(frame, 'dd dd').join() === 'Oslo,707,Yes');
  });

  it('shows a short list at once, also with a null in it', async () => {
    expect(texts(await showData({ row: [2, null] }), '.tags li')).to.eql(['2', 'Empty']);
  });

  it('keeps keys that are data, and keys that would get one label', async () => {
    for (const keys of [
      ['npm_config', 'PATH'],
      ['us-east', 'eu'],
      ['user_id', 'userId'],
    ]) {
      const frame = await showData(Object.fromEntries(keys.map((key) => [key, 1])));
      expect(texts(frame, 'dt')).to.eql(keys);
    }
  });

  it('leaves a cell blank for a key that objects inherit', async () => {
    const frame = await show(
      textResult('[{"a":1,"constructor":2,"__proto__":3},{"a":4}]'),
      'table',
    );
    expect(texts(frame, 'td')).to.eql(['1', '2', '3', '4', '', '']);
  });
});

describe('a value that JSON.parse would change', () => {
  const text = '[{"id":12345678901234567891}]';
  const settled = async (result) => {
    const frame = await show(result, '[part=result]');
    await until(() => !$(frame, '.pending'));
    return frame;
  };

  for (const json of ['{"a":1,"a":2}', '[not json]']) {
    it(`stays text in ${json}`, async () => {
      expect(inView(await settled(textResult(json))).trim()).to.equal(json);
    });
  }

  const numbers = ['-1E3', '-0', '1.10', '2', '12345678901234567890', '12345678901234567891'];
  const rows = numbers.toReversed().map((number) => `{"n":${number},"s":"1.0 \\" 2.0"}`);
  const list = `[${rows}]`;
  const perRow = rows.flatMap((row) => textResult(row).content);
  const wrapped = { result: JSON.parse(list) };
  for (const [way, result] of Object.entries({
    text: textResult(list),
    'a block for each record': { content: perRow },
    'text that repeats structured content': {
      ...textResult(`{"result":${list}}`),
      structuredContent: wrapped,
    },
    'text that structured content wraps': { ...textResult(list), structuredContent: wrapped },
    'blocks that structured content wraps': { content: perRow, structuredContent: wrapped },
  })) {
    it(`is shown, sorted and saved as it is written in ${way}`, async () => {
      const frame = await show(result, 'table');
      button(frame, 'N').click();
      await until(() => $(frame, '[aria-sort]'));
      expect([column(frame, 1), column(frame, 2)[0]]).to.eql([numbers, '1.0 " 2.0']);
      const { lines } = await savedCsv(frame);
      expect(lines.slice(1).map((line) => line.split(',')[0])).to.eql(numbers);
      expect(inView(frame)).to.not.include('rounded').and.not.include('{');
      for (const row of rows) expect($(frame, '.original pre').textContent).to.include(row);
    });
  }

  it('is shown as it is written when it is too large for a number', async () => {
    expect(texts(await show(textResult('{"n":1e400}'), 'dd'), 'dd')).to.eql(['1e400']);
  });

  it('has a warning, when there is no text to take it from', async () => {
    expect(inView(await showData(JSON.parse(text)))).to.include('may have been rounded');
    expect(inView(await showData({ id: 2 ** 53 - 1 }))).to.not.include('rounded');
  });
});

it("a card's marks take their colours from --mcp-success and --mcp-warning", async () => {
  const parent = box('--mcp-success: rgb(1, 2, 3); --mcp-warning: rgb(4, 5, 6)');
  const frame = await showData({ id: 2 ** 60 }, { parent, header: true });
  expect([
    getComputedStyle($(frame, '.dot')).color,
    getComputedStyle($(frame, '.warning')).borderInlineStartColor,
  ]).to.eql(['rgb(1, 2, 3)', 'rgb(4, 5, 6)']);
});

describe('text in a result', () => {
  const isMonospace = (node) => getComputedStyle(node).fontFamily.includes('monospace');

  it('is shown once if structured content only wraps it, and beside data that it sums up', async () => {
    const wrapped = await show({ ...textResult('Hi'), structuredContent: { result: 'Hi' } }, 'pre');
    await until(() => textOf(part(wrapped, 'result')) === 'Hi');
    const summed = await show({ ...textResult('Found 2.'), structuredContent: orders(2) }, 'table');
    expect(inView(summed)).to.include('Found 2.');
  });

  it('reads as prose, with its Markdown drawn and its source one click away', async () => {
    expect(isMonospace($(await show(textResult('It is sunny.'), 'pre'), 'pre'))).to.be.false;
    const source = '# Report\n\n- **one** <img src=x>\n- ![two](https://example.test/a.png)';
    const frame = await show(textResult(source), '.markdown');
    expect(texts(frame, 'li')).to.eql(['one <img src=x>', 'two']);
    expect(getComputedStyle($(frame, '.heading')).fontWeight).to.equal('650');
    expect([$(frame, 'img'), $(frame, '.original pre').textContent]).to.eql([null, source]);
  });

  it('stays as it is in a text/plain resource, in its own charset', async () => {
    const text = '# Caf\xe9 **menu**';
    const resource = { uri: 'a://b', mimeType: 'text/plain; charset=ISO-8859-1', blob: btoa(text) };
    const frame = await show({ content: [{ type: 'resource', resource }] }, 'pre:not(.pending)');
    expect([$(frame, 'pre').innerText, $(frame, '.markdown')]).to.eql([text, null]);
  });

  it("keeps the lines of a list's item", async () => {
    const frame = await show(textResult('- Ada\nRole: admin\n  - Oslo\n- Bo'), '.markdown');
    // WebKit's `innerText` leaves out a line break that it draws, so this measures the lines.
    const item = $(frame, 'li');
    expect(item.textContent.trim()).to.match(/^Ada\nRole: admin\s*Oslo$/);
    const lineHeight = $(frame, 'li li').offsetHeight;
    expect(Math.round(item.offsetHeight / lineHeight)).to.equal(3);
  });

  for (const [kind, text] of Object.entries({
    'a log': '2026-01-01 10:00:00 start\n2026-01-01 10:00:01 **done**',
    'a script': '# setup\nif true; then\n  echo `date`\nfi',
    'a listing': 'NAME    READY\nweb     1/1',
    'a diff': '@@ -1 +1 @@\n- old\n+ new',
  })) {
    it(`keeps the spacing of ${kind}`, async () => {
      const frame = await show(textResult(text), 'pre:not(.pending)');
      expect([$(frame, 'pre').innerText, isMonospace($(frame, 'pre'))]).to.eql([text, true]);
    });
  }
});

describe("a result and its tool's output schema", () => {
  const row = {
    type: 'object',
    properties: {
      n: { type: 'integer', minimum: 1 },
      state: { enum: ['open'] },
      note: { anyOf: [{ type: 'string', pattern: '^(a+)+$' }, { type: 'null' }] },
    },
    required: ['n'],
    additionalProperties: false,
  };
  const outputSchema = { type: 'object', properties: { rows: { type: 'array', items: row } } };
  const good = [
    { n: 1, state: 'open', note: null },
    { n: 2, note: `${'a'.repeat(50)}!` },
  ];

  for (const [bad, words] of [
    [{ n: '1' }, 'rows[2].n must be of type integer'],
    [{ n: 0 }, 'rows[2].n breaks the rule minimum: 1'],
    [{}, 'rows[2] lacks "n"'],
    [{ n: 1, state: 'shut' }, 'rows[2].state must be one of ["open"]'],
    [{ n: 1, more: 1 }, 'rows[2].more is not allowed'],
  ]) {
    it(`are shown with a note in mcp-log that ${words}`, async () => {
      const frame = await showData({ rows: [...good, bad] }, { outputSchema });
      const [note, ...others] = await until(() => frame.seen.log.length && frame.seen.log);
      expect([note.level, others, frame.seen.error]).to.eql(['warning', [], []]);
      expect(note.data).to.include(words);
      expect($$(frame, 'tbody tr')).to.have.length(3);
    });
  }

  it('give a note only for the result that lacks structured content', async () => {
    const frame = await showData({ rows: good }, { outputSchema });
    frame.toolResult = { ...textResult('failed'), isError: true };
    await until(() => inView(frame).includes('failed'));
    frame.toolResult = textResult('fine');
    await until(() => frame.seen.log.length);
    expect(frame.seen.log.map(({ data }) => data.split(': ')[1])).to.eql([
      'structuredContent is missing.',
    ]);
  });
});

describe('the view that loads on demand', () => {
  it('leaves the text in the part "result" when mcp-ready fires', async () => {
    const frame = mountFrame({ tool: 'plain', toolResult: jsonResult(orders(1)) });
    const atReady = await new Promise((resolve) =>
      frame.addEventListener('mcp-ready', () => resolve(textOf(part(frame, 'result')))),
    );
    expect(JSON.parse(atReady)).to.eql(orders(1));
    await until(() => part(frame, 'table'));
    expect(frame.seen.ready).to.have.length(1);
  });

  it('is fetched only for a result that needs it', async () => {
    const page = await servedPage({});
    const frame = create('mcp-app-frame', { resourceUri: 'none' }, page.document);
    page.document.body.append(frame);
    const loaded = () =>
      page.performance
        .getEntriesByType('resource')
        .flatMap(({ name }) => /\/(data|prose|mismatch)-[^/]*$/.exec(name)?.[1] ?? []);
    frame.toolResult = textResult('It is 21 °C.');
    await inState(frame, 'ready');
    frame.toolResult = jsonResult(orders(1));
    await until(() => part(frame, 'table'));
    expect(loaded()).to.eql(['data']);
    frame.toolResult = textResult('It is **warm**.');
    await until(() => $(frame, 'strong'));
    expect(loaded()).to.eql(['data', 'prose']);
  });

  it('is styled in another document too', async () => {
    const frame = await showData(orders(1));
    const { document: other } = await servedPage({ 'content-security-policy': "style-src 'none'" });
    other.body.append(frame);
    await inState(frame, 'ready');
    await until(() => getComputedStyle(part(frame, 'table')).borderCollapse === 'collapse');
  });

  it('leaves the text and a note if its script fails, and loads for the next result', async () => {
    const { document } = await servedPage(
      {},
      '<script type="module" src="/fixtures/fail-once/data/mcp-web-components.js"></script>',
    );
    const properties = { resourceUri: 'none', toolResult: jsonResult(orders(1)) };
    const frame = document.body.appendChild(create('mcp-app-frame', properties, document));
    await until(() => frame.seen.log.length && !$(frame, '.pending'));
    expect(frame.seen.log[0].data).to.include('did not load');
    expect(JSON.parse(inView(frame))).to.eql(orders(1));
    frame.toolResult = jsonResult(orders(2));
    await until(() => part(frame, 'table'));
  });
});
