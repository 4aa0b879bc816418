// A server can repeat what it was given in a description or a result, and docs are published.
import { unescape } from 'node:querystring';
import { asRecord, asString } from '../../core/json.js';
import type { GivenValue } from './given-values.js';
import { localPathOf } from './local-folders.js';

/** A shorter value, such as "true" or "3000", or a shorter part of one, is also ordinary text. */
const MIN_VALUE_CHARS = 6;
const MIN_PART_CHARS = 8;
/** Any run of 16 characters counts, since a server may cut a key short. */
const RUNS = /(?=(.{16}))/g;
/** The name in `KEY=…`, `Name: …` or `"name": …`, which a server's own text may well mention. */
const LABEL = /(?<=^|[\s"'{,;?&])(?:[A-Z]+(?:_[A-Z]+)+|[A-Za-z_-]{1,15})"?[=:](?=[^=])/g;

/** The texts that would give a value away. A key may hold punctuation, so each split counts. */
function tracesOf({ value, cwd }: GivenValue): string[] {
  if (value.length < MIN_VALUE_CHARS || localPathOf(value, cwd)) return [];
  const words = value
    .replace(LABEL, ' ')
    .split(/[\s"']+/)
    .filter((word) => !localPathOf(word, cwd));
  const parts = words
    .flatMap((word) => [word, ...word.split(/[/?&;,=:@]/), ...word.split(/[^\w-]/)])
    .flatMap((part) => [part, unescape(part)])
    .flatMap((part) => [part, ...Array.from(part.matchAll(RUNS), ([, run]) => run!)]);
  return [value, ...parts.filter((part) => part.length >= MIN_PART_CHARS)];
}

/** A text as it is, and with the escapes of JSON and of URLs undone. */
function unescaped(text: string): string[] {
  const plain = text.replace(/\\(["\\/nrt]|u[\da-fA-F]{4})/g, (found) => JSON.parse(`"${found}"`));
  return [...new Set([text, plain, unescape(plain), unescape(plain.replaceAll('+', ' '))])];
}

/** Base64 has groups of four characters, so one of four offsets decodes it wherever it starts. */
function decoded(text: string): string {
  const base64 = text.replace(/[^\w+/-]+/g, '');
  const texts = [0, 1, 2, 3].map((offset) => Buffer.from(base64.slice(offset), 'base64'));
  // Most of an image, or of a wrong offset, is not text.
  return (
    texts
      .join('\n')
      .match(/[^\ufffd]{6,}/g)
      ?.join('\n') ?? ''
  );
}

const entriesOf = (data: unknown): [string, unknown][] =>
  typeof data === 'object' && data ? Object.entries(data) : [];

const textOf = (data: unknown): string =>
  typeof data === 'object' ? entriesOf(data).flat().map(textOf).join('\n') : String(data);

/** The check throws if its data repeats a value. `declared` is what the author means to publish. */
export function leakCheck(
  values: GivenValue[],
  declared: string[],
): (data: unknown, place: string) => void {
  const allowed = ['localhost', '127.0.0.1', ...declared].join('\n');
  const owners = new Map(values.flatMap((given) => tracesOf(given).map((each) => [each, given])));
  const traces = [...owners.keys()].filter((each) => !allowed.includes(each));
  const starts = new Set(traces.map((trace) => trace.slice(0, MIN_VALUE_CHARS)));

  function traceIn(data: unknown): string | undefined {
    const texts = traces.length ? unescaped(textOf(data)) : [];
    const readings = [...texts, ...texts.map(decoded).flatMap(unescaped)];
    // One pass, however many traces there are.
    for (const text of readings)
      for (let at = 0; at < text.length; at++) {
        if (!starts.has(text.slice(at, at + MIN_VALUE_CHARS))) continue;
        const found = traces.find((trace) => text.startsWith(trace, at));
        if (found) return found;
      }
    return undefined;
  }
  function pathIn(data: unknown): string[] {
    const [key, child] = entriesOf(data).find(([, each]) => traceIn(each)) ?? [];
    const item = Array.isArray(data) && asString(asRecord(child).name);
    return key ? [item || key, ...pathIn(child)] : [];
  }

  return (data, place) => {
    const trace = traceIn(data);
    if (!trace) return;
    const { kind, name, value } = owners.get(trace)!;
    // A key or a title can hold the value too, and a terminal may be a public log.
    const path = [place, ...pathIn(data)].map((step) => (traceIn(step) ? '…' : step)).join(' > ');
    const [part, narrower] =
      trace === value ? ['', ''] : ['a part of ', ', or --public and that part'];
    throw new Error(
      `Nothing was written: the docs would show ${part}the ${kind} "${name}", in ${path}. If it is no secret, add --public ${name}${narrower}.`,
    );
  };
}
