// What the frame draws beside the app, where the app cannot reach: consent and progress.
import type { Progress } from '@modelcontextprotocol/client';
import { html, nothing, type TemplateResult } from 'lit';
import { asString } from '../core/json.js';
import { clip, oneLine } from '../core/text.js';
import type { Translate } from '../ui/strings.js';
import type { Choice, Question } from './consent.js';
import type { ApprovalRequest } from './types.js';

const MAX_DETAIL_CHARS = 100_000;

function wording(request: ApprovalRequest, t: Translate): [title: string, detail: string] {
  const server = oneLine(request.server, 80);
  switch (request.kind) {
    case 'link':
      return [t('consentLink', { server }), request.url];
    case 'download':
      return [
        t('consentDownload', { server }),
        request.files.map(({ name, url }) => (url ? `${name}: ${url}` : name)).join('\n'),
      ];
    case 'tool': {
      const key = request.caller === 'app' ? 'consentAppTool' : 'consentTool';
      const json = JSON.stringify(request.arguments, null, 2);
      return [t(key, { server, tool: oneLine(request.name, 80) }), json];
    }
  }
}

/** Characters that reorder text are spelt out, so that what is read is what is sent. */
const unmasked = (text: string): string =>
  text.replace(/[\u202a-\u202e\u2066-\u2069]/g, (char) => `\\u${char.charCodeAt(0).toString(16)}`);

export function consentStrip({ request, answer }: Question, t: Translate): TemplateResult {
  // The second click of a double click would land on the next question, unread.
  const on = (choice: Choice) => (event: MouseEvent) => event.detail < 2 && answer(choice);
  const [title, detail] = wording(request, t);
  return html`<div class="consent" part="consent" role="group" aria-labelledby="question">
    <strong id="question" role="alert">${title}</strong>
    <pre tabindex="0">${unmasked(clip(detail, MAX_DETAIL_CHARS))}</pre>
    <div class="actions">
      <button class="button primary" @click=${on('once')}>${t('allowOnce')}</button>
      <button class="button" @click=${on('always')}>${t('allowAlways')}</button>
      <button class="button" @click=${on('deny')}>${t('deny')}</button>
    </div>
  </div>`;
}

export function progressView(text: string, progress: Progress | undefined): TemplateResult {
  const share = Number(progress?.progress) / Number(progress?.total);
  return html`<span class="spinner"></span>
    <span class="label">${oneLine(asString(progress?.message) ?? '', 200) || text}</span>
    ${Number.isFinite(share) ? html`<progress .value=${share} aria-label=${text}></progress>` : nothing}`;
}
