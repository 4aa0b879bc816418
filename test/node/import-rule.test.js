import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ESLint } from 'eslint';

const eslint = new ESLint();

const cases = [
  ['src/core/a.ts', "import '../browser/ui/theme.js';", 'kit/layers'],
  ['src/core/a.ts', "import './cache/adapter-cache.js';", 'kit/layers'],
  ['src/core/call/a.ts', "export type { CatalogTool } from '../catalog/types.js';", 'kit/layers'],
  ['src/core/a.ts', "import 'lit';", 'kit/layers'],
  ['src/core/a.ts', "import 'node:fs';", 'kit/layers'],
  ['src/mcp/client/a.ts', "import '@modelcontextprotocol/client';", 'kit/layers'],
  ['src/mcp/client/a.ts', "import '../../server/handler/handler.js';", 'kit/layers'],
  ['src/browser/ui/a.ts', "import '../../server/handler/handler.js';", 'kit/layers'],
  ['src/chat/a.ts', "import 'ai';", 'kit/layers'],
  ['src/chat/a.ts', "import '../mcp/client/adapter.js';", 'kit/layers'],
  ['src/entries/server.ts', "import '../server/stores/file-store.js';", 'kit/layers'],
  [
    'src/browser/app-frame/a.ts',
    "export * from '@modelcontextprotocol/ext-apps/app-bridge';",
    'kit/layers',
  ],
  ['src/browser/app-frame/a.ts', "void import('../tool-catalog/element.js');", 'kit/layers'],
  ['src/core/util/json.ts', "import '../clean.js';", 'kit/no-circles'],
  [
    'src/browser/app-frame/props.ts',
    "export type { McpAppFrame } from './element.js';",
    'kit/no-circles',
  ],
  [
    'src/browser/app-frame/props.ts',
    "export type A = import('./element.js').McpAppFrame;",
    'kit/no-circles',
  ],
  ['src/browser/tool-catalog/a.ts', "import '../app-frame/element.js';"],
  ['src/core/a.ts', "export type { Tool } from '@modelcontextprotocol/client';"],
  ['src/browser/ui/a.ts', "import '../../core/util/json.js';"],
];

for (const [filePath, code, rule] of cases) {
  test(`lint ${rule ? 'refuses' : 'allows'} ${code} in ${filePath}`, async () => {
    const [{ messages }] = await eslint.lintText(code, { filePath });
    assert.deepEqual(
      messages.map(({ ruleId }) => ruleId),
      rule ? [rule] : [],
    );
  });
}
