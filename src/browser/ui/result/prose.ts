// The part of a result's view that loads when there is Markdown to draw.
import { css, html } from 'lit';
import { richMarkdown } from '../markdown.js';
import { adoptStyles } from '../styled-element.js';
import type { Rendition } from './rendition.js';
import { isLong } from './text-kind.js';

const styles = css`
  .long-prose {
    inline-size: 100%;
    max-block-size: 32em;
    padding: 0.75em 0.9em;
    overflow: auto;
    border: var(--_line);
    border-radius: var(--_radius);
  }
`;

export function proseRendition(text: string): Rendition | undefined {
  const drawn = richMarkdown(text);
  const boxed = html`${adoptStyles(styles)}
    <div class="long-prose" tabindex="0">${drawn}</div>`;
  const shown = isLong(text) ? boxed : drawn;
  return drawn && { render: () => shown };
}
