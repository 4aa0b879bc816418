// Parses numbers that a server has formatted, such as "$1,189.16", "1.200,00 €" or "1.5 kg".
import { isDecimal } from '../../../core/schema/exact-json.js';

export type DecimalMark = '.' | ',';

export interface Amount {
  /** The currency or unit. Only amounts with the same one can be compared. */
  unit: string;
  /** The value if "." is the decimal mark, and if "," is. NaN where that reading is invalid. */
  readings: Record<DecimalMark, number>;
}

const MAX_CHARS = 80;
/** Digits with their separators, and what stands before and after them. */
const PARTS = /^(\D*?)(\.?\d(?:[\d.,٫٬'’ ]*\d)?)(\D*)$/;
/** The prefixes that an amount may have. Any other makes it a name, as in "v1.10". */
const CURRENCY = /^$|\p{Sc}|[%٪]|^([A-Z]{3}|kr|Fr|Ksh|S\/|R[psM]?)[.,]?$/u;
/** An id such as "INV-12", whose hyphen is not a minus sign. */
const ID = /^[A-Z]+-\d+$/;
/** Groups are of three digits, or in India of two before the last three. */
const NOTATIONS = {
  '.': /^(\d*|[1-9]\d{0,2}(?:[,٬'’ ]\d{2,3})*[,٬'’ ]\d{3})(?:[.٫](\d+))?$/,
  ',': /^(\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,(\d+))?$/,
};

/** Arabic, Persian and Indian digits are runs of ten code points that start at 0x…0 or 0x…6. */
function latinDigit(digit: string): string {
  const code = digit.charCodeAt(0);
  return String((code >= 0x966 && code < 0xe00 ? code - 6 : code) % 16);
}

const inLatin = (text: string): string =>
  text
    .replace(/\p{Cf}/gu, '')
    .replace(/\s/g, ' ')
    .replace('−', '-')
    .replace(/(?!\d)\p{Nd}/gu, latinDigit);

export function amountOf(value: unknown): Amount | undefined {
  if (typeof value === 'number') return { unit: '', readings: { '.': value, ',': value } };
  if (typeof value !== 'string' || value.length > MAX_CHARS || ID.test(value)) return undefined;
  const text = inLatin(value).trim();
  const [, before = '', digits, after = ''] = PARTS.exec(text) ?? [];
  if (!digits) return isDecimal(text) ? amountOf(Number(text)) : undefined;
  const [prefix = '', suffix = ''] = [before, after].map((part) => part.replace(/[-+() ]/g, ''));
  if (!CURRENCY.test(prefix)) return undefined;
  // Accountants put a loss in brackets, or its minus sign last.
  const sign = /[-(]/.test(before) || /^-( |$)/.test(after) ? -1 : 1;
  const read = (mark: DecimalMark): number => {
    const [match, whole = '', fraction = ''] = NOTATIONS[mark].exec(digits) ?? [];
    return match ? sign * Number(`${whole.replace(/\D/g, '')}.${fraction}`) : NaN;
  };
  // Keep only a word's first three letters, so that "day" and "days" are one unit.
  const unit = prefix + suffix.replace(/(?<=\p{L}\p{Ll}{2})\p{Ll}+/gu, '');
  return { unit, readings: { '.': read('.'), ',': read(',') } };
}

/** The decimal mark that parses more of the amounts. In a tie, as for "1.200", the locale's. */
export function decimalMarkOf(amounts: (Amount | undefined)[], locale?: string): DecimalMark {
  const fitting = (mark: DecimalMark): number =>
    amounts.filter((amount) => amount && !Number.isNaN(amount.readings[mark])).length;
  const lead = fitting('.') - fitting(',');
  if (lead) return lead > 0 ? '.' : ',';
  return (0.5).toLocaleString(locale).includes(',') ? ',' : '.';
}

/** Whether to align a column as numbers: most cells are amounts, in at most two units. */
export function areAmounts(values: unknown[]): boolean {
  const amounts = values.map(amountOf).filter((amount) => !!amount);
  const read = amounts.filter(({ readings }) => !Object.values(readings).every(Number.isNaN));
  return read.length * 2 > values.length && new Set(read.map(({ unit }) => unit)).size <= 2;
}
