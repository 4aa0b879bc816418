import { css } from 'lit';
import { HEADER_EM, FAILURE_EM, ROW_EM } from './list/layout.js';

export const catalogStyles = css`
  .root {
    --_pane-height: var(--mcp-list-height, calc(100vh - var(--mcp-sticky-top, 0px)));
    position: relative;
    container-type: inline-size;
    /* A size container ignores its content's width, and would collapse in a flex row. */
    contain-intrinsic-inline-size: 20em;
    display: flex;
    flex-direction: column;
    block-size: 100%;
    max-block-size: inherit;
    border: var(--_line);
    border-radius: var(--_radius);
    background: var(--_bg);
    overflow: clip;
  }
  .panes {
    flex: 1;
    min-block-size: 0;
    overflow: auto;
  }
  .side {
    display: flex;
    flex-direction: column;
    max-block-size: var(--mcp-list-height, min(46em, 90vh));
  }
  .side:focus {
    outline-offset: -2px;
  }
  .has-detail .side {
    max-block-size: var(--mcp-list-height, min(26em, 60vh));
    border-block-end: 4px solid var(--_border);
  }
  .detail {
    min-inline-size: 0;
    scroll-margin-block-start: var(--mcp-sticky-top, 0px);
  }
  @container (width < 46em) {
    /* When the panes stack and nothing is selected, show only a single server's overview. */
    .panes:not(.has-detail) .detail > :not(.describe:not(.many)) {
      display: none;
    }
    /* Reserves height while the detail view's code loads, so that the page can scroll to it. */
    .has-detail .detail > .note {
      min-block-size: 60vh;
      align-content: start;
    }
    .panes:not(.has-detail) .describe {
      border-block-start: 4px solid var(--_border);
    }
  }
  @container (min-width: 46em) {
    .panes {
      display: grid;
      grid-template: minmax(0, 1fr) / clamp(18em, 36%, 26em) minmax(0, 1fr);
      overflow: visible;
    }
    .panes .side {
      position: sticky;
      inset-block-start: var(--mcp-sticky-top, 0px);
      max-block-size: var(--_pane-height);
      border-block-end: 0;
    }
    .detail {
      overflow: auto;
      border-inline-start: var(--_line);
    }
  }

  .controls {
    display: grid;
    gap: 0.6em;
    padding: 0.75em;
    border-block-end: var(--_line);
  }
  .controls .actions:not(:has(*)) {
    display: none;
  }

  .list {
    min-block-size: 0;
    overflow: hidden auto;
    overflow-anchor: none;
    scrollbar-width: thin;
  }
  .canvas {
    position: relative;
  }
  .group,
  .row {
    position: absolute;
    inset-inline: 0;
  }
  .header,
  .row button {
    inline-size: 100%;
    padding: 0 0.85em;
    border: 0;
    text-align: start;
    outline-offset: -2px;
  }
  .bar {
    position: sticky;
    inset-block-start: 0;
    z-index: 1;
    display: flex;
    block-size: ${HEADER_EM}em;
    border-block-end: var(--_line);
    background: var(--_surface);
  }
  .header {
    display: flex;
    align-items: center;
    gap: 0.55em;
    min-inline-size: 0;
    background: none;
  }
  .about {
    flex: none;
    padding-inline: 0.4em 0.9em;
    color: var(--_muted);
    outline-offset: -2px;
    text-decoration: underline;
  }
  .about:is(:hover, [aria-current]) {
    color: var(--_text);
  }
  .kind .bar {
    background: var(--_bg);
  }
  .kind .header strong {
    color: var(--_muted);
    font-size: 0.82em;
    letter-spacing: 0.05em;
    text-transform: uppercase;
  }
  .header::before {
    content: '';
    flex: none;
    inline-size: 0.4em;
    block-size: 0.4em;
    border: solid var(--_muted);
    border-width: 0 1.5px 1.5px 0;
    translate: 0 -0.1em;
    rotate: 45deg;
  }
  .header[aria-expanded='false']::before {
    rotate: -45deg;
  }
  .header[aria-expanded='false']:dir(rtl)::before {
    rotate: 135deg;
  }
  .header code {
    flex: 1 1 0;
    min-inline-size: 5ch;
  }
  .count {
    flex: none;
    margin-inline-start: auto;
    color: var(--_muted);
    font-variant-numeric: tabular-nums;
  }
  .row button {
    display: block;
    block-size: ${ROW_EM}em;
    border-inline-start: 2px solid transparent;
    background: none;
  }
  .row button:hover {
    background: var(--_surface);
  }
  .row [aria-current],
  .row [aria-current]:hover {
    border-color: var(--_accent);
    background: var(--_tint);
  }
  .line {
    display: flex;
    align-items: center;
    gap: 0.45em;
  }
  .line.muted {
    font-size: 0.92em;
  }
  .header > :not(.count),
  .line > :not(.badge) {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .line .title {
    flex: 1 1 0;
    font-size: 0.92em;
  }
  .line .name + .badge {
    margin-inline-start: auto;
  }
  .from {
    flex: none;
    max-inline-size: 40%;
    color: var(--_text);
  }
  .badge {
    flex: none;
    padding: 0 0.5em;
    border: var(--_line);
    border-radius: 1em;
    color: var(--_muted);
    font-size: 0.78em;
    white-space: nowrap;
  }
  .badge.app {
    border-color: color-mix(in srgb, var(--_accent) 40%, transparent);
    color: var(--_link);
  }
  .badge.destructive,
  .badge.faulty {
    border-color: color-mix(in srgb, var(--_danger) 40%, transparent);
    color: var(--_danger);
  }
  mark {
    border-radius: 2px;
    background: color-mix(in srgb, var(--_accent) 24%, var(--_bg));
    color: var(--_text);
  }
  .notice {
    display: flex;
    flex-direction: column;
    align-items: start;
    justify-content: center;
    gap: 0.4em;
    block-size: ${FAILURE_EM}em;
    padding: 0.4em 0.85em;
  }
  .notice p {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 6;
    overflow: hidden;
    color: var(--_danger);
    font-size: 0.88em;
    line-height: 1.4;
  }
  .notice.calm p {
    color: var(--_muted);
  }
  .notice strong {
    display: block;
  }
  .blank {
    display: grid;
    justify-items: center;
    gap: 0.75em;
    padding: 3em 1.5em;
    color: var(--_muted);
    text-align: center;
  }
  .side > :is(.failure, .invitation),
  .detail > :is(.failure, .warning) {
    margin: 0.75em;
  }
  @media (forced-colors: active) {
    .row button:not([aria-current]) {
      border-color: Canvas;
    }
    .row [aria-current] {
      border: 2px solid Highlight;
    }
  }
`;
