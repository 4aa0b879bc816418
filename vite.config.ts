import { readFileSync, readdirSync } from 'node:fs';
import { defineConfig, type UserConfig } from 'vite';
import {
  chunksSideBySide,
  compactStyles,
  inlineScripts,
  sharedBy,
  staticPages,
} from './scripts/build-plugins.ts';

type Manifest = Record<'dependencies' | 'peerDependencies', Record<string, string>>;

/** Each has a module script of its own, from `src/entries/bundle/`. The scripts share their chunks. */
const ELEMENTS = ['mcp-app-frame', 'mcp-server-list', 'mcp-tool-catalog', 'mcp-tool-form'];

const ENTRIES = readdirSync('src/entries')
  .filter((name) => name.endsWith('.ts'))
  .map((name) => `src/entries/${name}`);

const manifest = JSON.parse(readFileSync('package.json', 'utf8')) as Manifest;
const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

/** One file per module, with dependencies left to the user's bundler. */
const library: UserConfig = {
  plugins: [inlineScripts()],
  build: {
    minify: false,
    lib: {
      formats: ['es'],
      entry: [...ENTRIES, 'src/cli/main.ts', 'src/cli/index.ts'],
    },
    rolldownOptions: {
      // The 'use client' of the React entry is kept, since modules are not merged.
      checks: { moduleLevelDirective: false },
      external: (id) =>
        id.startsWith('node:') || packages.some((name) => id === name || id.startsWith(`${name}/`)),
      output: { preserveModules: true, preserveModulesRoot: 'src', entryFileNames: '[name].js' },
    },
  },
};

const bundle = (format: 'es' | 'iife'): UserConfig => ({
  define: format === 'iife' ? { 'import.meta.url': 'undefined' } : {},
  plugins: [
    inlineScripts(),
    compactStyles(),
    format === 'es' && [staticPages(), chunksSideBySide()],
  ],
  build: {
    outDir: 'dist/bundle',
    emptyOutDir: format === 'es',
    license: format === 'es' && { fileName: 'LICENSES.md' },
    lib: {
      entry: ['mcp-web-components', ...(format === 'es' ? ELEMENTS : [])].map(
        (name) => `src/entries/bundle/${name}.ts`,
      ),
      formats: [format],
      name: 'McpWebComponents',
      fileName: (_, name) => (format === 'es' ? `${name}.js` : `${name}.iife.js`),
    },
    rolldownOptions: {
      preserveEntrySignatures: 'allow-extension',
      output: {
        minify: true,
        comments: false,
        chunkFileNames: '[name]-[hash].js',
        ...(format === 'es' && {
          codeSplitting: { groups: [sharedBy(['mcp-app-frame', 'mcp-tool-catalog'])] },
        }),
      },
    },
  },
});

export default defineConfig(({ mode }) => {
  const config = mode === 'library' ? library : bundle(mode === 'classic' ? 'iife' : 'es');
  return {
    ...config,
    logLevel: 'warn',
    publicDir: false,
    build: { ...config.build, target: 'es2022' },
  };
});
