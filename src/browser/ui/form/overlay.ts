// Merges the `fields` property into a tool's schema. That changes the form, never the tool.
import { merge } from '../../../core/schema/flatten.js';
import { propertyLabel } from '../../../core/schema/label.js';
import { propertiesOf, type Property, type Shape } from '../../../core/schema/shape.js';
import { asRecord, asString, without, type JsonObject } from '../../../core/util/json.js';
import { takesNull, type Field } from './field.js';

/** By argument name, keywords of JSON Schema. `hidden: true` leaves the field out. */
export type Fields = Record<string, { hidden?: boolean; [keyword: string]: unknown } | undefined>;

const CHOICE_KEYWORDS = ['const', 'enum', 'enumNames', 'oneOf', 'anyOf'];

export const hiddenIn = (fields: Fields): string[] =>
  Object.keys(fields).filter((name) => fields[name]?.hidden);

/** A title in `fields` is used as given. A schema's is skipped if it looks like a type's name. */
export const fieldLabel = (field: Field, fields: Fields): string =>
  (field.depth === 1 && asString(fields[field.name]?.title)) || propertyLabel(field);

/** Choices in `fields` replace the tool's, whichever keyword (`enum`, `oneOf`…) each side uses. */
function overlaidProperty({ shape }: Property, over: JsonObject): JsonObject {
  const hasChoices = !!(over.const ?? over.enum ?? over.oneOf ?? over.anyOf);
  const own = without(shape.schema, hasChoices ? CHOICE_KEYWORDS : []);
  return merge({ ...own, nullable: takesNull(shape) }, over);
}

export function overlaid(shape: Shape, fields: Fields): Shape {
  if (!Object.keys(fields).length) return shape;
  const hidden = hiddenIn(fields);
  const changed = propertiesOf(shape)
    .filter(({ name }) => Object.hasOwn(fields, name))
    .map((property) => [
      property.name,
      overlaidProperty(property, asRecord(fields[property.name])),
    ]);
  const properties = { ...asRecord(shape.schema.properties), ...Object.fromEntries(changed) };
  return {
    ...shape,
    schema: { ...shape.schema, properties: without(properties, hidden) },
    required: shape.required.filter((name) => !hidden.includes(name)),
    branches: shape.branches.map((branch) => overlaid(branch, fields)),
  };
}
