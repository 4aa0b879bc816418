// What the scripts that stand in for a model do: they pick a tool by a word in the user's message.
const CALLS: [words: RegExp, tool: string, ...inputs: object[]][] = [
  [/dashboard/i, 'dashboard', { service: 'checkout', range: '24h' }],
  [/purge two/i, 'purge_cache', { service: 'media' }, { service: 'search' }],
  [/purge/i, 'purge_cache', { service: 'media' }],
  [/load/i, 'run_load_test', { seconds: 4 }],
  [/maintenance/i, 'book_maintenance', { service: 'search' }],
  [/backup/i, 'check_backup', { service: 'checkout' }],
];

/** The calls to make with tools of these names, or else what to say. */
export function answerTo(text: string, names: string[]): [name: string, input: object][] | string {
  const [, tool, ...inputs] = CALLS.find(([words]) => words.test(text)) ?? [];
  if (!tool) return 'I am only a script. Try one of the suggestions.';
  const name = names.find((each) => each.endsWith(`_${tool}`));
  if (name) return inputs.map((input) => [name, input]);
  const signIn = names.find((each) => each.startsWith('sign_in_'));
  if (signIn) return [[signIn, {}]];
  return 'I have no tool for that. Add the sample server under "Your servers".';
}
