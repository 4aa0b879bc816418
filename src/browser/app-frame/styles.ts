import { css } from 'lit';

export const frameStyles = css`
  /* As tall as the placeholder that replaces it. It is soon removed, so it must be no scroll anchor. */
  .reserved {
    box-sizing: content-box;
    border: 1px solid transparent;
    overflow-anchor: none;
  }
  .root {
    position: relative;
    display: flex;
    flex-direction: column;
    gap: 0.6em;
  }
  .root:focus {
    outline: none;
  }
  .backdrop,
  .card {
    padding: 0.6em;
    border-radius: var(--_radius);
    background: var(--_bg);
  }
  .card {
    border: var(--_line);
  }
  .header summary {
    display: flex;
    align-items: center;
    gap: 0.6em;
    padding: 0.15em 0.3em;
    border-radius: calc(var(--_radius) / 2);
    list-style: none;
    white-space: nowrap;
  }
  .header summary::before {
    content: '';
    flex: none;
    inline-size: 0.4em;
    block-size: 0.4em;
    border: solid var(--_muted);
    border-width: 0 1.5px 1.5px 0;
    rotate: -45deg;
  }
  .header:dir(rtl) summary::before {
    rotate: 135deg;
  }
  .header[open] summary::before {
    translate: 0 -0.1em;
    rotate: 45deg;
  }
  .header summary > :is(strong, code) {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .header summary > code {
    flex: 1 1 0;
    min-inline-size: 5ch;
  }
  .header pre {
    margin-block-start: 0.5em;
  }
  .status {
    display: flex;
    align-items: center;
    gap: 0.45em;
    color: var(--_muted);
    font-size: 0.92em;
  }
  .dot {
    inline-size: 0.55em;
    block-size: 0.55em;
    border-radius: 50%;
    background: currentColor;
  }
  .status.done .dot {
    color: var(--_success);
  }
  .status:is(.approving, .asking) {
    color: var(--_link);
  }
  .status.failed {
    color: var(--_danger);
  }
  /* The header already has one. */
  .card .inline .toolbar .spinner {
    display: none;
  }
  .card :is(.inline .toolbar, .note) {
    padding-inline-start: 0.3em;
  }
  .vacant {
    display: flex;
    flex-wrap: wrap;
    place-content: center;
    align-items: center;
    gap: 0.6em;
    border: 1px dashed var(--_edge);
    border-radius: var(--_radius);
  }
  .stage {
    display: flex;
    flex-direction: column;
    gap: 0.6em;
  }
  .surface {
    position: relative;
    overflow: clip;
  }
  /* Its height is the app's, as the surface's is. */
  .placeholder {
    box-sizing: content-box;
  }
  .surface.bordered,
  :not(.card) > .placeholder {
    border: var(--_line);
    border-radius: var(--_radius);
  }
  .surface.painted {
    background: var(--_bg);
  }
  iframe {
    display: block;
    inline-size: 100%;
    border: 0;
  }
  /* Transparent and not hidden: a hidden frame gets no animation frames. */
  .surface.waiting iframe {
    opacity: 0;
  }
  .loading {
    position: absolute;
    inset: 0;
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 0.6em;
    color: var(--_muted);
    background: var(--_surface);
  }
  .toolbar,
  .note {
    display: flex;
    align-items: center;
    gap: 0.6em;
    min-block-size: 2.3em;
  }
  .toolbar .label,
  .toolbar strong {
    flex: 1;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  progress {
    flex: 0 1 min(10em, 20%);
    min-inline-size: 3em;
    accent-color: var(--_accent);
  }
  .consent,
  .asking-box {
    position: sticky;
    inset-block-end: 0.5em;
    scroll-margin-block: 0.5em;
  }
  .consent,
  .asking-box,
  .question {
    display: flex;
    flex-direction: column;
    gap: 0.6em;
  }
  .consent,
  .question {
    padding: 0.85em 1em;
    border: 1px solid var(--_accent);
    border-radius: var(--_radius);
    background: var(--_bg);
  }
  .consent > p {
    margin-block-start: -0.5em;
  }
  .consent ul {
    max-block-size: min(22em, 45dvh);
    margin: 0;
    padding: 0.4em 0.9em;
    overflow: auto;
    list-style: none;
    border-radius: var(--_radius);
    /* A shadow shows that more lies below. A cover that scrolls with the rows hides it at the end. */
    background:
      linear-gradient(var(--_surface) 0 0) bottom / 100% 1em no-repeat local,
      linear-gradient(transparent, var(--_edge)) bottom / 100% 1em no-repeat var(--_surface);
  }
  .consent code {
    display: block;
    padding-block: 0.15em;
    /* Stacked accents must not draw over the next row. */
    overflow: clip;
    white-space: break-spaces;
  }
  .consent .worded code {
    font: inherit;
  }
  .consent summary {
    padding-block: 0.2em;
    font-size: 0.92em;
    color: var(--_link);
  }
  /* The fields scroll, so that the buttons stay in view. The margin leaves room for focus rings. */
  .question-body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.9em;
    max-block-size: min(44em, 65dvh);
    margin: -4px;
    padding: 4px;
    overflow: auto;
    /* As in the consent strip, a shadow shows that more lies below. */
    background:
      linear-gradient(var(--_bg) 0 0) bottom / 100% 1.5em no-repeat local,
      linear-gradient(transparent, var(--_edge)) bottom / 100% 1.5em no-repeat;
  }
  #asker + code {
    float: inline-end;
  }
  .question .message {
    clear: both;
    white-space: pre-line;
  }
  .question .issue:empty {
    display: none;
  }
  .visit code {
    display: block;
    margin-block-start: 0.4em;
    padding: 0.5em 0.9em;
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  /* It stays in view under an app that is taller than the window. */
  .notice {
    position: sticky;
    inset-block-end: 0.5em;
    border-radius: var(--_radius);
    background: var(--_bg);
  }
  .notice strong {
    padding-inline-end: 5em;
  }
  .notice > .link {
    position: absolute;
    inset-block-start: 0.7em;
    inset-inline-end: 0.8em;
  }
  [data-answer][aria-disabled] {
    cursor: default;
  }
  /* Scrolling disarms the buttons too. To spare the user a flicker, that shows only on one in use. */
  .button[data-answer][aria-disabled]:is(:not([data-settled] *), :active, :focus-visible) {
    border-color: var(--_border);
    background: var(--_surface);
    color: var(--_muted);
  }

  .stage:popover-open {
    gap: 0;
    inset: 0;
    inline-size: 100vw;
    block-size: 100dvh;
    margin: 0;
    padding: 0;
    border: 0;
    overflow: hidden;
    color: inherit;
    background: var(--_bg);
  }
  .stage.pip:popover-open {
    inset: auto;
    inset-block-end: 1rem;
    inset-inline-end: 1rem;
    inline-size: min(26rem, 100vw - 2rem);
    block-size: min(22rem, 100dvh - 2rem);
    border: var(--_line);
    border-radius: var(--_radius);
    box-shadow: 0 0.5rem 2rem #0004;
  }
  :popover-open .surface {
    flex: 1;
    min-block-size: 0 !important;
    border: 0;
    border-radius: 0;
  }
  :popover-open iframe {
    position: absolute;
    block-size: 100% !important;
  }
  :popover-open .toolbar {
    flex: none;
    order: -1;
    padding: 0.4em 0.75em;
    border-block-end: var(--_line);
  }
  :popover-open :is(.consent, .asking-box, .notice) {
    min-block-size: 0;
    margin: 0.6em;
    overflow: auto;
  }
  /* A long tool name must not squeeze the arguments out of a small pip. */
  :popover-open .consent ul {
    min-block-size: 2.5em;
  }
`;
