import Papa from 'papaparse';
import type { JsonObject } from '../../../core/util/json.js';
import { pacer } from '../../../core/util/pacing.js';
import type { Member } from './members.js';
import { cellOf, cellText } from './records.js';

/** What a spreadsheet would run. Such a cell gets a `'` in front. A negative number is only a number. */
const FORMULA = /^(?!-\d+(\.\d+)?([eE][+-]?\d+)?$)(\s*[=+\-@＝＋－＠]|[\t\r\n])/;
/** Where a list separator is `;` or a tab, a spreadsheet can start a cell inside one of ours. */
const INNER_FORMULA = /([;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])/g;
/** Anything but the characters of plain words, numbers and dates, which cannot call or link to anything. */
const OPERATOR = /[^\p{L}\p{M}\p{N} .,:_@"-]/u;
/** Without a byte order mark, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = '\ufeff';

function line(cells: string[]): string {
  const inert = cells.map((cell) => cell.replace(INNER_FORMULA, "$1'"));
  // Where `;` separates, `-5,1+cmd` is one cell, in which the rest of the line goes on from the number.
  if (inert[0]?.startsWith('-') && inert.slice(1).some((cell) => OPERATOR.test(cell)))
    inert[0] = `'${inert[0]}`;
  // Readers skip an empty line.
  return `${Papa.unparse([inert], { escapeFormulae: FORMULA }) || '""'}\r\n`;
}

export async function toCsv(records: JsonObject[], columns: Member[]): Promise<Blob> {
  const pace = pacer();
  let csv = BYTE_ORDER_MARK + line(columns.map(({ label }) => label));
  for (const record of records) {
    csv += line(columns.map(({ key }) => cellText(cellOf(record, key))));
    await pace();
  }
  return new Blob([csv]);
}
