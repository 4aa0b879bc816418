import { expect } from '@open-wc/testing';
import { appServer, inState, realHost, tool, uiTool } from './support/apps.js';
import { adapterOf, mountCatalog, row, rowNames, rows } from './support/catalogs.js';
import {
  $,
  $$,
  OTHER,
  animationFrames,
  attach,
  box,
  button,
  deferred,
  expectAccessible,
  kit,
  part,
  press,
  textOf,
  type,
  until,
} from './support/page.js';

const SERVERS = () => ({
  files: [
    tool('read_file', {
      title: 'Read',
      description: 'Read a file as text. Long files are cut.',
      annotations: { readOnlyHint: true },
    }),
    tool('delete_file', {
      description: 'Remove a file for good.',
      annotations: { destructiveHint: true },
    }),
    tool('hidden', { _meta: { ui: { visibility: ['app'] } } }),
  ],
  charts: [{ ...uiTool({}, 'plot'), description: 'Draw numbers from a file.', annotations: null }],
});
const shows = (catalog, names) => until(() => rowNames(catalog).join() === names.join());
const describeOf = (catalog) => until(() => part(catalog, 'describe'));
const focused = (catalog) =>
  textOf(catalog.shadowRoot.activeElement?.querySelector('.name, strong'));

describe('browsing', () => {
  it('groups visible tools by server, open, with counts and badges', async () => {
    const catalog = await mountCatalog(SERVERS());
    await shows(catalog, ['plot', 'delete_file', 'read_file']);
    expect($$(catalog, '[part=group] .header').map(textOf)).to.eql(['charts 1', 'files 2']);
    expect(textOf(row(catalog, 'read_file'))).to.equal(
      'read_file Read Read-only Read a file as text.',
    );
    $(catalog, '.header').click();
    await shows(catalog, ['delete_file', 'read_file']);
  });

  it('gives each server its own status and retry', async () => {
    let broken = true;
    const catalog = await mountCatalog({
      answers: [tool('a')],
      hangs: () => deferred().promise,
      rejects: async () => (broken ? Promise.reject(new Error('no route')) : [tool('b')]),
    });
    await until(() => part(catalog, 'error'));
    const [, hangs, rejects] = $$(catalog, '[part=group]');
    expect([rowNames(catalog), !!hangs.querySelector('.spinner')]).to.eql([['a'], true]);
    expect(textOf(rejects)).to.include('no route');
    expect(catalog.seen.error.map(({ error }) => error.code)).to.eql(['adapter-failed']);
    broken = false;
    button(catalog, 'Retry').click();
    await shows(catalog, ['a', 'b']);
    expect(catalog.adapter.lists.filter((id) => id === 'answers')).to.have.length(1);
  });

  it('lists a tool with a bad schema, and gives the reason, through a real SDK client', async () => {
    const schemas = {
      good: { type: 'object' },
      loose: { type: 'object', properties: { p: true } },
      odd: { type: 'object', properties: [] },
      bare: {},
    };
    const { apiUrl } = await realHost({
      main: {
        tools: Object.entries(schemas).map(([name, inputSchema]) => ({ name, inputSchema })),
      },
    });
    const catalog = await mountCatalog(undefined, { apiUrl, selected: 'odd' });
    await shows(catalog, ['bare', 'good', 'loose', 'odd']);
    expect($$(catalog, '.badge.faulty')).to.have.length(1);
    expect(textOf(await describeOf(catalog))).to.include('inputSchema.properties is not an object');
  });

  it('ranks and marks matches as one types, and filters', async () => {
    const catalog = await mountCatalog(SERVERS());
    part(catalog, 'search').focus();
    await type('reading files');
    await until(
      () =>
        rowNames(catalog)[0] === 'read_file' &&
        $$(catalog, 'mark').some((mark) => textOf(mark) === 'file'),
    );
    expect(textOf($(catalog, '.side [role=status]'))).to.equal('Matching tools: 3');
    button(catalog, 'App').click();
    await shows(catalog, ['plot']);
    button(catalog, 'Destructive').click();
    (await until(() => button(catalog, 'Clear search and filters'))).click();
    await shows(catalog, ['plot', 'delete_file', 'read_file']);
    expect(catalog.query).to.equal('');
  });

  it('offers only the filters that some tools pass and others do not', async () => {
    const readOnly = { annotations: { readOnlyHint: true } };
    const chips = async (main) => $$(await mountCatalog({ main }), '.chip').map(textOf);
    expect(await chips([tool('a', readOnly), tool('b', readOnly)])).to.eql([]);
    expect(await chips([tool('a', readOnly), tool('b', { annotations: {} })])).to.eql([
      'Read-only',
    ]);
  });

  it('shows that Retry is at work, and keeps the focus', async () => {
    let answer = Promise.reject(new Error('no route'));
    const adapter = { ...adapterOf({ main: [tool('a')] }), listServers: () => answer };
    const catalog = await mountCatalog(undefined, { adapter });
    const retry = await until(() => button(catalog, 'Retry'));
    const second = deferred();
    answer = second.promise;
    retry.focus();
    await press('Enter');
    await until(() => $(catalog, '.side .spinner') && !part(catalog, 'error'));
    second.reject(new Error('no route'));
    await until(() => part(catalog, 'error'));
    expect(catalog.shadowRoot.activeElement === $(catalog, '.side')).to.equal(true);
  });

  it('draws from a shared ToolCatalog, built-ins included, and leaves it live', async () => {
    const adapter = adapterOf(SERVERS());
    const shared = new kit.ToolCatalog(adapter, { builtins: [{ name: 'clock' }] });
    const catalog = await mountCatalog(undefined, { catalog: shared });
    await shows(
      catalog,
      shared.tools.map(({ name }) => name),
    );
    catalog.remove();
    expect([rowNames(catalog)[0], adapter.listeners.size]).to.eql(['clock', 1]);
  });

  it('has an empty state, a failed one, and lets go of its adapter', async () => {
    const empty = await mountCatalog({ main: [] });
    await until(() => textOf($(empty, 'slot[name=empty]')) === 'There are no tools.');
    expect(empty.adapter.listeners.size).to.equal(1);
    empty.remove();
    expect(empty.adapter.listeners.size).to.equal(0);
    const failed = await mountCatalog(undefined, { apiUrl: '/nowhere' });
    expect(textOf(await until(() => part(failed, 'error')))).to.include('HTTP 404');
  });

  it('works by keyboard', async () => {
    const catalog = await mountCatalog(SERVERS());
    await shows(catalog, ['plot', 'delete_file', 'read_file']);
    part(catalog, 'search').focus();
    const path = [
      ['ArrowDown', 'plot'],
      ['ArrowDown', 'files'],
      ['End', 'read_file'],
      ['ArrowLeft', 'files'],
      ['Home', 'charts'],
      ['ArrowRight', 'plot'],
    ];
    for (const [key, name] of path) {
      await press(key);
      await until(() => focused(catalog) === name);
    }
    await press('Enter');
    await describeOf(catalog);
    expect([catalog.selected, catalog.seen.select.map(({ name }) => name)]).to.eql([
      'charts/plot',
      ['plot'],
    ]);
    expect($$(catalog, '.list [tabindex="0"]')).to.have.length(1);
  });

  it('keeps a usable width in a flex row', async () => {
    const catalog = await mountCatalog(SERVERS(), {}, box('display:flex'));
    expect(catalog.offsetWidth).to.be.at.least(280);
  });

  it('stands side by side when wide, and stacks without overflow at 320 px', async () => {
    const parent = box('width:1000px');
    const catalog = await mountCatalog(SERVERS(), { selected: 'mcp_plot', tryIt: true }, parent);
    await until(() => part(catalog, 'run'));
    const corner = (selector) => $(catalog, selector).getBoundingClientRect();
    expect(corner('.detail').left).to.be.at.least(corner('.side').right - 1);
    parent.style.width = '320px';
    expect(corner('.detail').top).to.be.at.least(corner('.side').bottom - 1);
    expect($(catalog, '.panes').scrollWidth).to.be.at.most(320);
    Object.assign(parent, { dir: 'rtl' }).style.width = '1000px';
    expect(corner('.detail').right).to.be.at.most(corner('.side').left + 1);
  });
});

