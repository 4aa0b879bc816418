// Sorts a column. Whether it holds amounts, times or text is decided once for the whole column.
import { isRecord } from '../../../core/util/json.js';
import { pacer } from '../../../core/util/pacing.js';
import { amountOf, decimalMarkOf } from './amounts.js';
import { cellText, previewOf } from './records.js';

const RUN_ROWS = 2_000;
/** ISO 8601, also as databases write it. A date such as 03/04/2026 is ambiguous, so it is text. */
const ISO_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d[\d:.]*) ?(?:Z|UTC|GMT)?(?:([+-]\d\d):?(\d\d)?(?: [A-Z]+)?)?)?$/;
/** A date with its month's name, as in mail headers or "Mar 4, 2026". */
const NAMED_MONTH = /^([a-z]+, )?(\d\d? [a-z]+|[a-z]+ \d\d?,) \d{4}\b/i;
/** Cells such as "2nd" and "12B", whose letters are no unit. The collator sorts them by number. */
const NUMBERED = /^\d+\p{L}+$/u;

function timeOf(text: string): number {
  const [, day, time = '00:00', hours = '+00', minutes = '00'] = ISO_TIME.exec(text) ?? [];
  if (day) return Date.parse(`${day}T${time}${hours}:${minutes}`);
  return NAMED_MONTH.test(text) ? Date.parse(text) : NaN;
}

/** Whether enough cells parsed to sort a column by number. A few, such as "n/a", may fail. */
function fits(readings: number[], texts: string[]): boolean {
  const odd = new Set(texts.filter((text, row) => text && Number.isNaN(readings[row])));
  const misread = [...odd].filter((text) => /\d/.test(text));
  const read = readings.filter((reading) => !Number.isNaN(reading)).length;
  return read > 0 && read >= odd.size && read >= misread.length * 4;
}

async function mapInRuns<From, To>(list: From[], map: (run: From[]) => To[]): Promise<To[]> {
  const pace = pacer();
  const runs: To[][] = [];
  for (let start = 0; start < list.length; start += RUN_ROWS) {
    runs.push(map(list.slice(start, start + RUN_ROWS)));
    await pace();
  }
  return runs.flat();
}

/** Each cell's number and unit. A cell such as "n/a" has NaN, and a column of text has neither. */
async function measure(
  cells: unknown[],
  texts: string[],
  locale: string | undefined,
): Promise<{ numbers?: number[]; units?: (string | undefined)[] }> {
  const times = await mapInRuns(texts, (run) => run.map(timeOf));
  if (fits(times, texts)) return { numbers: times };
  if (texts.every((text) => !text || NUMBERED.test(text))) return {};
  const amounts = await mapInRuns(cells, (run) => run.map(amountOf));
  const mark = decimalMarkOf(amounts, locale);
  const numbers = amounts.map((amount) => amount?.readings[mark] ?? NaN);
  const units = amounts.map((amount, row) => (Number.isNaN(numbers[row]) ? '' : amount!.unit));
  return fits(numbers, texts) ? { numbers, units } : {};
}

/** Row indexes in sorted order. Unparsed cells and then blanks come last, in both directions. */
export async function sortedRows(
  values: unknown[],
  isDescending: boolean,
  locale?: string,
): Promise<number[]> {
  const collator = new Intl.Collator(locale, { numeric: true });
  const cells = await mapInRuns(values, (run) =>
    run.map((value) => (isRecord(value) && previewOf(value)) || value),
  );
  const texts = cells.map(cellText);
  const { numbers = [], units = [] } = await measure(cells, texts, locale);
  const byText = (a = '', b = ''): number => (a === b ? 0 : collator.compare(a, b));
  // 900 g is not more than 2 kg, so each unit's amounts stay together. Ids that are too long for a
  // number to tell apart fall through to their digits.
  const compare = (a: number, b: number): number =>
    byText(units[a], units[b]) || numbers[a]! - numbers[b]! || byText(texts[a], texts[b]);
  const rank = texts.map((text, row) => (text ? Number(Number.isNaN(numbers[row])) : 2));
  const order = (a: number, b: number): number =>
    rank[a]! - rank[b]! || (isDescending ? compare(b, a) : compare(a, b));
  // Comparing texts is slow, so sort in chunks, with pauses. The last sort only merges them.
  return (await mapInRuns([...values.keys()], (run) => run.sort(order))).sort(order);
}
