// The ESLint rules that keep `src/` in layers. CONTRIBUTING.md describes the layers.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import type { Rule } from 'eslint';
import ts from 'typescript';

/** The other folders of `src/` that each may import from. */
const MAY_IMPORT: Record<string, string[]> = {
  core: [],
  mcp: ['core'],
  browser: ['core', 'mcp'],
  server: ['core', 'mcp'],
  chat: ['core'],
  cli: ['core', 'mcp', 'browser', 'server', 'chat', 'entries'],
  entries: ['core', 'mcp', 'browser', 'server', 'chat'],
};
/** Within a folder, a file may import only from its own row and from the rows above it. */
const LAYERS = [
  ['core/'],
  ['core/wire/', 'core/cache/'],
  ['core/policy.', 'core/call/'],
  ['core/catalog/', 'core/schema/', 'core/store/'],
  ['core/snapshot/'],
  ['mcp/network/'],
  ['mcp/client/', 'mcp/oauth/'],
  ['browser/fetch/'],
  ['browser/ui/'],
  ['browser/server-list/', 'browser/app-frame/'],
  ['browser/tool-form/'],
  ['browser/tool-catalog/'],
  ['browser/wrappers/'],
  ['server/handler/', 'server/stores/'],
  ['server/connections/'],
  ['chat/'],
  ['chat/ai-sdk/'],
];
const NODE_ONLY = [
  'server/connections/',
  'server/stores/file-store.',
  'cli/',
  'entries/connections.',
];
/** Where the code of a heavy package may be imported. Its types may be imported anywhere. */
const HOMES: [prefix: string, homes: string[]][] = [
  ['@modelcontextprotocol/ext-apps', ['browser/app-frame/app/bridge/connection.ts']],
  [
    '@modelcontextprotocol/',
    ['mcp/client/connect.ts', 'mcp/client/sse.ts', 'mcp/oauth/oauth', 'cli/servers/'],
  ],
  ['ai', ['chat/ai-sdk/to-tools.ts', 'chat/ai-sdk/model-messages.ts']],
  ['lit', ['browser/']],
  ['node:', NODE_ONLY],
];
const SRC = resolve(import.meta.dirname, '../src');

const inSrc = (path: string): string => relative(SRC, path).replaceAll(sep, '/');

const resolveImport = (from: string, source: string): string =>
  resolve(dirname(from), source.replace(/\?.*/, '').replace(/\.js$/, '.ts'));

const folderOf = (path: string): string => path.split('/')[0]!;

const isIn = (path: string, prefixes: string[]): boolean =>
  prefixes.some((prefix) => path.startsWith(prefix));

const layerOf = (path: string): number => LAYERS.findLastIndex((row) => isIn(path, row));

function layerProblem(path: string, source: string, isType: boolean): string | undefined {
  const file = inSrc(path);
  if (!source.startsWith('.')) {
    const homes = HOMES.find(([prefix]) => source.startsWith(prefix))?.[1];
    const isHome = !homes || isType || isIn(file, homes);
    return isHome ? undefined : `Code of ${source} belongs in ${homes.join(', ')}.`;
  }
  const target = inSrc(resolveImport(path, source));
  if (isIn(target, NODE_ONLY) && !isIn(file, NODE_ONLY))
    return `${file} may not import from ${target}, which runs only in Node.`;
  const isAllowed =
    folderOf(target) === folderOf(file)
      ? layerOf(target) <= layerOf(file)
      : MAY_IMPORT[folderOf(file)]?.includes(folderOf(target));
  return isAllowed ? undefined : `${file} may not import from ${target}.`;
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