describe('selection', () => {
  afterEach(() => history.replaceState(null, '', location.pathname + location.search));

  it('reports a name that is unknown or ambiguous', async () => {
    const catalog = await mountCatalog(
      { a: [tool('find')], b: [tool('find')] },
      { selected: 'find' },
    );
    expect(textOf(await until(() => part(catalog, 'error')))).to.include(
      'mcp_a_find or mcp_b_find',
    );
    catalog.selected = 'b/find';
    expect(textOf(await describeOf(catalog))).to.include('Server b');
    expect(catalog.seen.error.map(({ error }) => error.code)).to.eql(['ambiguous-tool']);
  });

  it('keeps the selected row in view when a slow server arrives above it', async () => {
    const slow = deferred();
    const servers = { slow: () => slow.promise, fast: [tool('wanted')] };
    const catalog = await mountCatalog(servers, { selected: 'fast/wanted' });
    await until(() => $(catalog, '[aria-current]'));
    slow.resolve(Array.from({ length: 40 }, (_, i) => tool(`t${i}`)));
    await until(() => rows(catalog).length === 41);
    const bottomOf = (selector) => $(catalog, selector).getBoundingClientRect().bottom;
    expect(bottomOf('[aria-current]')).to.be.at.most(bottomOf('.list') + 1);
  });

  it('touches the URL only with deep-link', async () => {
    history.replaceState(null, '', '#files/read_file');
    const plain = await mountCatalog(SERVERS());
    (await until(() => row(plain, 'plot'))).click();
    await describeOf(plain);
    expect(location.hash).to.equal('#files/read_file');

    const linked = await mountCatalog(SERVERS(), { deepLink: true });
    await until(() => linked.selected === 'files/read_file');
    row(linked, 'plot').click();
    await until(() => location.hash === '#charts/plot');
    location.replace('#files/delete_file');
    await until(() => linked.selected === 'files/delete_file');
  });

  it("leaves the page's own route in the address, and shows a linked tool", async () => {
    const start = `${location.pathname}${location.search}`;
    try {
      history.replaceState(null, '', '#/docs/api');
      const first = await mountCatalog(SERVERS(), { deepLink: true });
      (await until(() => row(first, 'plot'))).click();
      await until(() => location.search.includes('mcp-tool'));
      expect(location.href).to.equal(`${location.origin}${start}&mcp-tool=charts/plot#/docs/api`);
      first.remove();

      const below = attach(document.createElement('div'));
      below.style.cssText = 'padding-top: 200vh; width: 360px';
      const second = await mountCatalog(SERVERS(), { deepLink: true }, below);
      await until(() => second.selected === 'charts/plot');
      await until(() => part(second, 'describe')?.getBoundingClientRect().top < innerHeight - 50);
    } finally {
      history.replaceState(null, '', start);
    }
  });

  it('keeps the focus in the window while the keys move down a long list', async () => {
    const below = attach(document.createElement('div'));
    below.style.paddingTop = '70vh';
    const main = Array.from({ length: 26 }, (_, i) => tool(`t${i}`));
    const catalog = await mountCatalog({ main }, {}, below);
    part(catalog, 'search').focus();
    for (let i = 0; i < main.length; i++) {
      await press('ArrowDown');
      await catalog.updateComplete;
      const { top, bottom } = catalog.shadowRoot.activeElement.getBoundingClientRect();
      expect([top >= 0, bottom <= innerHeight + 1]).to.eql([true, true]);
    }
  });

  it('opens the best match when Enter comes before the search has ended', async () => {
    const catalog = await mountCatalog(SERVERS());
    await until(() => row(catalog, 'plot'));
    const field = part(catalog, 'search');
    field.value = 'plot';
    field.dispatchEvent(new Event('input'));
    field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
    await until(() => catalog.selected === 'charts/plot');
  });
});

