// Keeps out of the script-tag bundles the parts of the SDKs that a host never runs. Each step
// fails the build if the code that it expects has changed.
import type { Plugin } from 'vite';

const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\$]|\\[^])*`/.source;

const FRAME_SDK = /client\/dist\/src-[\w-]+\.mjs\?frame$/;
const FRAME_ZOD = /zod\/v4\/classic\/schemas\.js\?frame$/;

const UNUSED_METHODS = `base64 base64url cidrv4 cidrv6 cuid cuid2 date duration e164 email emoji
  exactOptional exactPartial guid ipv4 ipv6 jwt keyof ksuid length lowercase multipleOf nanoid
  nonoptional normalize omit partial pick prefault readonly regex required safeDecode safeEncode
  safeExtend slugify step time ulid uppercase uuid uuidv4 uuidv6 uuidv7 xid`.replace(/\s+/g, '|');

const EDITS: [file: RegExp, pattern: RegExp, replacement: string][] = [
  // zod probes `new Function`, which a strict page reports as a violation. Its configuration is a
  // global that the page's own zod shares, so this copy gets a private one.
  [/zod\/v4\/core\/core\.js/, /(?<=export const globalConfig = )[^;]+/, '{ jitless: true }'],
  // Only servers turn zod schemas into JSON Schema.
  [/zod\/v4\/classic\/schemas\.js/, /^ +inst\._zod\.processJSONSchema = .*;$/gm, ''],
  [
    /zod\/v4\/classic\/schemas\.js/,
    /create(StandardJSONSchema|ToJSONSchema)Method\(this[^)]*\)/g,
    'undefined',
  ],
  // Prose for that same JSON Schema.
  [/ext-apps\/dist\/src\/app-bridge\.js/, new RegExp(`\\.describe\\((?:${STRING})\\)`, 'g'), ''],
  // A bridge negotiates no MCP version, so its copy of the SDK only ever uses the 2025 wire format.
  [FRAME_SDK, /(?<!const )\brev2026Codec\b/g, 'rev2025Codec'],
  // Nor does it read HTTP headers.
  [FRAME_SDK, /(?<=^var import_content_type = ).*;$/m, 'undefined;'],
  // zod's methods cannot be shaken out one by one, and the protocol's schemas call none of these.
  [FRAME_ZOD, new RegExp(`^ {4}(${UNUSED_METHODS})\\(.*\\{\\n( {8}.*\\n)+ {4}\\},$`, 'gm'), ''],
  // What only JSON Schema and compiled parsers need.
  [FRAME_ZOD, /processors\.aggregateChecks\(inst\)/g, '({})'],
  [FRAME_ZOD, /core\.\$ZodObjectJIT/g, 'core.$ZodObject'],
  // The memoizer is for cyclic values, and the bridge reads nothing but JSON.
  [FRAME_ZOD, /core\.config\(\{ memoizer: core\.memoizer\(\) \}\)/, 'void 0'],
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
