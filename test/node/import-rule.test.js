import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ESLint } from 'eslint';

const eslint = new ESLint();

const cases = [
  ['src/core/a.ts', "import '../ui/theme.js';", true],
  ['src/core/a.ts', "import 'lit';", true],
  ['src/adapters/a.ts', "import '@modelcontextprotocol/client';", true],
  ['src/app-frame/a.ts', "export * from '@modelcontextprotocol/ext-apps/app-bridge';", true],
  ['src/app-frame/a.ts', "void import('../tool-catalog/index.js');", true],
  ['src/tool-catalog/a.ts', "import '../app-frame/index.js';", true],
  ['src/tool-catalog/a.ts', "void import('../app-frame/index.js');", false],
  ['src/core/a.ts', "export type { Tool } from '@modelcontextprotocol/client';", false],
  ['src/ui/a.ts', "import '../core/json.js';", false],
];

for (const [filePath, code, refused] of cases) {
  test(`lint ${refused ? 'refuses' : 'allows'} ${code} in ${filePath}`, async () => {
    const [{ messages }] = await eslint.lintText(code, { filePath });
    assert.deepEqual(
      messages.map(({ ruleId }) => ruleId),
      refused ? ['kit/layers'] : [],
    );
  });
}