describe('the describe block', () => {
  const inputSchema = {
    type: 'object',
    required: ['path'],
    properties: {
      path: { type: 'string', minLength: 1, description: 'Where *it* is' },
      mode: { enum: ['fast', 'safe'], default: 'safe' },
      child: { $ref: '#' },
      remote: { $ref: `${OTHER}/hit/remote-schema` },
    },
  };
  const outputSchema = { type: 'object', properties: { size: { type: 'integer' } } };
  const open = async (extra, properties) => {
    const catalog = await mountCatalog(
      { main: [tool('t', { inputSchema, outputSchema, ...extra })] },
      { selected: 't', ...properties },
    );
    await describeOf(catalog);
    return catalog;
  };

  it('shows parameters, schemas and the text that a model gets, and runs nothing', async () => {
    const catalog = await open({ annotations: { idempotentHint: true } });
    const text = textOf(part(catalog, 'describe'));
    for (const words of [
      'Idempotent',
      'path string required',
      'minLength: 1',
      '"fast""safe"',
      'Default "safe"',
      'size integer',
      'was not fetched',
    ]) {
      expect(text).to.include(words);
    }
    const [invocation, request, code, ...rest] = $$(catalog, '.source pre').map(
      ({ textContent }) => textContent,
    );
    expect(JSON.parse(request).params).to.eql({ name: 't', arguments: { path: '<path>' } });
    expect(code).to.include('client.callTool(');
    expect([invocation, ...rest]).to.eql([
      '@mcp_t {"path":"<path>"}',
      JSON.stringify(inputSchema, null, 2),
      JSON.stringify(outputSchema, null, 2),
      catalog.catalog.describe('t'),
    ]);
    expect([part(catalog, 'form'), catalog.adapter.calls]).to.eql([null, []]);
  });

  it('shows only the samples that the page names', async () => {
    const titles = (catalog) => $$(catalog, '.source summary').map(textOf);
    const catalog = await open({}, { samples: 'typescript, model' });
    expect(titles(catalog)).to.eql([
      'TypeScript',
      'Input schema',
      'Output schema',
      'What a model reads',
    ]);
    catalog.setAttribute('samples', '');
    await catalog.updateComplete;
    expect(titles(catalog)).to.eql(['Input schema', 'Output schema']);
  });

  it('copies what it shows', async () => {
    const catalog = await open();
    const copied = [];
    navigator.clipboard.writeText = async (text) => void copied.push(text);
    button(catalog, 'Copy: What a model reads').click();
    await until(() => button(catalog, 'Copied'));
    delete navigator.clipboard.writeText;
    expect(copied).to.eql([catalog.catalog.describe('t')]);
  });

  it('expands a recursive schema on demand, down to 32 levels', async () => {
    const catalog = await open();
    for (let depth = 1; depth <= 32; depth++) {
      await until(() => $$(catalog, '.nested').length === depth);
      $$(catalog, '.nested').at(-1).open = true;
    }
    await until(() => textOf(part(catalog, 'describe')).includes('too deep'));
  });

  it('keeps server text as text, and fetches no image unless the page opts in', async () => {
    const image = `${OTHER}/spy-image`;
    const icons = [{ src: 'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg"/>' }];
    const description = `\n    **Bold** <img src="${image}"> <script>boom()</script>\n\n    [ok](https://example.com) [mail](mailto:a@example.com) [bad](javascript:alert(1)) ![pic](${image})`;
    const catalog = await open({ description, title: '<i>t</i>', icons });
    expect($$(catalog, 'img, script, i')).to.eql([]);
    expect(textOf($(catalog, '.markdown'))).to.include('<script>boom()</script>');
    expect(textOf($(catalog, '.markdown strong'))).to.equal('Bold');
    expect($$(catalog, 'a').map(({ href }) => href)).to.eql([
      'https://example.com/',
      'mailto:a@example.com',
      image,
    ]);
    catalog.loadImages = true;
    await until(() => $$(catalog, 'img').length === 2);
  });

  it('shows the start of a long description, then all of it, whatever its markup', async () => {
    for (const filler of ['Some words. ', '*a ', '> ']) {
      const catalog = await open({ description: `${filler.repeat(12_000)}END` });
      expect(textOf($(catalog, '.markdown')).length).to.be.below(1000);
      button(catalog, 'Show more').click();
      await until(() => textOf($(catalog, '.markdown')).endsWith('END'));
    }
  });

  it('draws a table, but not one that is padded to thousands of cells', async () => {
    const table = (columns, lines) =>
      `${'|a'.repeat(columns)}\n${'|-'.repeat(columns)}\n${'a\n'.repeat(lines)}`;
    expect($$(await open({ description: table(2, 1) }), 'td')).to.have.length(2);
    expect($$(await open({ description: table(165, 340) }), 'td')).to.have.length(0);
  });

  it('gives the reason for a schema that is nested too deep to print', async () => {
    const deep = Array.from({ length: 20_000 }).reduce((items) => ({ items }), {});
    expect(
      textOf(part(await open({ inputSchema: deep, outputSchema: deep }), 'describe')),
    ).to.include('500 levels');
  });

  for (const theme of ['light', 'dark']) {
    it(`has no axe violations, ${theme}`, async () => {
      const servers = {
        ...SERVERS(),
        down: () => Promise.reject(new Error('no')),
        main: [tool('t', { inputSchema, description: 'See [this](https://example.com) `code`.' })],
      };
      const catalog = await mountCatalog(servers, { selected: 't', tryIt: true, theme });
      (await until(() => part(catalog, 'run'))).click();
      await until(() => $(catalog, '[aria-invalid=true]'));
      await expectAccessible(catalog);
      catalog.query = 'file';
      await until(() => $(catalog, 'mark'));
      await expectAccessible(catalog);
    });
  }

  it('lets every word of its own be replaced', async () => {
    const strings = Object.fromEntries(Object.keys(kit.englishStrings).map((key) => [key, '§']));
    const schema = {
      type: 'object',
      required: ['_1'],
      properties: { _1: { type: 'number' }, _2: { type: 'array' }, _3: { type: 'string' } },
    };
    const servers = {
      1: [tool('_', { inputSchema: schema, annotations: { readOnlyHint: true } })],
      2: () => Promise.reject(new Error('no')),
    };
    const catalog = await mountCatalog(servers, { selected: '_', tryIt: true, strings });
    (await until(() => part(catalog, 'run'))).click();
    await until(() => $(catalog, '[aria-invalid=true]'));
    const labels = $$(catalog, '*').flatMap((node) =>
      ['aria-label', 'placeholder', 'title'].map((name) => node.getAttribute(name) ?? ''),
    );
    // Code and JSON Schema's type names are the server's.
    for (const node of $$(catalog, 'pre, code')) node.textContent = '';
    const texts = $$(catalog, '.root').map(textOf);
    expect([...texts, ...labels].join(' ').match(/[a-z]+/gi)).to.equal(null);
  });
});

