// The shapes of the parts of a value. Each is worked out once, however many rows share it.
import { extraOf, itemOf, propertiesOf, tupleOf, type Shape } from './shape.js';

const known = new WeakMap<Shape, Map<string | number | undefined, Shape>>();

/** The shape of the item at an index, or of the member with a name. */
export function childShape(parent: Shape, key: string | number): Shape {
  let children = known.get(parent);
  if (!children) {
    children = new Map(propertiesOf(parent).map(({ name, shape }) => [name, shape]));
    known.set(parent, children);
  }
  // All items after a tuple's have one shape, and so have all undeclared members.
  const isItem = typeof key === 'number';
  const slot = isItem ? Math.min(key, tupleOf(parent).length) : children.has(key) ? key : undefined;
  if (!children.has(slot)) children.set(slot, isItem ? itemOf(parent, key) : extraOf(parent));
  return children.get(slot)!;
}
