// Offers a sign-in where a request was refused for the lack of one.
import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { openPopup } from '../adapters/sdk/sign-in/open-popup.js';
import type { McpAdapter } from '../core/adapter.js';
import { controlOf, type SignIn, type SignInRequest } from '../core/control.js';
import {
  errorFor,
  isUiError,
  messageOf,
  type McpUiError,
  type SignInTarget,
} from '../core/errors.js';
import { onDemand } from '../core/on-demand.js';
import { UserScope } from '../core/user-scope.js';
import { errorDetail, errorTitle, errorView } from './error-view.js';
import { errorEvent } from './events.js';
import type { Translate } from './strings.js';
import { windowOf } from './window.js';

export interface SignInHandler {
  /** The page's own login. When it resolves, lists load again. A call does not run again by itself. */
  signIn?(options: { server: string | undefined }): unknown;
}

export interface SignInModel {
  adapter: McpAdapter | undefined;
  handlers: SignInHandler | undefined;
  t: Translate;
}

export interface SignInOffer {
  control: TemplateResult;
  /** Why the last sign-in failed. */
  failure: McpUiError | undefined;
}

function signInOf(adapter: McpAdapter | undefined): SignIn | undefined {
  const signIn = controlOf(adapter)?.signIn;
  return signIn?.method && signIn;
}

const loadBackendSignIn = onDemand(
  'signInOnBackend',
  () => import('../adapters/http/backend-sign-in.js'),
);

/** Signs in to one of the user's own servers. The popup must open before any code is waited for. */
export async function startOnBackend(
  adapter: McpAdapter,
  { server, method }: SignInTarget,
  { view = window, token }: SignInRequest,
): Promise<void> {
  const opened = method === 'oauth' ? openPopup(view) : undefined;
  const signIn = await loadBackendSignIn().catch((error: unknown) => {
    opened?.popup.close();
    throw error;
  });
  return signIn(adapter, server, opened, token);
}

/** Who runs the sign-in that could mend this error. */
function runnerOf(
  { signIn }: McpUiError,
  { adapter, handlers }: SignInModel,
): 'backend' | 'page' | 'adapter' | undefined {
  if (signIn && controlOf(adapter)?.backend) return 'backend';
  return handlers?.signIn ? 'page' : signInOf(adapter) && 'adapter';
}

function isSignedIn(error: McpUiError, model: SignInModel): boolean {
  const runner = runnerOf(error, model);
  if (runner === 'backend')
    return controlOf(model.adapter)!.backend!.signedIn.has(error.signIn!.server);
  return runner === 'page' || !!signInOf(model.adapter)?.isSignedIn;
}

export class SignInView {
  readonly #host: ReactiveControllerHost & Element;
  /** How many sign-ins there have been, now and when each refusal was first shown. */
  #signIns = 0;
  readonly #shownAt = new WeakMap<McpUiError, number>();
  /** The last sign-in that the page or the backend has run. An adapter keeps its own. */
  #last: { server: string | undefined; attempt: SignIn['attempt'] } | undefined;

  constructor(host: ReactiveControllerHost & Element) {
    this.#host = host;
  }

  noteSignIn(): void {
    this.#signIns++;
    this.#last = undefined;
    this.#host.requestUpdate();
  }

  canMend(error: McpUiError | undefined, model: SignInModel): boolean {
    const isRefused = error?.reason === 'signed-out' || error?.reason === 'forbidden';
    return isRefused && !!runnerOf(error, model);
  }

