import { expect } from '@open-wc/testing';
import { tool, uiTool } from './support/apps.js';
import { mountCatalog } from './support/catalogs.js';
import { $, $$, button, deferred, expectAccessible, part, textOf, until } from './support/page.js';

const ALL = 'tools resources prompts';

function serverWith(overrides = {}) {
  const listeners = new Set();
  return {
    listServers: async () => [{ id: 's', title: '<b>S</b>', websiteUrl: 'javascript:alert(1)' }],
    listTools: async () => ({ tools: [tool('send_mail')] }),
    listResources: async () => ({
      resources: [
        { uri: 'mail://inbox/unread', name: 'Inbox' },
        null,
        { uri: 'a://b', name: 5, description: {} },
      ],
    }),
    listPrompts: async () => ({
      prompts: [
        { name: 'draft_mail', arguments: null },
        { name: 'sort', arguments: [null, { name: 'by' }] },
      ],
    }),
    readResource: async ({ uri }) => ({
      contents: [{ uri, mimeType: 'text/html', text: '<img src=x>' }],
    }),
    subscribe: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
    announce: (kind) => listeners.forEach((listener) => listener({ server: 's', kind })),
    ...overrides,
  };
}

const mount = (adapter, props) => mountCatalog({}, { adapter, show: ALL, tryIt: true, ...props });
const names = (catalog) => $$(catalog, '.row .name').map(textOf);
const shows = (catalog, expected) => until(() => names(catalog).join() === expected.join());
const headers = (catalog) => $$(catalog, '.header strong').map(textOf);

describe('resources and prompts', () => {
  it('are not asked for unless they are shown, and follow the attribute', async () => {
    let asked = 0;
    const listPrompts = async () => (asked++, { prompts: [{ name: 'p' }] });
    const catalog = await mount(serverWith({ listPrompts }), { show: undefined });
    await shows(catalog, ['send_mail']);
    expect(asked).to.equal(0);
    catalog.show = 'prompts';
    await shows(catalog, ['p']);
    expect($$(catalog, '.controls .chip').length).to.equal(0);
  });

  it('get a section each, and a kind that the server lacks gets none', async () => {
    const catalog = await mount(serverWith({ listPrompts: undefined }));
    await shows(catalog, ['send_mail', 'Inbox', 'a://b']);
    expect(headers(catalog)).to.deep.equal(['<b>S</b>', 'Tools', 'Resources']);
    const overview = await until(() => part(catalog, 'overview'));
    expect(overview.querySelectorAll('a, b').length).to.equal(0);
    await expectAccessible(catalog);
    $(catalog, '.header').click();
    await shows(catalog, []);
  });

  it("leave an app's own resource to search and links", async () => {
    const app = uiTool({}, 'plot');
    const uri = app._meta.ui.resourceUri;
    const catalog = await mount(
      serverWith({
        listTools: async () => ({ tools: [app] }),
        listResources: async () => ({ resources: [{ uri, name: 'canvas' }] }),
        listPrompts: undefined,
      }),
      { selected: `resource:s/${uri}` },
    );
    await until(() => textOf(part(catalog, 'describe'))?.includes('canvas'));
    expect([headers(catalog), names(catalog)]).to.eql([['<b>S</b>'], ['plot']]);
    catalog.query = 'canvas';
    await shows(catalog, ['canvas']);
  });

  it('are counted in the singular when there is one', async () => {
    const catalog = await mount(serverWith());
    await until(() => $$(catalog, '.counts dt').map(textOf).join() === 'Tool,Resources,Prompts');
  });

  it("give a broken server's page its cause, and Retry", async () => {
    let tools;
    const listTools = async () => (tools ? { tools } : Promise.reject(new Error('no route')));
    const catalog = await mount(serverWith({ listTools }), { show: 'tools', selected: 'server:s' });
    const error = await until(() => $(catalog, '[part=overview] [part=error]'));
    expect(textOf(error)).to.include('no route');
    tools = [tool('back')];
    error.querySelector('button').click();
    await shows(catalog, ['back']);
  });

  it('are searched with the tools, by name and by URI', async () => {
    const catalog = await mount(serverWith(), { query: 'mail' });
    await until(() => names(catalog).sort().join() === 'Inbox,draft_mail,send_mail');
    catalog.query = 'unread';
    await shows(catalog, ['Inbox']);
  });

  it('open with mcp-open, and HTML stays text', async () => {
    const catalog = await mount(serverWith());
    const events = [];
    for (const type of ['mcp-open', 'mcp-select'])
      catalog.addEventListener(type, ({ kind, selected }) => events.push([type, kind, selected]));
    (await until(() => part(catalog, 'resource'))).click();
    (await until(() => part(catalog, 'run'))).click();
    const result = await until(() => part(catalog, 'result'));
    expect(textOf(result.querySelector('pre'))).to.equal('<img src=x>');
    expect(events).to.deep.equal([['mcp-open', 'resource', 'resource:s/mail://inbox/unread']]);
  });

  it('never show a late answer on another page', async () => {
    const late = deferred();
    let signal;
    const readResource = (_, options) => ((signal = options.signal), late.promise);
    const catalog = await mount(serverWith({ readResource }), { selected: 'resource:s/a://b' });
    (await until(() => part(catalog, 'run'))).click();
    await until(() => signal);
    catalog.selected = 'server:s';
    await until(() => signal.aborted);
    late.resolve({ contents: [{ uri: 'a://b', text: 'late' }] });
    catalog.selected = 'prompt:s/sort';
    await until(() => part(catalog, 'form'));
    expect($$(catalog, '.answer').length).to.equal(0);
  });

  it('do not bring an answer back once it has left the page', async () => {
    const catalog = await mount(serverWith(), { selected: 'resource:s/a://b' });
    (await until(() => part(catalog, 'run'))).click();
    await until(() => part(catalog, 'result'));
    const { parentNode } = catalog;
    catalog.remove();
    parentNode.append(catalog);
    await catalog.updateComplete;
    await until(() => part(catalog, 'run'));
    expect($$(catalog, '.answer').length).to.equal(0);
  });

  it('fail alone, and come back with Retry or a notice', async () => {
    let prompts;
    const listPrompts = async () => ({ prompts });
    const adapter = serverWith({ listPrompts, listResources: undefined });
    const catalog = await mount(adapter);
    await until(() => part(catalog, 'error'));
    await shows(catalog, ['send_mail']);
    prompts = [{ name: 'one' }];
    button(catalog, 'Retry').click();
    await shows(catalog, ['send_mail', 'one']);
    prompts = [{ name: 'two' }];
    adapter.announce('prompts');
    await shows(catalog, ['send_mail', 'two']);
  });

  it('say once that their server is down', async () => {
    const down = () => Promise.reject(new Error('down'));
    const catalog = await mount(
      serverWith({ listTools: down, listResources: down, listPrompts: down }),
    );
    await until(() => part(catalog, 'error'));
    expect($$(catalog, '[part=error]').length).to.equal(1);
    expect(headers(catalog)).to.deep.equal(['<b>S</b>']);
  });

  it('are drawn only near the viewport, among 10,000', async () => {
    const resources = Array.from({ length: 10_000 }, (_, i) => ({
      uri: `r://${i}`,
      name: `r${i}`,
    }));
    const adapter = serverWith({ listResources: async () => ({ resources }) });
    const catalog = await mount(adapter, { selected: 'resource:s/r://9000' });
    await until(() => names(catalog).includes('r9001'));
    expect(names(catalog).length).to.be.below(100);
  });
});
