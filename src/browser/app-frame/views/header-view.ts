// The card's first line: which tool, on which server, and how far the call has got.
import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { endingOf, errorOf } from '../../../core/call/state.js';
import { clip, oneLine } from '../../../core/util/text.js';
import type { FrameController } from '../controller.js';
import { toolLabel } from '../settings.js';

const MAX_ARGUMENT_CHARS = 20_000;

export function headerView(
  { call, app, stage, settings, server }: FrameController,
  isOpen: boolean,
  onToggle: (isOpen: boolean) => void,
): TemplateResult {
  const { t, serverTitle, effect } = settings;
  const args = call.input ?? call.partialInput;
  const ending = errorOf(call)?.effect ?? endingOf(call, effect);
  const hasSpinner = stage === 'streaming' || stage === 'running';
  const label = stage && t(stage === 'cancelled' ? `ending-${ending}` : `stage-${stage}`);
  const json = (): string =>
    args && Object.keys(args).length
      ? clip(JSON.stringify(args, null, 2), MAX_ARGUMENT_CHARS)
      : t('consentNoArguments');
  return html`<details
    class="header"
    part="header"
    @toggle=${({ target }: Event) => onToggle((target as HTMLDetailsElement).open)}
  >
    <summary>
      <strong dir="auto">${toolLabel(settings, app.target)}</strong>
      <code class="muted">${oneLine(serverTitle || server || '', 80)}</code>
      ${stage ? html`<span class="status ${stage}"><span class=${hasSpinner ? 'spinner' : 'dot'}></span>${label}</span>` : nothing}
    </summary>
    ${isOpen ? html`<pre tabindex="0" dir="ltr">${guard([args], json)}</pre>` : nothing}
  </details>`;
}
