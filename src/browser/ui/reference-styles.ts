import { css } from 'lit';

/** Styles that the catalog and forms share. A frame needs them only for an elicitation's form. */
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
