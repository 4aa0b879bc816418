// The position of each header and row. Heights are fixed, in em, so no row has to be measured.
import type { Group } from './groups.js';

export const HEADER_EM = 2.5;
export const FAILURE_EM = 11;
export const ROW_EM = 3.75;

export interface Section {
  group: Group;
  open: boolean;
  top: number;
  /** From the section's top to its first row. */
  lead: number;
  rows: number;
  height: number;
}

/** A position in the list. `row` is -1 for the section's header. */
export interface Place {
  section: Section;
  row: number;
}

export function layOut(groups: Group[], collapsed: ReadonlySet<string>): Section[] {
  let top = 0;
  const shown = groups.filter(({ parent }) => !parent || !collapsed.has(parent));
  return shown.map((group) => {
    const open = !collapsed.has(group.key);
    const lead = HEADER_EM + (open && group.error ? FAILURE_EM : 0);
    const rows = open ? group.entries.length : 0;
    const section = { group, open, top, lead, rows, height: lead + rows * ROW_EM };
    top += section.height;
    return section;
  });
}

/** The indexes of a section's rows that lie between two offsets. */
export function rowsBetween({ top, lead, rows }: Section, from: number, to: number): number[] {
  const first = Math.max(0, Math.floor((from - top - lead) / ROW_EM));
  const end = Math.min(rows, Math.ceil((to - top - lead) / ROW_EM));
  return Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);
}

/** The place `by` steps away, where a header counts as a row. It stops at the list's ends. */
export function step(sections: Section[], from: Place, by: number): Place {
  let index = sections.indexOf(from.section);
  let row = from.row + by;
  while (row < -1 && index > 0) row += sections[--index]!.rows + 1;
  while (row >= sections[index]!.rows && index < sections.length - 1)
    row -= sections[index++]!.rows + 1;
  const section = sections[index]!;
  return { section, row: Math.max(-1, Math.min(row, section.rows - 1)) };
}
