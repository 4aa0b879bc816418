// The ESLint rules that keep `src/` in layers. CONTRIBUTING.md describes the layers.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import type { Rule } from 'eslint';
import ts from 'typescript';

/** A file may import only from its own row and from the rows above it. */
const LAYERS = [
  ['core/'],
  ['core/cache/'],
  ['core/policy.', 'core/call/'],
  ['core/catalog/', 'core/schema/'],
  ['adapters/network/'],
  ['adapters/sdk/'],
  ['adapters/http/'],
  ['adapters/snapshot/'],
  ['ui/'],
  ['server-list/'],
  ['app-frame/'],
  ['chat/'],
  ['ai-sdk/'],
  ['tool-form/'],
  ['tool-catalog/'],
  // Last, since they run only in Node.
  ['connections/'],
  ['cli/'],
];
/** Where the code of a heavy package may be imported. Its types may be imported anywhere. */
const HOMES: [prefix: string, homes: string[]][] = [
  ['@modelcontextprotocol/ext-apps', ['app-frame/app/bridge/connection.ts']],
  [
    '@modelcontextprotocol/',
    [
      'adapters/sdk/connect.ts',
      'adapters/sdk/sse.ts',
      'adapters/sdk/sign-in/oauth',
      'cli/servers/',
    ],
  ],
  ['ai', ['ai-sdk/to-tools.ts', 'ai-sdk/model-messages.ts']],
  ['lit', ['ui/', 'server-list/', 'app-frame/', 'tool-form/', 'tool-catalog/']],
];
const SRC = resolve(import.meta.dirname, '../src');

const inSrc = (path: string): string => relative(SRC, path).replaceAll(sep, '/');

const resolveImport = (from: string, source: string): string =>
  resolve(dirname(from), source.replace(/\?.*/, '').replace(/\.js$/, '.ts'));

/** The entries, which stand directly in `src/`, come after every layer. */
function layerOf(path: string): number {
  const index = LAYERS.findLastIndex((row) => row.some((prefix) => path.startsWith(prefix)));
  return index < 0 ? LAYERS.length : index;
}

function layerProblem(path: string, source: string, isType: boolean): string | undefined {
  const file = inSrc(path);
  if (!source.startsWith('.')) {
    const homes = HOMES.find(([prefix]) => source.startsWith(prefix))?.[1];
    const isHome = !homes || isType || homes.some((home) => file.startsWith(home));
    return isHome ? undefined : `Code of ${source} belongs in ${homes.join(', ')}.`;
  }
  const target = inSrc(resolveImport(path, source));
  if (target.startsWith('connections') && !file.startsWith('connections'))
    return `${file} may not import from ${target}, which only its own entry loads.`;
  return layerOf(target) > layerOf(file) ? `${file} may not import from ${target}.` : undefined;
}

const imports = new Map<string, string[]>();

/** Every file that this one imports, for its types or on demand too. */
function importsOf(path: string): string[] {
  if (!imports.has(path)) {
    const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
    const sources = ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
    const own = sources.filter((source) => source.startsWith('.'));
    imports.set(
      path,
      own.map((source) => resolveImport(path, source)),
    );
  }
  return imports.get(path)!;
}

function chainOfImports(from: string, to: string, seen = new Set<string>()): string[] | undefined {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const next of importsOf(from)) {
    const chain = chainOfImports(next, to, seen);
    if (chain) return [from, ...chain];
  }
  return undefined;
}

function circleProblem(path: string, source: string): string | undefined {
  const chain = source.startsWith('.') && chainOfImports(resolveImport(path, source), path);
  return chain ? `These import each other: ${[path, ...chain].map(inSrc).join(' → ')}.` : undefined;
}

type ImportNode = Rule.Node & {
  source?: { value?: unknown } | null;
  importKind?: string;
  exportKind?: string;
};

const importRule = (problemOf: typeof layerProblem): Rule.RuleModule => ({
  create(context) {
    const check = (node: ImportNode): void => {
      const source = node.source?.value;
      const isType =
        node.importKind === 'type' ||
        node.exportKind === 'type' ||
        String(node.type) === 'TSImportType';
      const message = typeof source === 'string' && problemOf(context.filename, source, isType);
      if (message) context.report({ node, message });
    };
    return {
      'ImportDeclaration, ImportExpression, TSImportType, ExportNamedDeclaration, ExportAllDeclaration':
        check,
    };
  },
});

export const importRules = {
  layers: importRule(layerProblem),
  'no-circles': importRule(circleProblem),
};
