import { modelTools } from 'mcp-web-components/chat';
import { createConnections, fileStore } from 'mcp-web-components/connections';
import { createHandler } from 'mcp-web-components/server';
import { ask } from './model.mjs';
import { authorize, folder, settings, userOf } from './product.mjs';

const store = fileStore(folder);
export const connections = createConnections({ store, ...settings });
export const handler = createHandler({ connections, userOf, authorize });

// #region loop
export async function reply(user, { entries, save }, signal) {
  const { catalog } = connections.of(user);
  await catalog.refresh();
  const tools = modelTools(catalog, { user, store });
  for (let step = 0; step < 10 && !signal.aborted; step++) {
    const { text, calls } = await ask(entries, tools.definitions, signal);
    if (text) await save({ role: 'assistant', text });
    if (!calls.length) return;
    const run = (call) => tools.run(call, { signal, onCard: (card) => save({ call, card }) });
    await Promise.all(calls.map(run));
  }
}
// #endregion
