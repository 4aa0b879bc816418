import { css } from 'lit';

export const resultStyles = css`
  .result {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    justify-items: start;
    gap: 0.6em;
  }
  .result :is(pre, details, .attachment, .markdown) {
    inline-size: 100%;
  }
  .result .prose:not(.boxed),
  .result.failure pre {
    padding: 0;
    border-radius: 0;
    background: none;
  }
  .result .prose {
    font: inherit;
  }
  .result .prose:not(.boxed) {
    max-block-size: none;
  }
  /* Text that a table or Markdown will replace appears only if that is slow, to avoid a flash. */
  .result .pending {
    animation: appear 0s 0.5s backwards;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
  .original > summary {
    inline-size: fit-content;
    padding-block: 0.2em;
    font-size: 0.92em;
  }
  .result :is(img, audio) {
    max-inline-size: 100%;
    max-block-size: 32em;
  }
  .attachment {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    justify-items: start;
    gap: 0.3em;
    padding: 0.65em 0.9em;
    border: var(--_line);
    border-radius: var(--_radius);
  }
`;
