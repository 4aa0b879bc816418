// A request as JSON-RPC and as code for the TypeScript SDK.
import type { Connect } from '../../../core/control.js';
import { OPERATIONS } from '../../../core/operations.js';
import { exampleArguments } from '../../../core/schema/example.js';
import { extraOf, itemOf, propertiesOf, shapeOf, type Shape } from '../../../core/schema/shape.js';
import { asRecord, isRecord, type JsonObject } from '../../../core/util/json.js';
import type { Translate } from '../../ui/strings.js';
import type { Source } from './topic-state.js';

const SECRET_NAME =
  /pass(word|wd|phrase)|secret|(api|access|private)[-_]?key|authorization|credential|cookie|(?<!(page|next|sync|continuation)[-_]?)token$/i;

/** The form's values, with a placeholder for each secret and each empty required argument. */
export function sampleArguments(schema: unknown, typed: JsonObject | undefined): JsonObject {
  const examples = exampleArguments(schema);
  const given = Object.entries(typed ?? {}).filter(
    ([name, value]) => value !== '' || !Object.hasOwn(examples, name),
  );
  return asRecord(masked({ ...examples, ...Object.fromEntries(given) }, '', shapeOf(schema)));
}

function masked(value: unknown, name: string, shape: Shape): unknown {
  if (Array.isArray(value)) return value.map((item, i) => masked(item, name, itemOf(shape, i)));
  if (isRecord(value)) {
    const shapes = new Map(propertiesOf(shape).map((each) => [each.name, each.shape]));
    const fields = Object.entries(value).map(([key, field]) => [
      key,
      masked(field, key, shapes.get(key) ?? extraOf(shape)),
    ]);
    return Object.fromEntries(fields);
  }
  const { format, writeOnly } = shape.schema;
  const isSecret = SECRET_NAME.test(name) || format === 'password' || writeOnly === true;
  return isSecret && typeof value === 'string' ? `<${name}>` : value;
}

/** JSON is valid TypeScript, except that a `__proto__` key in a literal sets the prototype. */
const literalOf = (value: unknown): string =>
  JSON.stringify(value, null, 2).replace(/^( *)"__proto__":/gm, '$1["__proto__"]:');

/** The imports of a sample, and the statements that connect its client. */
function transportCode(connect: Connect): [imports: string, statements: string] {
  const from = 'from "@modelcontextprotocol/client';
  if (connect.type === 'stdio')
    return [
      `import { Client } ${from}";\nimport { StdioClientTransport } ${from}/stdio";`,
      `await client.connect(new StdioClientTransport(${literalOf({ ...connect, type: undefined })}));`,
    ];
  const { type, url, headers } = connect;
  const name = type === 'sse' ? 'SSEClientTransport' : 'StreamableHTTPClientTransport';
  const options = headers ? `, {\n  requestInit: { headers: ${JSON.stringify(headers)} },\n}` : '';
  return [
    `import { Client, ${name} } ${from}";`,
    `const url = new URL(${JSON.stringify(url)});\nawait client.connect(new ${name}(url${options}));`,
  ];
}

/** `operation` is also the name of the SDK client's method, which the sample calls. */
export function samplesOf(
  operation: 'callTool' | 'getPrompt' | 'readResource',
  params: JsonObject,
  connect: Connect | undefined,
  t: Translate,
): Source[] {
  const request = { jsonrpc: '2.0', id: 1, method: OPERATIONS[operation].method, params };
  const [imports, statements] = transportCode(
    connect ?? { type: 'http', url: 'https://your-server.example/mcp' },
  );
  const code = [
    imports,
    '',
    'const client = new Client(',
    '  { name: "my-client", version: "1.0.0" },',
    '  { versionNegotiation: { mode: "auto" } },',
    ');',
    statements,
    '',
    `const result = await client.${operation}(${literalOf(params)});`,
  ];
  return [
    { sample: 'json-rpc', title: t('jsonRpc'), text: JSON.stringify(request, null, 2) },
    { sample: 'typescript', title: t('typescript'), text: code.join('\n') },
  ];
}
