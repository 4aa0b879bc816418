// A tool call's arguments with the form's own labels, for the consent prompt.
import { oneLine } from '../../core/util/text.js';
import { MAX_LISTED_ITEMS, type ConsentRow } from '../app-frame/views/consent-rows.js';
import { plainChoice } from '../ui/form/choice-controls.js';
import type { Field } from '../ui/form/field.js';
import { fieldLabel, type Fields } from '../ui/form/overlay.js';
import type { Translate } from '../ui/strings.js';

export function wordedRows(root: Field, fields: Fields, t: Translate): ConsentRow[] {
  function rowsOf(field: Field, label: string): ConsentRow[] {
    const { content, shape, editor } = field;
    const row = (text: string): ConsentRow[] => [
      { label: [label], value: [text || `(${t('emptyValue')})`] },
    ];
    const inside = (name: string): string => (label ? `${label} › ${name}` : name);
    if (!content) return [];
    switch (content.kind) {
      case 'unfinished':
        return [];
      case 'null':
        return row('');
      case 'choice':
        return row(content.value === null ? '' : plainChoice(t, shape, content.value));
      case 'branch':
        return rowsOf(content.field, label);
      case 'list': {
        const { length } = content.items;
        if (!length) return row('');
        if (length > MAX_LISTED_ITEMS) return row(t('itemCount', { count: length }));
        return content.items.flatMap((item, i) =>
          rowsOf(item, length > 1 ? t('rowOf', { name: label, number: i + 1 }) : label),
        );
      }
      case 'object': {
        const rows = [
          ...content.fields.flatMap((each) => rowsOf(each, inside(fieldLabel(each, fields)))),
          ...content.extras.flatMap((each) => rowsOf(each, inside(each.name))),
        ];
        return rows.length || !label ? rows : row('');
      }
      default:
        // Show the time in the user's zone, as the date picker does.
        if (editor === 'datetime-local')
          return row(oneLine(new Date(content.text).toLocaleString()));
        return row(content.text.replaceAll('\n', ' ↵ '));
    }
  }
  return rowsOf(root, '');
}
