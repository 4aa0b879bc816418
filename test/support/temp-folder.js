import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** An empty folder that lasts as long as the process. */
export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-test-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
