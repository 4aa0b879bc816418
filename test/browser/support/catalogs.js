import { memoryAdapter, tool } from './apps.js';
import { $$, attach, create, part, textOf, until } from './page.js';

export const adapterOf = (servers) =>
  memoryAdapter(
    Object.fromEntries(
      Object.entries(servers).map(([id, tools]) => [
        id,
        Array.isArray(tools) || typeof tools === 'function' ? { tools } : tools,
      ]),
    ),
  );

export const rows = (catalog) => $$(catalog, '[part=tool]');
export const rowNames = (catalog) => $$(catalog, '[part=tool] .name').map(textOf);
export const row = (catalog, name) => rows(catalog)[rowNames(catalog).indexOf(name)];

export async function mountCatalog(servers, properties, parent) {
  const catalog = attach(
    create('mcp-tool-catalog', { adapter: servers && adapterOf(servers), ...properties }),
    parent,
  );
  await until(() => catalog.catalog.loaded && catalog.hasUpdated);
  await until(
    () =>
      rows(catalog).length || catalog.catalog.servers.every(({ status }) => status !== 'loading'),
  );
  await catalog.updateComplete;
  return catalog;
}

/** A catalog that has the form of one tool open. */
export async function mountForm(inputSchema, extra, properties) {
  const catalog = await mountCatalog(
    { main: [tool('t', { inputSchema, ...extra }), tool('other')] },
    { tryIt: true, selected: 't', ...properties },
  );
  await until(() => part(catalog, 'run'));
  return catalog;
}
