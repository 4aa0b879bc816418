import { css } from 'lit';
import { referenceStyles } from '../reference-styles.js';

export const formStyles = css`
  ${referenceStyles}
  .form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1em;
    padding: clamp(0.7em, 2cqi, 1.1em);
    border: var(--_line);
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  .form h3 {
    flex: 1;
    margin: 0;
    font-size: 1em;
    font-weight: 650;
  }
  .fields {
    display: contents;
  }
  .field,
  .members {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.3em;
  }
  .field.bare:not(:has(input, textarea, select, button, .issue)) {
    display: none;
  }
  .members {
    gap: 0.9em;
    margin-block: 0.3em;
    padding-inline-start: min(1em, 2cqi);
    border-inline-start: 2px solid var(--_border);
  }
  .members.top {
    margin: 0;
    padding: 0;
    border: 0;
  }
  .field-label {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.2em 0.6em;
    font-weight: 600;
  }
  /* A row of a list, with its Remove button beside it. */
  .field-row {
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
  }
  .members > .field-row + .field-row {
    margin-block-start: -0.5em;
  }
  .field-switch {
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    gap: 0 0.6em;
  }
  .field-switch > input {
    order: -1;
  }
  .field-row > .field-notes {
    grid-column: 1 / -1;
  }
  .field-switch > .field-notes {
    grid-column: 2;
  }
  .field-label .required {
    color: var(--_muted);
    font-weight: 400;
  }
  .options {
    display: flex;
    flex-wrap: wrap;
    gap: 0.2em 1.2em;
  }
  .options label {
    display: flex;
    align-items: center;
    gap: 0.4em;
    min-block-size: 24px;
  }
  .field [type='checkbox'] {
    flex: none;
    inline-size: 1.15em;
    block-size: 1.15em;
    margin: 0;
    accent-color: var(--_accent);
  }
  .field-actions {
    display: flex;
    flex-wrap: wrap;
    gap: 0 0.5em;
    margin-inline-start: auto;
  }
  .link.field-action {
    color: var(--_muted);
    font-size: 0.85em;
    font-weight: 400;
  }
  .link.field-action:hover {
    color: var(--_link);
  }
  .help,
  .state {
    color: var(--_muted);
    font-size: 0.88em;
  }
  .help {
    white-space: pre-line;
  }
  .state {
    font-style: italic;
  }
  .add {
    justify-self: start;
    font-size: 0.9em;
  }
  .key {
    flex: 0 1 14em;
    font-weight: 400;
  }
  .key,
  .json {
    font: 0.92em / 1.55 var(--_mono);
  }
  textarea {
    field-sizing: content;
    min-block-size: 4.5em;
    max-block-size: 26em;
    resize: vertical;
  }
  [aria-invalid='true'] {
    border-color: var(--_danger);
  }
`;
