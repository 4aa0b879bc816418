// Keeps out of the script-tag bundles the parts of the SDKs that a host never runs. Each step
// fails the build if the code that it expects has changed.
import { readFile } from 'node:fs/promises';
import type { Plugin } from 'vite';

const BRIDGE_COPY = '?bridge';
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\$]|\\[^])*`/.source;

const EDITS: [file: RegExp, pattern: RegExp, replacement: string][] = [
  // zod probes `new Function`, which a strict page reports as a violation. Its configuration is a
  // global that the page's own zod shares, so this copy gets a private one.
  [/zod\/v4\/core\/core\.js$/, /(?<=export const globalConfig = )[^;]+/, '{ jitless: true }'],
  // Only servers turn zod schemas into JSON Schema.
  [/zod\/v4\/classic\/schemas\.js$/, /^ +inst\._zod\.processJSONSchema = .*;$/gm, ''],
  [
    /zod\/v4\/classic\/schemas\.js$/,
    /create(StandardJSONSchema|ToJSONSchema)Method\(this[^)]*\)/g,
    'undefined',
  ],
  // Prose for that same JSON Schema.
  [/ext-apps\/dist\/src\/app-bridge\.js$/, new RegExp(`\\.describe\\((?:${STRING})\\)`, 'g'), ''],
  // A bridge negotiates no MCP version, so its copy of the SDK only ever uses the 2025 wire format.
  [/client\/dist\/src-[\w-]+\.mjs\?bridge$/, /(?<!const )\brev2026Codec\b/g, 'rev2025Codec'],
];

export const trimSdk = (): Plugin => ({
  name: 'trim-sdk',
  transform(code, id) {
    const edits = EDITS.filter(([file]) => file.test(id));
    if (!edits.length) return null;
    return edits.reduce((source, [file, pattern, replacement]) => {
      const edited = source.replace(pattern, replacement);
      if (edited === source) this.error(`${file} no longer holds ${pattern}.`);
      return edited;
    }, code);
  },
});

/**
 * The bridge and the direct connection import the same large SDK module. In a shared chunk, every
 * page with an app would also pay for what only `mcp-url` needs, so the bridge gets its own copy.
 */
export const separateBridge = (): Plugin => ({
  name: 'separate-bridge',
  enforce: 'pre',
  async resolveId(source, importer) {
    if (!importer?.endsWith(BRIDGE_COPY) && !importer?.includes('/ext-apps/')) return null;
    const resolved = await this.resolve(source, importer.replace(BRIDGE_COPY, ''));
    const isSdk = resolved && /@modelcontextprotocol\/(client|core)\//.test(resolved.id);
    return isSdk ? { ...resolved, id: resolved.id + BRIDGE_COPY } : resolved;
  },
  load: (id) => (id.endsWith(BRIDGE_COPY) ? readFile(id.replace(BRIDGE_COPY, ''), 'utf8') : null),
});
