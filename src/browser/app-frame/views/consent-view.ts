// The strip that asks for permission. It is drawn beside the app, where the app cannot reach it.
import { html, nothing, render, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { ref } from 'lit/directives/ref.js';
import type { ApprovalRequest, ConsentDialog } from '../../../core/call/consent.js';
import { clip } from '../../../core/util/text.js';
import { saveFile } from '../../ui/files.js';
import type { Translate } from '../../ui/strings.js';
import type { RunSeries } from '../settings.js';
import { answerGuard } from './answer-guard.js';
import { previewOf, rowsOf, shortened, unmasked, type ConsentRow } from './consent-rows.js';

/** Drawing more would stall the page, so a longer value is offered as a file. */
const MAX_WHOLE_CHARS = 200_000;

function titleOf(request: ApprovalRequest, t: Translate, serverTitle?: string): string {
  const server = unmasked(shortened(serverTitle || request.server)) || t('unnamedServer');
  if (request.kind === 'message') return t('consentMessage', { server });
  if (request.kind === 'link') return t('consentLink', { server });
  if (request.kind === 'download') return t('consentDownload', { server });
  const tool = unmasked(shortened(request.name));
  return t(request.caller === 'app' ? 'consentAppTool' : 'consentTool', { server, tool });
}

function rowView({ label, value }: ConsentRow, t: Translate, dir: 'ltr' | 'auto'): TemplateResult {
  const [name, text] = [previewOf(label), previewOf(value)];
  const line = html`<code dir=${dir}
    >${name && html`<bdi dir=${dir} class="muted">${unmasked(name)}: </bdi>`}${unmasked(text)}</code
  >`;
  const isWhole = name === label.join('') && text === value.join('');
  if (isWhole) return html`<li>${line}</li>`;

  const whole = `${label.join('')}${name && ': '}${value.join('')}`;
  // Drawn only when it is opened, since the values together can run to megabytes.
  const onToggle = ({ target }: Event): void => {
    const details = target as HTMLDetailsElement;
    const save = (): void => saveFile('value.txt', whole, details.ownerDocument);
    const view = html`<code dir="ltr">${unmasked(clip(whole, MAX_WHOLE_CHARS))}</code>`;
    const download = html`<button class="button" @click=${save}>${t('download')}</button>`;
    render([whole.length > MAX_WHOLE_CHARS ? download : nothing, view], details);
  };
  return html`<li>
    ${line}
    <details @toggle=${onToggle}>
      <summary>${t('consentShortened', { count: whole.length.toLocaleString() })}</summary>
    </details>
  </li>`;
}

function detailView(request: ApprovalRequest, t: Translate): unknown {
  const rows = rowsOf(request);
  if (!rows.length) return html`<p class="muted">${t('consentNoArguments')}</p>`;
  const count = t(request.kind === 'download' ? 'consentFiles' : 'consentValues', {
    count: rows.length,
  });
  // The list can scroll, so the count tells the user how much there is.
  return html`${rows.length > 1 ? html`<p class="muted">${count}</p>` : nothing}
    <ul tabindex="0">
      ${rows.map((row) => rowView(row, t, 'ltr'))}
    </ul>`;
}

/** Shows the arguments with the form's labels. The exact ones are in a `<details>` below. */
function wordedView(request: ApprovalRequest, rows: ConsentRow[], t: Translate): TemplateResult {
  return html`<ul class="worded" tabindex="0" ?hidden=${!rows.length}>
      ${rows.map((row) => rowView(row, t, 'auto'))}
    </ul>
    <details @toggle=${({ target }: Event) => reveal((target as Element).parentElement!)}>
      <summary>${t('consentExact')}</summary>
      <p>${titleOf(request, t)}</p>
      ${detailView(request, t)}
    </details>`;
}

/** Scrolls the prompt into view, since the form's button may be at the bottom of the window. */
const reveal = (prompt: Element | undefined): void =>
  queueMicrotask(() => prompt?.scrollIntoView({ block: 'nearest' }));

export function consentView(
  { request, canRemember, answer }: ConsentDialog,
  t: Translate,
  wording: RunSeries['wording'],
  serverTitle: string | undefined,
): TemplateResult {
  const isOwnCall = request.kind === 'tool' && request.caller === 'user';
  const worded = isOwnCall ? wording : undefined;
  const title = worded
    ? t('consentForm', { tool: unmasked(worded.title) })
    : titleOf(request, t, serverTitle);
  return html`<div
    class="consent"
    part="consent"
    role="group"
    aria-labelledby="question"
    ${answerGuard(request)}
    ${ref(worded && reveal)}
  >
    <strong id="question" role="alert">${title}</strong>
    ${guard([request, t], () => (worded ? wordedView(request, worded.rows(t), t) : detailView(request, t)))}
    <div class="actions">
      <button data-answer class="button primary" @click=${() => answer('once')}>
        ${t('allowOnce')}
      </button>
      ${canRemember ? html`<button data-answer class="button" @click=${() => answer('always')}>${t('allowAlways')}</button>` : nothing}
      <button data-answer class="button" @click=${() => answer('deny')}>${t('deny')}</button>
    </div>
  </div>`;
}
