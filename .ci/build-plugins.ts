import { readFile } from 'node:fs/promises';
import { build, type Plugin, type Rolldown } from 'vite';
import { sandboxPage } from '../src/app-frame/sandbox/page.ts';

/** Bundles a module into the text of a classic script that is safe inside a `<script>` tag. */
export async function scriptText(entry: string): Promise<string> {
  const [{ output }] = (await build({
    configFile: false,
    logLevel: 'warn',
    plugins: [inlineScripts()],
    build: { write: false, target: 'es2022', lib: { entry, formats: ['iife'], name: 'unused' } },
  })) as [Rolldown.RolldownOutput];
  return output[0].code.trim().replace(/<(\/script|!--)/gi, '\\x3c$1');
}

/** `import text from './file.ts?script'`. As text, no later bundler or polyfill can alter it. */
export const inlineScripts = (): Plugin => ({
  name: 'inline-scripts',
  enforce: 'pre',
  async load(id) {
    if (!id.endsWith('?script')) return null;
    return `export default ${JSON.stringify(await scriptText(id.replace('?script', '')))};`;
  },
});

export const sandboxFile = (): Plugin => ({
  name: 'sandbox-file',
  async generateBundle() {
    const source = sandboxPage(await scriptText('src/app-frame/sandbox/relay.ts'));
    this.emitFile({ type: 'asset', fileName: 'sandbox.html', source });
  },
});

/** Takes comments and indentation out of the styles, and indentation out of the templates. */
export const compactTemplates = (): Plugin => ({
  name: 'compact-templates',
  enforce: 'pre',
  transform(code, id) {
    if (!/\/src\/.*\.ts$/.test(id) || !code.includes("from 'lit'")) return null;
    const compact = (css: string): string =>
      css
        .replace(/\/\*[^]*?\*\//g, '')
        .replace(/\s*([;,]|(?<!\$)\{)\s*|(:) /g, '$1$2')
        .replace(/;\s*\}\s*/g, '}');
    return code.replace(/css`[^`]*`/g, compact).replace(/\n +/g, '\n');
  },
});

const COPY = '?frame';
/** Stateless modules, or SDK code that shares no object with another chunk. */
const COPIED =
  /\/(ui\/(theme|links)|schema\/exact-json)\.ts$|\/lit(-html)?\/directive|\/(zod|@modelcontextprotocol\/(client|core))\//;

/**
 * Gives the frame its own copy of what it has in common with other chunks. A shared chunk would
 * cost an app's start a round trip, and carry all that `mcp-url` needs of the SDK and of zod.
 */
export const frameCopies = (): Plugin => ({
  name: 'frame-copies',
  enforce: 'pre',
  async resolveId(source, importer = '') {
    if (!importer.endsWith(COPY) && !/\/(src\/app-frame|ext-apps)\//.test(importer)) return null;
    const resolved = await this.resolve(source, importer.replace(COPY, ''));
    return resolved && COPIED.test(resolved.id)
      ? { ...resolved, id: resolved.id + COPY }
      : resolved;
  },
  load: (id) => (id.endsWith(COPY) ? readFile(id.replace(COPY, ''), 'utf8') : null),
});
