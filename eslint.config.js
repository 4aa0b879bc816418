import { dirname, relative, resolve, sep } from 'node:path';
import js from '@eslint/js';
import * as lit from 'eslint-plugin-lit';
import * as wc from 'eslint-plugin-wc';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** A folder of `src/` may import only from itself and from those before it. */
const LAYERS = ['core', 'adapters', 'ui', 'app-frame', 'tool-catalog'];
/** Where the code of a heavy package may be imported. Its types may be imported anywhere. */
const HOMES = [
  ['@modelcontextprotocol/ext-apps', ['app-frame/bridge/connection.ts']],
  ['@modelcontextprotocol/', ['adapters/streamable-http.ts']],
  ['lit', ['ui/', 'app-frame/', 'tool-catalog/']],
];
const SRC = resolve(import.meta.dirname, 'src');

const inSrc = (path) => relative(SRC, path).replaceAll(sep, '/');
const layerOf = (path) => (path.includes('/') ? LAYERS.indexOf(path.split('/')[0]) : Infinity);

function importProblem(file, node) {
  const source = node.source?.value;
  if (typeof source !== 'string') return undefined;
  const isType = node.importKind === 'type' || node.exportKind === 'type';
  if (!source.startsWith('.')) {
    const homes = HOMES.find(([prefix]) => source.startsWith(prefix))?.[1];
    const isHome = !homes || isType || homes.some((home) => file.startsWith(home));
    return isHome ? undefined : `Code of ${source} belongs in ${homes.join(', ')}.`;
  }
  const target = inSrc(resolve(SRC, dirname(file), source));
  if (layerOf(target) > layerOf(file)) return `${file} may not import from ${target}.`;
  const isFrame = file.startsWith('tool-catalog/') && target.startsWith('app-frame/');
  return isFrame && !isType && node.type !== 'ImportExpression'
    ? 'The catalog loads the frame by dynamic import.'
    : undefined;
}

const layers = {
  create(context) {
    const check = (node) => {
      const message = importProblem(inSrc(context.filename), node);
      if (message) context.report({ node, message });
    };
    return {
      'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': check,
    };
  },
};

export default typescript.config(
  { ignores: ['**/dist'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    files: ['src/**'],
    extends: [lit.configs['flat/recommended'], wc.configs['flat/recommended']],
    plugins: { kit: { rules: { layers } } },
    rules: {
      'kit/layers': 'error',
      'no-restricted-globals': ['error', 'ResizeObserver'],
      '@typescript-eslint/explicit-module-boundary-types': 'error',
    },
  },
  {
    files: ['src/core/**'],
    rules: {
      'no-restricted-globals': ['error', 'ResizeObserver', 'window', 'document', 'location'],
    },
  },
  {
    files: ['test/browser/**'],
    languageOptions: { globals: globals.mocha },
    // Chai asserts through getters.
    rules: { '@typescript-eslint/no-unused-expressions': 'off' },
  },
);
