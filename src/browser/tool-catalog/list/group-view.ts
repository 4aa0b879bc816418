// What stands above a group's rows: its header, and the error of a list that failed.
import { html, nothing, type TemplateResult } from 'lit';
import type { McpUiError } from '../../../core/errors.js';
import { oneLine } from '../../../core/util/text.js';
import { errorDetail, errorTitle } from '../../ui/error-view.js';
import type { SignInOffer } from '../../ui/sign-in.js';
import type { Translate } from '../../ui/strings.js';
import { nameOf, serverTitle, type Topic } from '../entry.js';
import type { Group } from './groups.js';

export interface HeaderOptions {
  selected: Topic | undefined;
  manyServers: boolean;
  t: Translate;
  choose(topic: Topic): void;
  /** The sign-in button to show in place of Retry, if signing in could fix this error. */
  signInFor(server: string, error: McpUiError): SignInOffer | undefined;
}

interface HeaderState {
  open: boolean;
  /** The header is the list's tab stop. */
  isActive: boolean;
  toggle(): void;
  activate(): void;
}

export const groupLabel = ({ kind, server }: Group, t: Translate): string =>
  kind === 'server' ? serverTitle(server!) : t(kind);

export function headerView(
  group: Group,
  { open, isActive, toggle, activate }: HeaderState,
  { selected, manyServers, t, choose }: HeaderOptions,
): TemplateResult {
  const { kind, server, status, count } = group;
  const label = groupLabel(group, t);
  const id = server && oneLine(server.id, 100);
  const showsId = id && id !== label && manyServers;
  const topic: Topic | undefined = kind === 'server' ? { kind, server: server!.id } : undefined;
  return html`<div class="bar">
    <button
      class="header"
      aria-expanded=${open}
      tabindex=${isActive ? 0 : -1}
      @focus=${() => activate()}
      @click=${toggle}
    >
      <strong dir="auto">${label}</strong>
      ${showsId ? html`<code class="muted">${id}</code>` : nothing}
      ${
        status === 'loading' || group.error?.reason === 'starting'
          ? html`<span class="count spinner" role="img" aria-label=${t('loadingTools')}></span>`
          : status === 'error'
            ? html`<span class="count badge faulty">${t('unavailable')}</span>`
            : html`<span class="count">${count}</span>`
      }
    </button>
    ${
      topic
        ? html`<button
            class="about link"
            tabindex=${isActive ? 0 : -1}
            aria-label=${t('aboutNamed', { name: label })}
            aria-current=${selected && nameOf(selected) === nameOf(topic) ? 'true' : nothing}
            @click=${() => choose(topic)}
          >
            ${t('about')}
          </button>`
        : nothing
    }
  </div>`;
}

export function failureView(
  { server, status, error }: Group,
  retry: (server: string) => void,
  { t, signInFor }: HeaderOptions,
): unknown {
  if (!server || !error) return nothing;
  const offer = signInFor(server.id, error);
  const shown = offer?.failure ?? error;
  return html`<div
    class=${error.reason === 'starting' ? 'notice calm' : 'notice'}
    part="error"
    role="alert"
  >
    <p dir="auto" title=${errorDetail(shown, t)}>
      <strong>${status === 'stale' ? t('stale') : errorTitle(shown, t)}</strong>
      ${errorDetail(shown, t)}
    </p>
    ${offer?.control ?? html`<button class="button" @click=${() => retry(server.id)}>${t('retry')}</button>`}
  </div>`;
}
