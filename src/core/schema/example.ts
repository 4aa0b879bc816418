import { asArray, asRecord, type JsonObject } from '../util/json.js';
import { itemOf, propertiesOf, shapeOf, type Shape } from './shape.js';

const MAX_DEPTH = 4;
/** Through `$ref`s, one small schema can be visited very many times, so the work is capped. */
const MAX_STEPS = 20_000;

/** Arguments that show a call's form: every required parameter, with a stand-in value. */
export function exampleArguments(inputSchema: unknown): JsonObject {
  let stepsLeft = MAX_STEPS;

  function example(shape: Shape, name: string, depth: number): unknown {
    const { schema } = shape;
    if (depth) stepsLeft -= shape.steps;
    if (depth > 1 && stepsLeft < 0) return `<${name}>`;
    const given = asArray(schema.examples)[0] ?? schema.default;
    if (given != null && depth) return given;
    const descend = depth < MAX_DEPTH && stepsLeft > 0;
    switch (shape.kind) {
      case 'choice':
        return shape.choices[0];
      case 'union':
        return example(shape.branches[0]!, name, depth);
      case 'boolean':
        return false;
      case 'number':
      case 'integer': {
        const { minimum, exclusiveMinimum: above, maximum } = schema;
        const low =
          typeof above === 'number' ? above + 1 : typeof minimum === 'number' ? minimum : 1;
        return typeof maximum === 'number' ? Math.min(low, maximum) : low;
      }
      case 'array':
        return descend ? [example(itemOf(shape, 0), name, depth + 1)] : [];
      case 'object':
        return Object.fromEntries(
          (descend ? propertiesOf(shape) : [])
            .filter(({ required }) => required)
            .map((property) => [property.name, example(property.shape, property.name, depth + 1)]),
        );
      default:
        return `<${name}>`;
    }
  }

  return asRecord(example(shapeOf(inputSchema), '', 0));
}
