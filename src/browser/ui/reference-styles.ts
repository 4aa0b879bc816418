import { css } from 'lit';

/** What the catalog and a form both draw, and a frame without a question does not. */
export const referenceStyles = css`
  .chip {
    padding: 0.2em 0.75em;
    border: var(--_line);
    border-radius: 1em;
    background: none;
    color: var(--_muted);
    font-size: 0.9em;
  }
  .chip[aria-pressed='true'] {
    border-color: var(--_accent);
    background: var(--_tint);
    color: var(--_text);
  }
  @media (forced-colors: active) {
    .chip[aria-pressed='true'] {
      border: 2px solid Highlight;
    }
  }
  .signature {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.2em 0.6em;
  }
  .signature code {
    unicode-bidi: plaintext;
  }
  .required {
    font-size: 0.85em;
    font-weight: 600;
  }
`;