describe('running', () => {
  it("opens an entrypoint with one click, and passes the frame's events on once", async () => {
    const catalog = await mountCatalog(
      { main: appServer({ ui: { entrypoints: [{ type: 'global' }] } }) },
      { selected: 'view', tryIt: true },
    );
    (await until(() => button(catalog, 'Open app'))).click();
    await inState(await until(() => part(catalog, 'result')), 'ready');
    await until(() => catalog.seen['tool-result'].length);
    expect(['ready', 'tool-call', 'tool-result'].map((name) => catalog.seen[name].length)).to.eql([
      1, 1, 1,
    ]);
    expect(catalog.adapter.calls.map((call) => call.arguments)).to.eql([{}]);
  });

  it('says so when opening another tool closes an app that floats', async () => {
    const main = appServer({ tools: [tool('other')] });
    const catalog = await mountCatalog({ main }, { selected: 'view', tryIt: true });
    (await until(() => part(catalog, 'run'))).click();
    const frame = await until(() => part(catalog, 'result'));
    await until(() => frame.toolResult && frame.state === 'ready');
    await Object.assign(frame, { displayMode: 'pip' }).updateComplete;
    catalog.selected = 'other';
    await until(() => textOf($(catalog, '.warning')).startsWith('The app of view was closed'));
  });

  it('asks first for a destructive tool, and runs a double click once', async () => {
    const catalog = await mountCatalog(SERVERS(), { selected: 'delete_file', tryIt: true });
    const run = await until(() => part(catalog, 'run'));
    run.click();
    run.click();
    const frame = await until(() => part(catalog, 'result'));
    const allow = await until(() => frame.hasUpdated && button(frame, 'Allow once'));
    expect(catalog.adapter.calls).to.eql([]);
    allow.click();
    await until(() => frame.toolResult);
    run.dispatchEvent(new MouseEvent('click', { detail: 2, cancelable: true }));
    await animationFrames(3);
    expect([catalog.adapter.calls.length, part(catalog, 'result') === frame]).to.eql([1, true]);
  });

  it('reaches the right tool among names that look alike, and never runs one on return', async () => {
    const catalog = await mountCatalog(
      { a: [tool('b_c'), tool('find')], a_b: [tool('c'), tool('find')] },
      { tryIt: true },
    );
    await until(() => rows(catalog).length === 4);
    for (const [index, each] of rows(catalog).entries()) {
      each.click();
      await catalog.updateComplete;
      (await until(() => part(catalog, 'run'))).click();
      await until(() => catalog.adapter.calls.length === index + 1);
    }
    for (const selected of ['', 'a_b/find'])
      await Object.assign(catalog, { selected }).updateComplete;
    expect(part(catalog, 'result')).to.equal(null);
    expect(catalog.adapter.calls.map(({ server, name }) => `${server} ${name}`)).to.eql([
      'a b_c',
      'a find',
      'a_b c',
      'a_b find',
    ]);
  });
});

