import { css } from 'lit';

export const dataStyles = css`
  .data {
    inline-size: 100%;
  }
  .data :is(dl, dd, ul) {
    margin: 0;
  }
  .data .value {
    unicode-bidi: plaintext;
    white-space: pre-wrap;
  }
  .data summary {
    inline-size: fit-content;
    color: var(--_link);
  }
  .data dl {
    display: grid;
    grid-template-columns: fit-content(40%) minmax(0, 1fr);
    column-gap: 1.25em;
  }
  .data dl > div {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    padding-block: 0.3em;
  }
  .data dl > div + div {
    border-block-start: var(--_line);
  }
  .data dt {
    justify-self: start;
    color: var(--_muted);
  }
  /* Expanded data takes the whole width, so that deep nesting still fits a narrow page. */
  .data dl > :is(.main, :has(> dd > [open])) > * {
    grid-column: 1 / -1;
  }
  .data .main > dt {
    margin-block: 0.2em 0.4em;
    color: inherit;
    font-weight: 600;
  }
  .data :is(details, .main > dd) > dl {
    padding-inline-start: 0.8em;
    border-inline-start: var(--_line);
  }
  .data .items {
    padding-inline-start: 1.2em;
  }
  .data .items > li::marker {
    color: var(--_edge);
  }
  .data .tags {
    display: flex;
    flex-wrap: wrap;
    gap: 0.25em;
    padding: 0;
    list-style: none;
  }
  .data .tags > li {
    padding-inline: 0.45em;
    border: var(--_line);
    border-radius: calc(var(--_radius) / 2);
    white-space: pre-wrap;
  }

  .records {
    --_cell-gap: clamp(0.3em, 1.2cqi, 0.75em);
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5em;
  }
  .records > .button {
    justify-self: end;
  }
  .records > .actions > :first-child {
    margin-inline-end: auto;
  }
  .records [type='search'] {
    flex: 1 1 6em;
    max-inline-size: 20em;
    padding-block: 0.3em;
  }
  .records [aria-disabled='true'] {
    opacity: 0.5;
    cursor: default;
  }
  .scroller {
    position: relative;
    overflow-x: auto;
    border: var(--_line);
    border-radius: var(--_radius);
  }
  .records table {
    inline-size: 100%;
    border-collapse: collapse;
    font: inherit;
    color: inherit;
    overflow-wrap: normal;
  }
  .records th {
    padding: 0;
    background: var(--_surface);
    text-align: start;
  }
  .records th > button {
    inline-size: 100%;
    padding: 0.4em var(--_cell-gap);
    border: 0;
    background: none;
    font-weight: 600;
    text-align: inherit;
    white-space: nowrap;
    outline-offset: -2px;
  }
  .records th > button:hover,
  .records [aria-sort] > button {
    color: var(--_link);
  }
  /* aria-sort already tells a screen reader, so the arrow has no text. */
  .records [aria-sort] > button::after {
    content: '';
    display: inline-block;
    inline-size: 0.4em;
    block-size: 0.4em;
    margin-inline-start: 0.25em;
    border: solid;
    border-width: 1.5px 0 0 1.5px;
    rotate: 45deg;
  }
  .records [aria-sort='descending'] > button::after {
    translate: 0 -0.25em;
    rotate: 225deg;
  }
  .records td {
    padding: 0.35em var(--_cell-gap);
    border-block-start: var(--_line);
    text-align: start;
    vertical-align: top;
  }
  .records .pick {
    inline-size: 0;
    padding-inline-end: 0;
  }
  .pick > input {
    inline-size: 1.1em;
    block-size: 1.1em;
    margin: 0;
    vertical-align: -0.15em;
    accent-color: var(--_accent);
  }
  .selectable {
    cursor: pointer;
  }
  .selectable:hover {
    background: var(--_surface);
  }
  .selectable:has(:checked) {
    background: var(--_tint);
  }
  .records .numeric {
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
  .records td > .value {
    white-space: pre;
  }
  .records summary {
    white-space: nowrap;
  }
  .records td > :is(.long, details[open]) {
    display: block;
    min-inline-size: 18em;
    overflow-wrap: anywhere;
  }
  .records td > .long {
    white-space: pre-wrap;
  }
  .records td > .tags {
    inline-size: max-content;
    max-inline-size: 20em;
  }
`;
