import { ToolCatalog } from '../../../src/entries/index.ts';
import { fakeAdapter } from './fake-adapter.js';

/** A loaded catalog over a fake adapter, which is `catalog.adapter`. */
export async function catalogOf(servers, options) {
  const catalog = new ToolCatalog(fakeAdapter(servers), options);
  await catalog.refresh();
  return catalog;
}
