import { expect } from '@open-wc/testing';
import { memoryAdapter } from './support/apps.js';
import { button, create, part, servedPage, textOf, until } from './support/page.js';

const CASES = {
  connection: ['mcp-app-frame', { tool: 'view' }, ({ state }) => state === 'ready'],
  session: ['mcp-app-frame', { tool: 'view' }, ({ state }) => state === 'ready'],
  describe: ['mcp-tool-catalog', { selected: 'plain' }, (catalog) => part(catalog, 'describe')],
  search: [
    'mcp-tool-catalog',
    { query: 'wipe' },
    (catalog) => catalog.shadowRoot.querySelector('mark'),
  ],
};

for (const [chunk, [tag, properties, works]] of Object.entries(CASES)) {
  it(`when the ${chunk} script fails to load once, Retry works`, async () => {
    const { document } = await servedPage(
      {},
      `<script type="module" src="/fixtures/fail-once/${chunk}/mcp-web-components.js"></script>`,
    );
    const element = create(tag, { adapter: memoryAdapter(), ...properties }, document);
    document.body.append(element);
    expect(textOf(await until(() => element.shadowRoot && part(element, 'error')))).to.include(
      'did not load',
    );
    await until(() => element.seen.error.length === 1);
    button(element, 'Retry').click();
    await until(() => works(element));
    expect(part(element, 'error')).to.be.null;
  });
}
