// Offers a sign-in where a request was refused for the lack of one.
import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import type { McpAdapter } from '../core/adapter.js';
import { controlOf, type SignIn, type SignInRequest } from '../core/control.js';
import { errorFor, isUiError, messageOf, type McpUiError } from '../core/errors.js';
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

export class SignInView {
  readonly #host: ReactiveControllerHost & Element;
  /** How many sign-ins there have been, now and when each refusal was first shown. */
  #signIns = 0;
  readonly #shownAt = new WeakMap<McpUiError, number>();
  /** Why the page's own login last failed, and for which server. */
  #failure: { server: string | undefined; error: McpUiError } | undefined;

  constructor(host: ReactiveControllerHost & Element) {
    this.#host = host;
  }

  noteSignIn(): void {
    this.#signIns++;
    this.#failure = undefined;
    this.#host.requestUpdate();
  }

  canMend(error: McpUiError | undefined, { adapter, handlers }: SignInModel): boolean {
    const isRefused = error?.reason === 'signed-out' || error?.reason === 'forbidden';
    return isRefused && !!(handlers?.signIn || signInOf(adapter));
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
    const isSignedIn = model.handlers?.signIn || signInOf(model.adapter)?.isSignedIn;
    if (isSignedIn && this.#shownAt.get(error) !== this.#signIns) {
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
    const attempt = this.#attempt(server, model);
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
    const attempt = this.#attempt(server, model);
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

  #attempt(server: string | undefined, { adapter, handlers }: SignInModel): SignIn['attempt'] {
    if (!handlers?.signIn) return signInOf(adapter)?.attempt;
    return this.#failure?.server === server ? this.#failure?.error : undefined;
  }

  /** The button, with a field if the user has to paste a token. */
  #control(refusal: McpUiError, server: string | undefined, model: SignInModel): TemplateResult {
    const { t, adapter, handlers } = model;
    const takesToken = !handlers?.signIn && signInOf(adapter)?.method === 'bearer';
    const onSubmit = (event: Event): void => {
      event.preventDefault();
      const form = event.target as HTMLFormElement;
      const token = form.querySelector('input')?.value;
      form.reset();
      void this.#signIn(server, model, { view: windowOf(form), token, refusal });
    };
    return html`<form class="actions" @submit=${onSubmit}>
      ${takesToken ? html`<input type="password" required autocomplete="off" aria-label=${t('token')} placeholder=${t('token')} />` : nothing}
      <button part="sign-in" class="button primary">${t('signIn')}</button>
    </form>`;
  }

  async #signIn(
    server: string | undefined,
    { adapter, handlers }: SignInModel,
    request: SignInRequest,
  ): Promise<void> {
    this.#failure = undefined;
    this.#host.requestUpdate();
    try {
      if (!handlers?.signIn) return await signInOf(adapter)?.start(request);
      await handlers.signIn({ server });
      if (adapter) UserScope.of(adapter).noteSignIn();
    } catch (cause) {
      // The user has backed out, or a second click has replaced this attempt.
      if ((cause as Error | undefined)?.name === 'AbortError') return;
      const error = isUiError(cause)
        ? cause
        : errorFor('sign-in-failed', messageOf(cause), { cause });
      if (handlers?.signIn) this.#failure = { server, error };
      this.#host.requestUpdate();
      this.#host.dispatchEvent(errorEvent(error));
    }
  }
}
