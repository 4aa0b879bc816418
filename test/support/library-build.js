import { join } from 'node:path';
import { ROOT } from './site.js';
import { tempFolder } from './temp-folder.js';

/**
 * Builds the library as a user's Vite does, with whole dependencies and none of the kit's plugins.
 * Returns a folder that lasts as long as the process, whose entry has the module bundle's name.
 */
export async function buildLibraryConsumer() {
  const { build } = await import('vite');
  const outDir = tempFolder();
  await build({
    configFile: false,
    logLevel: 'warn',
    root: ROOT,
    // The files are served under more than one path and origin.
    base: './',
    publicDir: false,
    build: {
      outDir,
      emptyOutDir: false,
      assetsDir: '',
      rolldownOptions: {
        input: join(import.meta.dirname, 'library-consumer.js'),
        preserveEntrySignatures: 'allow-extension',
        output: { entryFileNames: 'mcp-web-components.js' },
      },
    },
  });
  return outDir;
}
