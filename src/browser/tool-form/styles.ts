import { css } from 'lit';

export const toolFormStyles = css`
  .root,
  .call {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    outline: none;
  }
  .root {
    gap: 1em;
  }
  .backdrop {
    padding: 0.6em;
    border-radius: var(--_radius);
    background: var(--_bg);
  }
  .recorded {
    margin-block-end: 0.5em;
  }
  mcp-app-frame {
    scroll-margin-block: 1em 10em;
  }
  .replaced > mcp-app-frame::part(result) {
    display: none;
  }

  /* Short fields stand side by side where there is room. */
  .plain .members {
    grid-template-columns: repeat(auto-fill, minmax(min(15em, 100%), 1fr));
    align-items: start;
  }
  .plain .members > :has(textarea, .field, .options, .add, .field-action) {
    grid-column: 1 / -1;
  }
  .plain .field > :is(select, input:not([type='checkbox'])) {
    block-size: 2.5em;
  }
  /* A form without fields has nothing to reset. */
  .plain .form:not(:has(.fields :is(input, textarea, select, button))) .reset {
    display: none;
  }
`;
