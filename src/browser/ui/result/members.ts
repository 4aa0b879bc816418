// The members of an object or the columns of a table, with their labels.
import { childShape } from '../../../core/schema/child-shapes.js';
import { labelOf, readableName } from '../../../core/schema/label.js';
import { hasType, type Shape } from '../../../core/schema/shape.js';
import { asRecord, asString } from '../../../core/util/json.js';
import { clip } from '../../../core/util/text.js';

const MAX_KEY_CHARS = 200;
/** A key that gets a readable label. Keys such as `PATH`, `us-east` or `a.txt` stay as written. */
const FIELD_NAME = /^[A-Z]?[a-z]\w*$/;

export interface Member {
  key: string;
  label: string;
  description: string | undefined;
  shape: Shape;
}

/** The union branch that has the value's type, or else the shape itself. */
export const shapeFor = (value: unknown, shape: Shape): Shape =>
  shape.branches.find((branch) => hasType(branch, value)) ?? shape;

/** The declared members come first, in the schema's order. */
export function membersOf(keys: string[], parent: Shape): Member[] {
  const { properties, additionalProperties } = parent.schema;
  const present = new Set(keys);
  const declared = new Set(Object.keys(asRecord(properties)).filter((key) => present.has(key)));
  const others = keys.filter((key) => !declared.has(key));
  const isMap = !!asRecord(additionalProperties).type || !others.every((k) => FIELD_NAME.test(k));
  const members = [...declared, ...others].map((key) => {
    const shape = childShape(parent, key);
    const description = declared.has(key) ? asString(shape.schema.description) : undefined;
    const asWritten = clip(key, MAX_KEY_CHARS) || '""';
    const undeclared = isMap ? asWritten : readableName(key);
    const label = declared.has(key) ? labelOf(key, asRecord(properties)[key]) : undeclared;
    return { key, label: label || asWritten, description, shape };
  });
  const uses = new Map<string, number>();
  for (const { label } of members) uses.set(label, (uses.get(label) ?? 0) + 1);
  // Show the raw keys where two would get the same label, as `user_id` and `userId` do.
  return members.map((member) =>
    uses.get(member.label) === 1 ? member : { ...member, label: clip(member.key, MAX_KEY_CHARS) },
  );
}
