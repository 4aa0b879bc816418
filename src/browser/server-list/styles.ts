import { css } from 'lit';

export const serverListStyles = css`
  .root,
  .add,
  .add form,
  .prompt,
  .server {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6em;
  }
  .root {
    gap: 1.25em;
    container-type: inline-size;
  }
  ul,
  .blank {
    margin: 0;
    padding: 0;
    border: var(--_line);
    border-radius: var(--_radius);
    background: var(--_bg);
  }
  .blank {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 0.5em;
    padding: 1.5em 1em;
    color: var(--_muted);
  }
  .server {
    --_state: var(--_edge);
    padding: 0.85em 1em;
  }
  .server + .server {
    border-block-start: var(--_line);
  }
  [data-status='ready'] {
    --_state: var(--_success);
  }
  [data-status='signed-out'] {
    --_state: var(--_warning);
  }
  [data-status='error'] {
    --_state: var(--_danger);
  }
  .head {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto auto;
    align-items: center;
    gap: 0.2em 1em;
  }
  .names {
    display: grid;
    justify-items: start;
  }
  .status {
    display: flex;
    align-items: center;
    gap: 0.45em;
    color: var(--_muted);
    font-size: 0.92em;
  }
  .status::before {
    content: '';
    flex: none;
    border: 0.28em solid var(--_state);
    border-radius: 50%;
  }
  .switch {
    appearance: none;
    display: flex;
    inline-size: 40px;
    block-size: 24px;
    margin: 0;
    padding: 3px;
    border-color: var(--_muted);
    border-radius: 12px;
    color: var(--_muted);
    cursor: pointer;
  }
  .switch::before {
    content: '';
    border: 8px solid;
    border-radius: 50%;
  }
  .switch:checked {
    justify-content: end;
    border-color: transparent;
    background: var(--_accent);
    color: var(--_on-accent);
  }
  .server > .actions {
    column-gap: 0.9em;
  }
  .remove {
    margin-inline-start: auto;
    color: var(--_muted);
  }
  .remove:hover {
    color: var(--_danger);
  }
  summary {
    inline-size: fit-content;
    min-block-size: 24px;
    color: var(--_muted);
  }
  .prompt {
    padding: 0.85em 1em;
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  .danger {
    border-color: var(--_danger);
    color: var(--_danger);
  }
  .credential {
    display: flex;
    flex-wrap: wrap;
    gap: 0.4em 0.6em;
  }
  .credential label {
    display: grid;
    flex: 1 1 13em;
    gap: 0.15em;
  }
  .credential p {
    flex-basis: 100%;
    font-size: 0.92em;
  }
  .tools {
    max-block-size: 22em;
    overflow: auto;
  }
  .tool {
    display: grid;
    grid-template-columns: auto fit-content(50%) minmax(0, 1fr);
    align-items: center;
    gap: 0 0.6em;
    padding: 0.3em;
    border-radius: calc(var(--_radius) * 0.5);
    cursor: pointer;
  }
  .tool:hover {
    background: var(--_surface);
  }
  .tool input {
    inline-size: 1.1em;
    block-size: 1.1em;
    margin: 0;
    accent-color: var(--_accent);
  }
  .tool span {
    overflow: hidden;
    font-size: 0.92em;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .allowed ul {
    border: 0;
  }
  .allowed li {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 0.8em;
    overflow-wrap: anywhere;
  }
  .line {
    display: flex;
    gap: 0.5em;
  }
  .line .spinner {
    align-self: center;
  }
  .offered {
    flex: initial;
  }
  .offered::before {
    content: '+';
    color: var(--_muted);
  }
  @container (max-width: 26em) {
    .status {
      grid-row: 2;
    }
    .head {
      grid-template-columns: minmax(0, 1fr) auto;
    }
    .tool {
      grid-template-columns: auto minmax(0, 1fr);
    }
    .tool span {
      grid-column: 2;
    }
  }
`;
