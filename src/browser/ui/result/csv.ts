import Papa from 'papaparse';
import type { JsonObject } from '../../../core/util/json.js';
import { pacer } from '../../../core/util/pacing.js';
import type { Member } from './members.js';
import { cellOf, cellText } from './records.js';

/** A cell that a spreadsheet would run as a formula, so it gets a `'`. Not a negative number. */
const FORMULA = /^(?!-\d+(\.\d+)?([eE][+-]?\d+)?$)(\s*[=+\-@＝＋－＠]|[\t\r\n])/;
/** A spreadsheet that splits at `;` or a tab could find a formula in the middle of a cell. */
const INNER_FORMULA = /([;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])/g;
/** Any character that a formula could use to call or link. Words, numbers and dates have none. */
const OPERATOR = /[^\p{L}\p{M}\p{N} .,:_@"-]/u;
/** Without a byte order mark, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = '\ufeff';

function line(cells: string[]): string {
  const inert = cells.map((cell) => cell.replace(INNER_FORMULA, "$1'"));
  // A spreadsheet that splits at `;` reads the line `-5,1+cmd` as one cell, and so as a formula.
  if (inert[0]?.startsWith('-') && inert.slice(1).some((cell) => OPERATOR.test(cell)))
    inert[0] = `'${inert[0]}`;
  // Write `""` for a single empty cell, because CSV readers skip an empty line.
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
