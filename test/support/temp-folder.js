import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folders = [];
process.once('exit', () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** An empty folder that lasts as long as the process. */
export function tempFolder() {
  folders.push(mkdtempSync(join(tmpdir(), 'mcp-test-')));
  return folders.at(-1);
}
