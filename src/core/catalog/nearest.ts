const MAX_SUGGESTIONS = 5;
const MAX_COMPARED_CHARS = 64;

const bare = (name: string): string =>
  name
    .slice(0, MAX_COMPARED_CHARS)
    .toLowerCase()
    .replace(/^mcp_/, '')
    .replace(/[^\p{L}\p{N}]/gu, '');

export function nearestTools<Tool extends { server: string | undefined; name: string }>(
  name: string,
  tools: readonly Tool[],
): Tool[] {
  const wanted = bare(name);
  if (!wanted) return [];
  const reach = Math.max(2, Math.floor(wanted.length / 3));
  const distanceTo = (candidate: string): number => {
    const other = bare(candidate);
    const [short, long] = other.length < wanted.length ? [other, wanted] : [wanted, other];
    const edits = long.length - short.length > reach ? Infinity : editDistance(short, long);
    return short.length > 2 && long.includes(short) ? Math.min(edits, reach) : edits;
  };
  return tools
    .map((tool) => ({
      tool,
      distance: Math.min(distanceTo(tool.name), distanceTo(`${tool.server ?? ''}${tool.name}`)),
    }))
    .filter(({ distance }) => distance <= reach)
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ tool }) => tool);
}

function editDistance(a: string, b: string): number {
  const row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    let diagonal = i - 1;
    row[0] = i;
    for (let j = 1; j <= b.length; j++) {
      const replaced = diagonal + Number(a[i - 1] !== b[j - 1]);
      diagonal = row[j]!;
      row[j] = Math.min(replaced, diagonal + 1, row[j - 1]! + 1);
    }
  }
  return row[b.length]!;
}
