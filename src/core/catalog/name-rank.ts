import type { CatalogTool } from './types.js';

/** Scores a tool's name: 3 if it is the query, 2 if only case differs, 1 if it is a query word. */
export function nameRanker(query: string): (tool: CatalogTool) => number {
  const whole = query.replace(/^@/, '');
  const folded = whole.toLowerCase();
  const words = query.split(/[\s,;'"`()@]+/).map((word) => word.replace(/[.:?!]$/, ''));
  // A plain word such as "search" counts as a name only beside two or more like `get_time`.
  const named = new Set(words.filter((word) => /[_./-]|\p{Ll}\p{Lu}/u.test(word)));
  const listed = named.size > 1 ? new Set(words) : named;
  return (tool) => {
    const spellings = [tool.name, tool.alias, `${tool.server}/${tool.name}`];
    if (spellings.includes(whole)) return 3;
    if (spellings.some((s) => s.length === whole.length && s.toLowerCase() === folded)) return 2;
    return Number(spellings.some((spelling) => listed.has(spelling)));
  };
}
