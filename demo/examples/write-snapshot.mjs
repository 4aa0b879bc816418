import { writeFile } from 'node:fs/promises';
import { connectAdapter } from 'mcp-web-components/client';
import { snapshot, toMarkdown } from 'mcp-web-components/snapshot';

const adapter = connectAdapter(process.argv[2], { id: 'my-server' });
const data = await snapshot(adapter).finally(() => adapter.close());
await writeFile('snapshot.json', `${JSON.stringify(data, null, 2)}\n`);
await writeFile('llms.txt', toMarkdown(data));
