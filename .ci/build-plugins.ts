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

/** Puts small modules that several chunks need into the entry, where they cost no round trip. */
export const joinEntry = (sources: string[]): Plugin => ({
  name: 'join-entry',
  transform(code, id) {
    if (!id.endsWith('src/bundle.ts')) return null;
    const imports = sources.map(
      (source, i) => `import * as joined${i} from '${source}'; void [joined${i}].length;`,
    );
    return { code: `${code}\n${imports.join('\n')}`, moduleSideEffects: 'no-treeshake' };
  },
});
