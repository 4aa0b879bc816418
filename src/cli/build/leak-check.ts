// Stops a build that would publish a secret, which a server may repeat in a description or result.
import { unescape } from 'node:querystring';
import { escapeRegExp } from '../../core/util/text.js';
import type { GivenValue } from './given-values.js';
import { localPathOf, spellingsOf } from './local-folders.js';

/** Any text has values such as "1", "-y" and "true", so finding one would prove nothing. */
const EVERYDAY = /^(.{0,3}|[a-z-]{4,5})$/;
/** The name in `KEY=…`, `Name: …` or `"name": …`, which a server's own text may well mention. */
const LABEL = /(?<=^|[\s"'{,;?&])(?:[A-Z]+(?:_[A-Z]+)+|[A-Za-z_-]{1,15})"?[=:](?=[^=])/g;
const JSON_ESCAPE = /\\(["\\/nrt]|u[\da-fA-F]{4})/g;
const unquote = (json: string): string => json.replace(JSON_ESCAPE, (it) => JSON.parse(`"${it}"`));

/** Parts of a value to search for: long words, and slices that catch any 16 characters in a row. */
function partsOf({ value, cwd }: GivenValue): string[] {
  const words = value.replace(LABEL, ' ').split(/[\s"']+/);
  return words
    .filter((word) => !localPathOf(word, cwd))
    .flatMap((word) => [word, ...word.split(/[/?&;,=:@]/), ...word.split(/[^\w-]/)])
    .flatMap((part) => [part, unescape(part)])
    .flatMap((part) => [part, ...Array.from(part.matchAll(/(?=(.{13})).{4}/gu), ([, run]) => run!)])
    .filter((part) => part.length >= 8);
}

/** Patterns for a text, plain and in base64, where it has three forms, one for each byte offset. */
function patternsOf(text: string): string[] {
  // A short text such as a PIN must be a whole word, or any image's base64 might match by chance.
  if (text.length < 6) return [`(?<![A-Za-z\\d])${escapeRegExp(text)}(?![A-Za-z\\d])`];
  const encoded = [0, 1, 2].map((offset) => {
    const bytes = Buffer.from(' '.repeat(offset) + text);
    return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), (bytes.length * 4) / 3);
  });
  const urlSafe = encoded.map((each) => each.replaceAll('+', '-').replaceAll('/', '_'));
  return [text, text.replaceAll(' ', '+'), ...encoded, ...urlSafe].map(escapeRegExp);
}

/** A JSON value as text, without the escapes of JSON and of URLs, and with wrapped lines joined. */
function readingsOf(data: unknown): string[] {
  const text = unquote(JSON.stringify(data ?? null));
  const plain = unescape(unquote(text));
  return [...new Set([text, plain, plain.replace(/[\r\n]/g, '')])];
}

type Check = (data: unknown, place: string) => void;

/** Returns a check that throws if its data has one of `values`. Text in `declared` is allowed. */
export function leakCheck(values: GivenValue[], declared: string[]): Check {
  const allowed = ['localhost', '127.0.0.1', ...declared].join('\n');
  const searches = values
    .filter(({ value, cwd }) => !EVERYDAY.test(value) && !localPathOf(value, cwd))
    .flatMap((given) =>
      [[given.value], partsOf(given)].map((texts, isPart) => {
        const spellings = texts.filter((text) => !allowed.includes(text)).flatMap(spellingsOf);
        const source = [...new Set(spellings.flatMap(patternsOf))].join('|');
        return { ...given, isPart, pattern: new RegExp(source || '^(?!)') };
      }),
    );
  function leakIn(data: unknown): (typeof searches)[number] | undefined {
    const readings = searches.length ? readingsOf(data) : [];
    return searches.find(({ pattern }) => readings.some((text) => pattern.test(text)));
  }
  function pathIn(data: unknown): string[] {
    const members = Object.entries((typeof data === 'object' && data) || {});
    const [key, child] = members.find(([, each]) => leakIn(each)) ?? [];
    const item = Array.isArray(data) && child?.name;
    return key ? [item || key, ...pathIn(child)] : [];
  }
  return (data, place) => {
    const { kind, name, isPart } = leakIn(data) ?? {};
    if (!kind) return;
    // The error's path could hold the secret too, and the terminal may be a public CI log.
    const path = [place, ...pathIn(data)].map((step) => (leakIn(step) ? '…' : step)).join(' > ');
    throw new Error(
      `Nothing was written: the docs would show ${isPart ? 'a part of ' : ''}the ${kind} "${name}", in ${path}. If it is no secret, add --public ${name}${isPart ? ', or --public and that part' : ''}.`,
    );
  };
}
