import { css } from 'lit';

/** What only the view of a tool, a resource or a prompt needs. It loads with that view. */
export const entryStyles = css`
  .examples {
    max-block-size: 9em;
    padding: 3px;
    overflow: auto;
  }
  .examples [aria-current] {
    border-color: var(--_accent);
    color: var(--_accent);
  }
  .answer {
    scroll-margin-block: 1em 10em;
  }
  .answer,
  .message {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.9em;
  }
  .message {
    gap: 0.35em;
    padding-inline-start: 0.9em;
    border-inline-start: 3px solid var(--_border);
  }
  .message.user {
    border-color: var(--_accent);
  }

  .tree {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .tree > li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.25em;
    padding-block: 0.65em;
    border-block-start: var(--_line);
  }
  .tree .markdown {
    color: var(--_muted);
  }
  .nested > summary {
    padding-block: 0.2em;
    color: var(--_link);
    font-size: 0.92em;
  }
  .nested > .tree {
    padding-inline-start: min(1em, 2cqi);
    border-inline-start: var(--_line);
  }
  .nested > .tree > :first-child {
    border: 0;
  }
`;
