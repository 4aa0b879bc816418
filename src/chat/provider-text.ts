/** Half of a surrogate pair, as is left when a server cuts its text inside an emoji. */
const LONE_SURROGATE = /\p{Cs}/gu;

/** Providers refuse a request with a lone surrogate, so one in a transcript fails every turn. */
export const wellFormed = (text: string): string => text.replace(LONE_SURROGATE, '\ufffd');

export function wellFormedJson(value: unknown): unknown {
  if (typeof value === 'string') return wellFormed(value);
  if (typeof value !== 'object' || !value) return value;
  if (Array.isArray(value)) return value.map(wellFormedJson);
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [wellFormed(key), wellFormedJson(member)]),
  );
}