for (const serverCount of [1, 100]) {
  it(`keeps the DOM small at 10,000 tools on ${serverCount}, and reaches every one`, async () => {
    const pad = (n) => String(n).padStart(4, '0');
    const per = 10_000 / serverCount;
    const servers = Array.from({ length: serverCount }, (_, s) => [
      `s${pad(s)}`,
      Array.from({ length: per }, (_, i) =>
        tool(`tool_${pad(s * per + i)}`, { description: 'Does a thing.' }),
      ),
    ]);
    const catalog = await mountCatalog(Object.fromEntries(servers));
    await until(() => catalog.catalog.tools.length === 10_000);
    await catalog.updateComplete;
    const list = $(catalog, '.list');
    const inView = (name) => {
      const { top, bottom } = row(catalog, name)?.getBoundingClientRect() ?? {};
      return (
        top >= list.getBoundingClientRect().top - 1 &&
        bottom <= list.getBoundingClientRect().bottom + 1
      );
    };
    const small = () => expect($$(catalog, '*').length).to.be.below(5_000);

    rows(catalog)[0].focus({ preventScroll: true });
    list.scrollTop = list.scrollHeight / 2 - 200;
    await until(() => inView('tool_5000'));
    small();
    expect(focused(catalog), 'the focus survives scrolling').to.equal('tool_0000');
    await press('End');
    await until(() => focused(catalog) === 'tool_9999' && inView('tool_9999'));
    await press('ArrowUp');
    await until(() => focused(catalog) === 'tool_9998');
    catalog.selected = 'tool_2345';
    await until(() => inView('tool_2345'));
    catalog.query = 'tool_7654';
    await until(() => rowNames(catalog)[0] === 'tool_7654' && inView('tool_7654'), 40_000);
    small();
  });
}
