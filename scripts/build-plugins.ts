import { build, type Plugin, type Rolldown } from 'vite';
import { CALLBACK_PAGE } from '../src/mcp/oauth/callback-page.ts';
import { sandboxPage } from '../src/browser/app-frame/app/sandbox/page.ts';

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

/** A minifier leaves template literals alone, so this takes comments and indentation out of the kit's CSS. */
export const compactStyles = (): Plugin => ({
  name: 'compact-styles',
  transform: {
    filter: { id: /\/src\/.*styles\.ts$/ },
    handler: (code) =>
      code.replace(/css`[^`]*`/g, (sheet) =>
        sheet
          .replace(/\/\*[^]*?\*\//g, '')
          .replace(/\s+/g, ' ')
          .replace(/(?<=[{;,:]) | (?=[{}])/g, ''),
      ),
  },
});

export const staticPages = (): Plugin => ({
  name: 'static-pages',
  async generateBundle() {
    const source = sandboxPage(await scriptText('src/browser/app-frame/app/sandbox/relay.ts'));
    this.emitFile({ type: 'asset', fileName: 'sandbox.html', source });
    this.emitFile({ type: 'asset', fileName: 'oauth-callback.html', source: CALLBACK_PAGE });
  },
});

/**
 * Starts a chunk's own imports together with it. A browser would learn of them only once the chunk
 * had arrived, one round trip later. Vite does this for an application, but not for a library.
 */
export const chunksSideBySide = (): Plugin => ({
  name: 'chunks-side-by-side',
  generateBundle(_, files) {
    const importsOf = (name: string): string[] =>
      (files[name] as Rolldown.OutputChunk).imports.flatMap((each) => [each, ...importsOf(each)]);
    for (const chunk of Object.values(files)) {
      if (chunk.type !== 'chunk') continue;
      const loaded = [chunk.fileName, ...importsOf(chunk.fileName)];
      if (chunk.isEntry) {
        const indirect = new Set(loaded.slice(1).filter((each) => !chunk.imports.includes(each)));
        chunk.code += [...indirect].map((each) => `\nimport"./${each}";`).join('');
      }
      for (const name of chunk.dynamicImports) {
        const call = `import(\`./${name}\`)`;
        if (!chunk.code.includes(call)) this.error(`${chunk.fileName} has no ${call}.`);
        // If one of these fails, so does the import that needs it.
        const early = [...new Set(importsOf(name))]
          .filter((each) => !loaded.includes(each))
          .map((each) => `import("./${each}").catch(()=>{}),`);
        chunk.code = chunk.code.replaceAll(call, `(${early.join('')}${call})`);
      }
    }
  },
});

/**
 * Keeps all that these scripts share in one chunk. Another script that needs only part of it would
 * otherwise split it into small files, which compress worse.
 */
export function sharedBy(scripts: string[]): Rolldown.CodeSplittingGroup {
  function isImported(id: string, script: string, graph: Rolldown.ChunkingContext): boolean {
    const importers = new Set([id]);
    for (const each of importers)
      for (const importer of graph.getModuleInfo(each)?.importers ?? []) importers.add(importer);
    return [...importers].some((each) => each.endsWith(`/bundle/${script}.ts`));
  }
  return {
    debugName: 'shared',
    name: (id, graph) => (scripts.every((each) => isImported(id, each, graph)) ? 'shared' : null),
  };
}
