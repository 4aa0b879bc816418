// The card's first line: which tool, on which server, and how far the call has got.
import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { CallStage } from '../../core/call/stage-of.js';
import type { Ending } from '../../core/effect.js';
import type { JsonObject } from '../../core/json.js';
import { clip, oneLine } from '../../core/text.js';
import type { Translate } from '../../ui/strings.js';

const MAX_ARGUMENT_CHARS = 20_000;

export interface HeaderModel {
  title: string;
  server: string | undefined;
  stage: CallStage | undefined;
  /** What a cancelled call is shown as. */
  ending: Ending;
  args: JsonObject | undefined;
  isOpen: boolean;
  t: Translate;
  onToggle(isOpen: boolean): void;
}

export function headerView({
  title,
  server,
  stage,
  ending,
  args,
  isOpen,
  t,
  onToggle,
}: HeaderModel): TemplateResult {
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
      <strong dir="auto">${title}</strong>
      <code class="muted">${oneLine(server ?? '', 80)}</code>
      ${stage ? html`<span class="status ${stage}"><span class=${hasSpinner ? 'spinner' : 'dot'}></span>${label}</span>` : nothing}
    </summary>
    ${isOpen ? html`<pre tabindex="0" dir="ltr">${guard([args], json)}</pre>` : nothing}
  </details>`;
}
