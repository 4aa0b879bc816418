// The variables, arguments, headers and URL that `build` gives a server. All count as secrets.
import { environmentOf } from '../config/environment.js';
import type { ServerEntry } from '../config/types.js';

/** `name` is what `--public` takes. `cwd` is where a relative path in the value starts. */
export type GivenValue = { kind: string; name: string; value: string; cwd?: string };

/** An argument is named by its flag or its `NAME=`, or by its position if that is not unique. */
function argumentsIn(args: string[], scope: string): [string, string][] {
  const named = args.map((arg, index) => {
    const [prefix = '', flag, variable] = /^--([a-z-]+)(?:=|$)|^([A-Z_]+)=(?=[^=])/.exec(arg) ?? [];
    const name = flag ?? variable ?? /^--([a-z-]+)$/.exec(args[index - 1] ?? '')?.[1];
    return { name, value: arg.slice(prefix.length) };
  });
  return named.map(({ name, value }, index) => {
    const isUnique = name && named.filter((each) => each.value && each.name === name).length === 1;
    return [scope + (isUnique ? name : index + 1), value];
  });
}

export function valuesGivenTo({ id, target }: ServerEntry, isAlone: boolean): GivenValue[] {
  // Prefix the server's id, so that `--public 2` cannot expose another server's second argument.
  const scope = isAlone ? '' : `${id}:`;
  const ofKind = (kind: string, entries: [string, string][]): GivenValue[] =>
    entries.map(([name, value]) => ({ kind, name, value, cwd: target.cwd }));
  if (target.type === 'stdio') {
    const variables = ofKind('variable', Object.entries(environmentOf(target)));
    return [...variables, ...ofKind('argument', argumentsIn(target.args, scope))];
  }
  const { host, pathname, search } = new URL(target.url);
  const address = Object.entries({ [`${scope}url`]: host + pathname, [`${scope}query`]: search });
  return [...ofKind('header', Object.entries(target.headers)), ...ofKind('address', address)];
}
