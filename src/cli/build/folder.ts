// Writes the docs into a folder that may hold an earlier build, and files of the user's own.
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Lists the files that a build has written, one on each line. No other file is ever removed. */
const MANIFEST = '.mcp-web-components';
const OWN_FILE = /^((assets|recordings)\/)?\w[\w.-]*$/;

/** The files of the last build. It throws for a folder that holds something else. */
export function lastBuildIn(folder: string): string[] {
  // An unset shell variable gives an empty name, which would write into the current folder.
  if (!folder) throw new Error('--out needs the name of a folder.');
  if (!existsSync(folder)) return [];
  if (!statSync(folder).isDirectory())
    throw new Error(`--out must be a folder, and ${folder} is a file.`);
  const manifest = join(folder, MANIFEST);
  if (existsSync(manifest))
    return readFileSync(manifest, 'utf8')
      .split(/\r?\n/)
      .filter((file) => OWN_FILE.test(file));
  // A fresh checkout for a static host has only such entries as .git and .nojekyll.
  if (readdirSync(folder).every((name) => name.startsWith('.'))) return [];
  throw new Error(
    `${folder} has files that this command did not write. Choose an empty folder with --out.`,
  );
}

/** Replaces files one by one, in order, and removes old ones last, so the site always works. */
export async function writeFolder(folder: string, files: Map<string, string>): Promise<void> {
  const outdated = lastBuildIn(folder).filter((file) => !files.has(file));
  async function write(file: string, text: string): Promise<void> {
    await mkdir(dirname(join(folder, file)), { recursive: true });
    // Write, then rename, so that a full disk leaves the last build's file whole.
    const draft = join(folder, `${MANIFEST}.${process.pid}`);
    await writeFile(draft, text)
      .then(() => rename(draft, join(folder, file)))
      .finally(() => rm(draft, { force: true }));
  }
  const listing = (names: string[]): string => `${names.sort().join('\n')}\n`;
  await write(MANIFEST, listing([...outdated, ...files.keys()]));
  for (const [file, text] of files) await write(file, text);
  for (const file of outdated) await rm(join(folder, file), { force: true });
  await write(MANIFEST, listing([...files.keys()]));
}
