// Every value that `build` gives a server. None is judged by its name or its look: all are private.
import { environmentOf } from '../config/environment.js';
import type { ServerEntry } from '../config/types.js';

export interface GivenValue {
  kind: string;
  /** What messages and `--public` call it. */
  name: string;
  value: string;
  /** Where the server runs, and so where a relative path starts. */
  cwd?: string;
}

const ofKind = (kind: string, entries: Iterable<[string, string]>, cwd?: string): GivenValue[] =>
  [...entries].map(([name, value]) => ({ kind, name, value, cwd }));

/** An argument goes by its flag or its `NAME=`. Without one of its own, it goes by its position. */
function argumentsIn(args: string[], scope: string): [string, string][] {
  const named = args.map((arg, index) => {
    const [prefix = '', flag, variable] = /^--([a-z-]+)(?:=|$)|^([A-Z_]+)=(?=[^=])/.exec(arg) ?? [];
    const name = flag ?? variable ?? /^--([a-z-]+)$/.exec(args[index - 1] ?? '')?.[1];
    return { name, value: arg.slice(prefix.length) };
  });
  const isUnique = (name: string): boolean =>
    named.filter((each) => each.value && each.name === name).length === 1;
  return named.map(({ name, value }, index) => [
    scope + (name && isUnique(name) ? name : index + 1),
    value,
  ]);
}

export function valuesGivenTo({ id, target }: ServerEntry, isAlone: boolean): GivenValue[] {
  // One server's second argument may be public, and another's a key.
  const scope = isAlone ? '' : `${id}:`;
  if (target.type === 'stdio') {
    const variables = ofKind('variable', Object.entries(environmentOf(target)), target.cwd);
    return [...variables, ...ofKind('argument', argumentsIn(target.args, scope), target.cwd)];
  }
  const { host, pathname, search } = new URL(target.url);
  const address = { kind: 'address', name: `${scope}url`, value: host + pathname };
  const query = { kind: 'address', name: `${scope}query`, value: search };
  return [...ofKind('header', Object.entries(target.headers)), address, query];
}
