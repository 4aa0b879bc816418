export const many = (length, make = () => ({})) => Array.from({ length }, (_, i) => make(i));

export const ref = (name) => ({ $ref: `#/$defs/${name}` });

/** An object with this many properties, all of them required. */
export function named(count, make, prefix = 'p') {
  const properties = Object.fromEntries(many(count, (i) => [prefix + i, make(i)]));
  return { properties, required: Object.keys(properties) };
}

const titled = (name) => () => ({ ...ref(name), title: 'Own' });
const LONG = 'x'.repeat(500_000);

/** Each is short, and enormous once its references and unions are written out. */
export const MULTIPLYING_SCHEMAS = {
  'oneOf beside anyOf': { oneOf: many(3_000), anyOf: many(3_000) },
  'properties that refer to a long allOf': {
    $defs: { all: { allOf: many(200, (i) => named(10, () => ({}), `part${i}_`)) } },
    ...named(20, titled('all')),
  },
  'a long description that is referred to often': {
    $defs: { text: { type: 'string', description: LONG } },
    ...named(1_500, () => ref('text')),
  },
  'a long default that is referred to often': {
    $defs: { text: { type: 'string', default: LONG } },
    ...named(1_500, () => ref('text')),
  },
  'objects that share a property with a long default': {
    $defs: { note: named(1, () => ({ type: 'string', default: LONG })) },
    ...named(200, () => ref('note')),
  },
  'branches that share many properties': { ...named(2_000, () => ({})), anyOf: many(2_000) },
  'branches that share many choices': { enum: many(3_000, (i) => i), anyOf: many(3_000) },
  'an object whose properties are all itself': named(500, () => ({ $ref: '#' })),
};
