// Looks up the shape of an array's item or an object's member, and caches it for large results.
import { extraOf, itemOf, propertiesOf, tupleOf, type Shape } from './shape.js';

const known = new WeakMap<Shape, Map<string | number | undefined, Shape>>();

export function childShape(parent: Shape, key: string | number): Shape {
  let children = known.get(parent);
  if (!children) {
    children = new Map(propertiesOf(parent).map(({ name, shape }) => [name, shape]));
    known.set(parent, children);
  }
  // Items past a tuple's end share one cache slot, and so do undeclared members.
  const isItem = typeof key === 'number';
  const slot = isItem ? Math.min(key, tupleOf(parent).length) : children.has(key) ? key : undefined;
  if (!children.has(slot)) children.set(slot, isItem ? itemOf(parent, key) : extraOf(parent));
  return children.get(slot)!;
}
