// References and unions multiply: a schema of a few kB can spell out millions of forms, and reading
// it would freeze a page, or a backend that all users share. So the reader counts its steps.
import { asArray, asRecord, sizeOf, type JsonObject } from '../util/json.js';

/** A step is about one value, or this much text. */
const BYTES_PER_STEP = 16;
const BYTES_PER_SCHEMA = 128;

/** Keywords that hold other schemas, which are counted when they are read themselves. */
const BY_NAME = ['properties', 'patternProperties'];
const BY_POSITION = ['items', 'prefixItems', 'additionalProperties', 'allOf', 'anyOf', 'oneOf'];
const DEFINITIONS = ['$defs', 'definitions'];

export class TooComplex extends Error {}

/** The steps that it costs to copy, compare or print a schema, not counting its subschemas. */
export function stepsOf(schema: JsonObject): number {
  let bytes = BYTES_PER_SCHEMA;
  for (const [keyword, value] of Object.entries(schema)) {
    if (BY_NAME.includes(keyword)) bytes += sizeOf(Object.keys(asRecord(value)));
    else if (BY_POSITION.includes(keyword)) bytes += BYTES_PER_STEP * asArray(value).length;
    else if (!DEFINITIONS.includes(keyword)) bytes += keyword.length + sizeOf(value);
  }
  return Math.ceil(bytes / BYTES_PER_STEP);
}
