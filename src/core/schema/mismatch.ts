// Finds where a value breaks its schema. A full validator would run a server's regular expressions
// and follow its `$ref`s without a pause, and either can hang the page. This check yields to the
// browser, and skips `pattern`, `format` and conditionals.
import { validate } from '@cfworker/json-schema';
import { isRecord } from '../util/json.js';
import { runPaced } from '../util/pacing.js';
import { clip, jsonLine, quote } from '../util/text.js';
import { childShape } from './child-shapes.js';
import { hasType, shapeOf, type Shape } from './shape.js';

/** Unions that refer to each other multiply the steps, so the check gives up here. */
const MAX_STEPS = 1_000_000;
const BOUND = /^((exclusiveM|m)(in|ax)imum|m(in|ax)(Length|Items|Properties))$/;

/** The first mismatch, in words for a developer. `name` stands for the whole value. */
export const findMismatch = (
  value: unknown,
  schema: unknown,
  name: string,
): Promise<string | undefined> => runPaced(check(value, shapeOf(schema), name), MAX_STEPS);

/** The first mismatch of a result's `structuredContent`, as a note for a developer. */
export async function checkOutput(data: unknown, schema: unknown): Promise<string | undefined> {
  const mismatch =
    data === undefined
      ? 'structuredContent is missing'
      : await findMismatch(data, schema, 'structuredContent');
  return mismatch && `The result does not match the tool's outputSchema: ${mismatch}.`;
}

/** Yields once for each value that it visits. */
function* check(value: unknown, shape: Shape, path: string): Generator<void, string | undefined> {
  yield;
  const problem = ownProblem(value, shape);
  if (problem) return `${clip(path, 200)} ${problem}`;
  if (shape.kind === 'union' && value !== null) {
    let first: string | undefined;
    for (const branch of shape.branches.filter((each) => hasType(each, value))) {
      const mismatch = yield* check(value, branch, path);
      if (!mismatch) return undefined;
      first ??= mismatch;
    }
    return first;
  }
  if (shape.kind !== 'array' && shape.kind !== 'object') return undefined;
  const members = Array.isArray(value) ? value.entries() : Object.entries(value ?? {});
  for (const [key, member] of members) {
    const step = typeof key === 'number' ? `[${key}]` : `.${key}`;
    const mismatch = yield* check(member, childShape(shape, key), path + step);
    if (mismatch) return mismatch;
  }
  return undefined;
}

/** What is wrong with the value itself, whatever is inside it. */
function ownProblem(value: unknown, shape: Shape): string | undefined {
  if (shape.fault?.reason === 'forbidden') return 'is not allowed';
  if (value === undefined || (value === null && shape.nullable)) return undefined;
  if (!hasType(shape, value)) {
    if (shape.kind === 'choice') return `must be one of ${clip(jsonLine(shape.choices), 200)}`;
    const kinds = shape.kind === 'union' ? shape.branches.map(({ kind }) => kind) : [shape.kind];
    return `must be of type ${[...new Set(kinds)].join(' or ')}`;
  }
  const missing = isRecord(value) && shape.required.find((key) => !Object.hasOwn(value, key));
  if (missing) return `lacks ${quote(missing)}`;
  const broken = Object.entries(shape.schema).find(
    ([keyword, limit]) =>
      typeof limit === 'number' &&
      BOUND.test(keyword) &&
      !validate(value, { [keyword]: limit }, '2020-12').valid,
  );
  return broken && `breaks the rule ${broken.join(': ')}`;
}