  /** An error as usual, or as an invitation if a sign-in can mend it. */
  error(
    error: McpUiError,
    server: string | undefined,
    model: SignInModel,
    retry?: () => void,
  ): TemplateResult {
    const { t } = model;
    if (!this.canMend(error, model)) return errorView(error, t, retry);
    if (!this.#shownAt.has(error)) this.#shownAt.set(error, this.#signIns);
    // The server may have refused the new token too.
    if (isSignedIn(error, model) && this.#shownAt.get(error) !== this.#signIns) {
      const onRetry = (): void => {
        // An adapter may throw the same error again.
        this.#shownAt.delete(error);
        retry?.();
      };
      return html`<div class="invitation" role="status">
        <strong>${t('signedIn')}</strong>
        ${error.effect ? html`<p class="muted">${t(`effect-${error.effect}`)}</p>` : nothing}
        ${retry ? html`<button class="button primary" @click=${onRetry}>${t('retry')}</button>` : nothing}
      </div>`;
    }
    const attempt = this.#attempt(error, server, model);
    return html`<div class="invitation" part="error" role="alert">
      <strong>${errorTitle(error, t)}</strong>
      <p class="muted" dir="auto">${errorDetail(error, t)}</p>
      ${this.#control(error, server, model)}
      ${attempt === 'waiting' ? html`<p class="muted">${t('signingIn')}</p>` : nothing}
      ${isUiError(attempt) ? html`<p class="issue" dir="auto"><strong>${errorTitle(attempt, t)}</strong> ${errorDetail(attempt, t)}</p>` : nothing}
    </div>`;
  }

  /** The parts of an invitation, for a place that has no room for a whole one. */
  offer(
    error: McpUiError | undefined,
    server: string,
    model: SignInModel,
  ): SignInOffer | undefined {
    if (!error || !this.canMend(error, model)) return undefined;
    const attempt = this.#attempt(error, server, model);
    return {
      control: this.#control(error, server, model),
      failure: isUiError(attempt) ? attempt : undefined,
    };
  }

  signOutButton({ adapter, t }: SignInModel): unknown {
    const signIn = signInOf(adapter);
    return signIn?.isSignedIn
      ? html`<button part="sign-out" class="link sign-out" @click=${() => signIn.signOut()}>
          ${t('signOut')}
        </button>`
      : nothing;
  }

  #attempt(refusal: McpUiError, server: string | undefined, model: SignInModel): SignIn['attempt'] {
    if (runnerOf(refusal, model) === 'adapter') return signInOf(model.adapter)?.attempt;
    return this.#last?.server === server ? this.#last?.attempt : undefined;
  }

  /** The button, with a field if the user has to paste a token. */
  #control(refusal: McpUiError, server: string | undefined, model: SignInModel): TemplateResult {
    const { t, adapter } = model;
    const attempt = this.#attempt(refusal, server, model);
    // An attempt with OAuth may have shown that the server takes only a token.
    const target = (isUiError(attempt) && attempt.signIn) || refusal.signIn;
    const { method } = target ?? signInOf(adapter) ?? {};
    const takesToken = method === 'bearer' && runnerOf(refusal, model) !== 'page';
    const onSubmit = (event: Event): void => {
      event.preventDefault();
      const form = event.target as HTMLFormElement;
      const token = form.querySelector('input')?.value;
      form.reset();
      void this.#signIn(server, model, { view: windowOf(form), token, refusal }, target);
    };
    return html`<form class="actions" @submit=${onSubmit}>
      ${takesToken ? html`<input type="password" required autocomplete="off" aria-label=${t('token')} placeholder=${t('token')} />` : nothing}
      <button part="sign-in" class="button primary">${t('signIn')}</button>
    </form>`;
  }

  async #signIn(
    server: string | undefined,
    model: SignInModel,
    request: SignInRequest & { refusal: McpUiError },
    target: SignInTarget | undefined,
  ): Promise<void> {
    const { adapter, handlers } = model;
    const runner = runnerOf(request.refusal, model);
    const hasPopup = runner === 'backend' && target!.method === 'oauth';
    this.#last = { server, attempt: hasPopup ? 'waiting' : undefined };
    this.#host.requestUpdate();
    try {
      if (runner === 'adapter') return await signInOf(adapter)!.start(request);
      if (runner === 'backend') return await startOnBackend(adapter!, target!, request);
      await handlers!.signIn!({ server });
      if (adapter) UserScope.of(adapter).noteSignIn();
    } catch (cause) {
      // The user has backed out, or a second click has replaced this attempt.
      if ((cause as Error | undefined)?.name === 'AbortError') return;
      const error = isUiError(cause)
        ? cause
        : errorFor('sign-in-failed', messageOf(cause), { cause });
      this.#last = { server, attempt: error };
      this.#host.requestUpdate();
      this.#host.dispatchEvent(errorEvent(error));
    }
  }
}
