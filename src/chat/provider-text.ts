/** Half of a surrogate pair, as is left when a server cuts its text inside an emoji. */
const LONE_SURROGATE = /\p{Cs}/gu;

/** Providers refuse a whole request for one such character, and a transcript would keep it. */
export const wellFormed = (text: string): string => text.replace(LONE_SURROGATE, '\ufffd');

/** A JSON value whose every text and key is well-formed. */
export function wellFormedJson(value: unknown): unknown {
  if (typeof value === 'string') return wellFormed(value);
  if (typeof value !== 'object' || !value) return value;
  if (Array.isArray(value)) return value.map(wellFormedJson);
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [wellFormed(key), wellFormedJson(member)]),
  );
}
