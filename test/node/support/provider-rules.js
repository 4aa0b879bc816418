// What makes Anthropic, OpenAI or Google refuse a tool's schema, from their docs and error messages.
import Ajv from 'ajv/dist/2020.js';

const ajv = new Ajv({ strict: false });

function* nodesOf(schema, depth = 1) {
  yield [schema, depth];
  const { properties = {}, items, additionalProperties: others, anyOf = [] } = schema;
  for (const each of anyOf) yield* nodesOf(each, depth);
  for (const each of [...Object.values(properties), items, others])
    if (each && typeof each === 'object') yield* nodesOf(each, depth + 1);
}

export function providerProblems(schema) {
  if (!ajv.validateSchema(schema)) return [`It is not draft 2020-12: ${ajv.errorsText()}`];
  const problems = [];
  if (schema.type !== 'object' || !schema.properties) problems.push('The root is not an object');
  for (const key of ['anyOf', 'oneOf', 'allOf', 'enum', 'not'])
    if (key in schema) problems.push(`The root has ${key}`);
  if (/\\ud[89a-f]/.test(JSON.stringify(schema).replaceAll('\\\\', '')))
    problems.push('It has half a character');
  for (const [node, depth] of nodesOf(schema)) {
    const names = Object.keys(node.properties ?? {});
    const broken = {
      'An array has no items': [node.type].flat().includes('array') && !node.items,
      'It has a reference': '$ref' in node,
      'A property has an illegal name': names.some((name) => !/^[a-zA-Z0-9_.-]{1,64}$/.test(name)),
      'A required property is not defined': node.required?.some((name) => !names.includes(name)),
      'A pattern has lookaround or a Unicode class': /\(\?[=!<]|\\p\{/.test(node.pattern ?? ''),
      'It is too deep': depth > 12,
    };
    problems.push(...Object.keys(broken).filter((problem) => broken[problem]));
  }
  return problems;
}
