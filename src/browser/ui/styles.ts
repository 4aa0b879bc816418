import { css } from 'lit';

/** Shared tokens and controls. `:host` inherits its colours, which `PageTheme` reads. */
export const baseStyles = css`
  :host {
    display: block;
    min-inline-size: 0;
  }
  :host([hidden]),
  [hidden] {
    display: none !important;
  }
  * {
    box-sizing: border-box;
  }
  .root {
    --_bg: var(--mcp-background, light-dark(#fff, #141518));
    --_surface: var(--mcp-surface, color-mix(in srgb, var(--_muted) 6%, var(--_bg)));
    --_text: var(--mcp-text, light-dark(#1b1d22, #e9eaee));
    --_muted: var(--mcp-text-muted, light-dark(#5a606c, #a0a5b1));
    --_border: var(--mcp-border, light-dark(#e1e3e8, #2f323a));
    --_accent: var(--mcp-accent, light-dark(#2f56d3, #8fabff));
    --_on-accent: var(--mcp-accent-text, light-dark(#fff, #10131c));
    --_link: var(--_accent);
    --_danger: var(--mcp-danger, light-dark(#b9261c, #ff9a8f));
    --_success: var(--mcp-success, light-dark(#1a7f37, #56d364));
    --_warning: var(--mcp-warning, light-dark(#b7791f, #e8b45a));
    --_radius: var(--mcp-radius, 8px);
    --_mono: var(--mcp-font-mono, ui-monospace, SFMono-Regular, Menlo, Consolas, monospace);
    --_tint: color-mix(in srgb, var(--_accent) 9%, var(--_bg));
    --_edge: color-mix(in srgb, var(--_muted) 45%, var(--_bg));
    --_line: 1px solid var(--_border);
    color: var(--_text);
    font: var(--mcp-font-size, 0.875rem) / 1.5 var(--mcp-font, system-ui, sans-serif);
    text-align: start;
    white-space: normal;
    overflow-wrap: anywhere;
  }
  /* Derives readable text colours, since a site may set only an accent, or one for both themes. */
  @supports (color: color(from red srgb-linear r g b)) {
    .root {
      --_is-dark: clamp(0, (0.179 - 0.2126 * r - 0.7152 * g - 0.0722 * b) * 1000, 1);
      --_on-accent: var(
        --mcp-accent-text,
        color(from var(--_accent) srgb-linear var(--_is-dark) var(--_is-dark) var(--_is-dark))
      );
      --_link: light-dark(
        oklch(from var(--_accent) min(l, 0.54) c h),
        oklch(from var(--_accent) max(l, 0.72) c h)
      );
    }
  }
  [data-scheme='light'] {
    color-scheme: light;
  }
  [data-scheme='dark'] {
    color-scheme: dark;
  }
  p,
  pre,
  h2,
  h3 {
    margin: 0;
  }
  a {
    color: var(--_link);
  }
  code,
  pre {
    font: 0.92em / 1.55 var(--_mono);
  }
  pre {
    padding: 0.75em 0.9em;
    max-block-size: 26em;
    overflow: auto;
    border-radius: var(--_radius);
    background: var(--_surface);
    white-space: pre-wrap;
    unicode-bidi: plaintext;
  }
  button,
  input,
  select,
  textarea {
    font: inherit;
    color: inherit;
  }
  input,
  select,
  textarea {
    inline-size: 100%;
    min-inline-size: 0;
    padding: 0.4em 0.65em;
    border: 1px solid var(--_edge);
    border-radius: calc(var(--_radius) * 0.75);
    background: var(--_bg);
  }
  ::placeholder {
    color: var(--_muted);
    opacity: 1;
  }
  button,
  summary {
    cursor: pointer;
  }
  .button {
    flex: none;
    padding: 0.3em 0.8em;
    border: 1px solid var(--_edge);
    border-radius: calc(var(--_radius) * 0.75);
    background: var(--_bg);
    font-weight: 500;
  }
  .button:hover {
    background: var(--_surface);
  }
  .button.primary {
    border-color: transparent;
    background: var(--_accent);
    color: var(--_on-accent);
  }
  .link {
    min-block-size: 24px;
    padding: 0 0.2em;
    border: 0;
    background: none;
    color: var(--_link);
    font-size: 0.92em;
  }
  .link:hover {
    text-decoration: underline;
  }
  :focus-visible {
    outline: 2px solid var(--_link);
    outline-offset: 1px;
  }
  .muted {
    color: var(--_muted);
  }
  .actions {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.5em;
  }
  .failure {
    display: grid;
    justify-items: start;
    gap: 0.4em;
    padding: 0.85em 1em;
    border: 1px solid color-mix(in srgb, var(--_danger) 35%, var(--_bg));
    border-radius: var(--_radius);
    background: color-mix(in srgb, var(--_danger) 6%, var(--_bg));
  }
  .failure > strong {
    color: var(--_danger);
  }
  .hint {
    padding: 0.85em 1em;
    border: 1px dashed var(--_edge);
    border-radius: var(--_radius);
  }
  .name {
    font-weight: 600;
    direction: ltr;
  }
  .issue {
    color: var(--_danger);
    font-size: 0.92em;
  }
  .warning {
    padding-inline-start: 0.6em;
    border-inline-start: 3px solid var(--_warning);
    font-size: 0.92em;
  }
  .invitation {
    display: grid;
    justify-items: start;
    gap: 0.5em;
    padding: 0.85em 1em;
    border: var(--_line);
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  /* Leaves room for the Dismiss button. */
  .notice > .invitation > strong {
    margin-inline-end: 5em;
  }
  .invitation .issue strong {
    display: block;
  }
  .invitation form {
    inline-size: 100%;
  }
  .invitation input {
    flex: 1 1 10em;
    max-inline-size: 26em;
  }
  .sign-out {
    align-self: end;
    margin-inline-start: auto;
  }
  .spinner {
    flex: none;
    inline-size: 1em;
    block-size: 1em;
    border: 2px solid var(--_border);
    border-block-start-color: var(--_accent);
    border-radius: 50%;
    /* The spin starts late, so that a quick load spends no time painting the animation. */
    animation: spin 0.9s 0.6s linear infinite;
  }
  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
  .unseen {
    position: absolute;
    inline-size: 1px;
    block-size: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }
  @media (prefers-reduced-motion: reduce) {
    * {
      animation: none !important;
    }
  }
`;
