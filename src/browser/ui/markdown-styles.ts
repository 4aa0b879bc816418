import { css } from 'lit';

export const markdownStyles = css`
  .markdown > * {
    margin-block: 0 0.6em;
  }
  .markdown > :last-child {
    margin-block-end: 0;
  }
  .markdown :is(p, li) {
    white-space: pre-line;
  }
  .verbatim {
    white-space: pre-wrap;
  }
  .markdown .heading {
    font-weight: 650;
  }
  .markdown * + .heading {
    margin-block-start: 1em;
  }
  .markdown :is(ul, ol) {
    padding-inline-start: 1.4em;
    white-space: normal;
  }
  .markdown code {
    padding: 0.05em 0.35em;
    border-radius: 4px;
    background: var(--_surface);
    color: var(--_text);
    unicode-bidi: plaintext;
  }
  .markdown blockquote {
    margin-inline: 0;
    padding-inline-start: 0.9em;
    border-inline-start: 2px solid var(--_border);
  }
  .markdown img {
    max-inline-size: 100%;
  }
  .markdown table {
    display: block;
    overflow-x: auto;
    border-collapse: collapse;
    overflow-wrap: normal;
  }
  .markdown :is(th, td) {
    padding: 0.25em 0.6em;
    border: var(--_line);
    text-align: start;
  }
  .markdown hr {
    border: 0;
    border-block-start: var(--_line);
  }
`;
