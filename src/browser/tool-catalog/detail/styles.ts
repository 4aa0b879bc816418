import { css } from 'lit';

export const describeStyles = css`
  .describe {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1.4em;
    padding: clamp(0.9em, 2.5cqi, 1.75em);
  }
  .heading-block {
    display: grid;
    gap: 0.4em;
  }
  h2 {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 0.6em;
    font-size: 1.35em;
  }
  h2 code {
    font-weight: 650;
  }
  h2 span {
    font-size: 0.78em;
    font-weight: 400;
  }
  .icon {
    inline-size: 1.1em;
    block-size: 1.1em;
    object-fit: contain;
    align-self: center;
  }
  h3 {
    margin-block-end: 0.4em;
    font-size: 1em;
    font-weight: 650;
  }

  h2 bdi {
    font-weight: 650;
  }
  .copy-link {
    margin-inline-start: auto;
  }
  .heading-block .actions:not(:has(*)) {
    display: none;
  }

  .counts {
    display: flex;
    flex-wrap: wrap;
    gap: 0.6em;
    margin: 0;
  }
  .counts div {
    display: flex;
    flex-direction: column-reverse;
    min-inline-size: 6.5em;
    padding: 0.55em 0.9em;
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  .counts dt {
    color: var(--_muted);
  }
  .counts dd {
    margin: 0;
    font-size: 1.4em;
    font-weight: 650;
    line-height: 1.25;
  }
  .many {
    align-content: start;
    max-block-size: var(--_pane-height);
    overflow: auto;
  }
  .cards {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(17em, 100%), 1fr));
    gap: 0.8em;
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .cards li {
    position: relative;
    display: flex;
    flex-direction: column;
    gap: 0.4em;
    padding: 0.9em 1em;
    border: var(--_line);
    border-radius: var(--_radius);
    content-visibility: auto;
    contain-intrinsic-block-size: auto 5em;
  }
  .cards li:hover {
    border-color: var(--_accent);
  }
  .cards h3 {
    display: flex;
    align-items: baseline;
    gap: 0.5em;
    margin: 0;
  }
  .cards button {
    padding: 0;
    border: 0;
    background: none;
    text-align: start;
  }
  /* The whole card is the button. */
  .cards button::after {
    content: '';
    position: absolute;
    inset: 0;
  }
  .cards .version {
    flex: none;
    font-weight: 400;
  }
  .cards .counts {
    gap: 0 1em;
    margin-block-start: auto;
  }
  .cards .counts div {
    flex-direction: row;
    gap: 0.35em;
    min-inline-size: 0;
    padding: 0;
    background: none;
  }
  .cards .counts dd {
    font-size: 1em;
    line-height: inherit;
  }

  .facts code {
    padding: 0.05em 0.35em;
    border-radius: 4px;
    background: var(--_surface);
    color: var(--_text);
    unicode-bidi: plaintext;
  }

  .facts {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.3em;
    color: var(--_muted);
    font-size: 0.92em;
  }

  .source {
    position: relative;
    border-block-start: var(--_line);
  }
  .source summary {
    margin-inline-end: 7em;
    padding-block: 0.6em;
    font-weight: 600;
  }
  .source summary code {
    margin-inline-start: 0.4em;
    font-weight: 400;
  }
  .source pre {
    margin-block-end: 0.8em;
  }
  .source > .link {
    position: absolute;
    inset-block-start: 0.5em;
    inset-inline-end: 0;
  }
`;
