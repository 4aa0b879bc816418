import Papa from 'papaparse';
import type { JsonObject } from '../../core/json.js';
import { pacer } from '../../core/pacing.js';
import type { Member } from './members.js';
import { cellOf, cellText } from './records.js';

/** What a spreadsheet would run. Such a cell gets a `'` in front. A negative number is only a number. */
const FORMULA = /^(?!-\d+(\.\d+)?([eE][+-]?\d+)?$)(\s*[=+\-@＝＋－＠]|[\t\r\n])/;
/** Without it, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = '\ufeff';

const line = (cells: string[]): string =>
  `${Papa.unparse([cells], { escapeFormulae: FORMULA })}\r\n`;

export async function toCsv(records: JsonObject[], columns: Member[]): Promise<Blob> {
  const pace = pacer();
  let csv = BYTE_ORDER_MARK + line(columns.map(({ label }) => label));
  for (const record of records) {
    csv += line(columns.map(({ key }) => cellText(cellOf(record, key))));
    await pace();
  }
  return new Blob([csv]);
}
