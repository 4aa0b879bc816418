/** Tests a name against all of these patterns, in which `*` matches any run of characters. */
export function matcherFor(patterns: readonly string[]): (name: string) => boolean {
  const exact = new Set(patterns);
  const wildcards = patterns.filter((each) => each.includes('*')).map((each) => each.split('*'));
  return (name) => exact.has(name) || wildcards.some((parts) => hasPartsInOrder(name, parts));
}

/** No regular expression, whose backtracking a long name could exploit. */
function hasPartsInOrder(name: string, parts: string[]): boolean {
  const [first, last] = [parts[0]!, parts.at(-1)!];
  if (!name.startsWith(first) || !name.endsWith(last)) return false;
  let position = first.length;
  for (const part of parts.slice(1, -1)) {
    position = name.indexOf(part, position);
    if (position < 0) return false;
    position += part.length;
  }
  return position <= name.length - last.length;
}
