export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export const percent = (share) => `${(100 * share).toFixed(1)}%`;

const ROUNDS = Number(process.env.ROUNDS ?? 11);

/** Runs the sides turn about, in alternating order, after one round to warm up. */
export async function turnAbout(sides) {
  const rounds = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const entries = Object.entries(sides);
    const results = {};
    for (const [name, run] of round % 2 ? entries.reverse() : entries) results[name] = await run();
    if (round) rounds.push(results);
  }
  return {
    rounds,
    of: (side, key) => median(rounds.map((results) => results[side][key])),
    ratio: (a, b, key) => median(rounds.map((results) => results[a][key] / results[b][key])),
  };
}

/** One line of the report: a ratio with the two medians behind it. */
export function compare(label, measured, a, b, key, target) {
  const [first, second] = [a, b].map((side) => measured.of(side, key).toFixed(1));
  row(label, `${measured.ratio(a, b, key).toFixed(2)} (${first} against ${second} ${key})`, target);
}

export const row = (label, figure, target = 'none') =>
  console.log(`${label}: ${figure}; target ${target}`);
