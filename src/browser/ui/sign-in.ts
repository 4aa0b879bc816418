// Shows a sign-in button with an error that says that the user is signed out or lacks access.
import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import type { McpAdapter } from '../../core/adapter.js';
import type { SignInHandler } from '../../core/call/handlers.js';
import {
  controlOf,
  type AdapterSignIn,
  type SignIn,
  type SignInRequest,
} from '../../core/control.js';
import {
  errorFor,
  isUiError,
  messageOf,
  type McpUiError,
  type SignInTarget,
} from '../../core/errors.js';
import { UserScope } from '../../core/user-scope.js';
import { onDemand } from '../../core/util/on-demand.js';
import { closingOnFailure, openPopup } from '../../mcp/oauth/open-popup.js';
import { errorDetail, errorTitle, errorView } from './error-view.js';
import { errorEvent } from './events.js';
import type { Translate } from './strings.js';
import { windowOf } from './window.js';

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

function adapterSignIn(adapter: McpAdapter | undefined): AdapterSignIn | undefined {
  const signIn = controlOf(adapter)?.signIn;
  return signIn?.method && signIn;
}

const loadBackendSignIn = onDemand('signInOnBackend', () => import('../fetch/backend-sign-in.js'));

/** The sign-in to one of the user's own servers, whose tokens the backend keeps. */
export const backendSignIn = (
  adapter: McpAdapter,
  { server, method }: SignInTarget,
  attempt?: SignIn['attempt'],
): SignIn => ({
  method,
  attempt,
  isSignedIn: controlOf(adapter)!.backend!.signedIn.has(server),
  async start({ view = window, token }) {
    // A browser allows a popup only during the click, so it opens before any code is loaded.
    const opened = method === 'oauth' ? openPopup(view) : undefined;
    const signIn = await closingOnFailure(opened, loadBackendSignIn());
    return signIn(adapter, server, opened, token);
  },
});

/** The site's own login, through `handlers.signIn`. */
const pageSignIn = (
  { adapter, handlers }: SignInModel,
  server: string | undefined,
  attempt: SignIn['attempt'],
): SignIn => ({
  attempt,
  // The kit cannot see the site's session, so it assumes success once `handlers.signIn` resolves.
  isSignedIn: true,
  async start() {
    await handlers!.signIn!({ server });
    if (adapter) UserScope.of(adapter).noteSignIn();
  },
});

export class SignInView {
  readonly #host: ReactiveControllerHost & Element;
  #signIns = 0;
  /** How many sign-ins there had been when each error was first shown. */
  readonly #shownAt = new WeakMap<McpUiError, number>();
  /** This element's last attempt. An adapter's own sign-in tracks one that all elements share. */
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
    return !!error && !!this.#signInFor(error, undefined, model);
  }

  /** Draws an error, with a sign-in button if signing in could fix it. */
  error(
    error: McpUiError,
    server: string | undefined,
    model: SignInModel,
    retry?: () => void,
  ): TemplateResult {
    const { t } = model;
    const signIn = this.#signInFor(error, server, model);
    if (!signIn) return errorView(error, t, retry);
    if (!this.#shownAt.has(error)) this.#shownAt.set(error, this.#signIns);
    // A sign-in mends only earlier errors. A later error means that the new token was refused too.
    if (signIn.isSignedIn && this.#shownAt.get(error) !== this.#signIns) {
      const onRetry = (): void => {
        // Forget the error, since the retry may throw the same object, which must count as new.
        this.#shownAt.delete(error);
        retry?.();
      };
      return html`<div class="invitation" role="status">
        <strong>${t('signedIn')}</strong>
        ${error.effect ? html`<p class="muted">${t(`effect-${error.effect}`)}</p>` : nothing}
        ${retry ? html`<button class="button primary" @click=${onRetry}>${t('retry')}</button>` : nothing}
      </div>`;
    }
    const { attempt } = signIn;
    return html`<div class="invitation" part="error" role="alert">
      <strong>${errorTitle(error, t)}</strong>
      <p class="muted" dir="auto">${errorDetail(error, t)}</p>
      ${this.#control(signIn, error, server, t)}
      ${attempt === 'waiting' ? html`<p class="muted">${t('signingIn')}</p>` : nothing}
      ${isUiError(attempt) ? html`<p class="issue" dir="auto"><strong>${errorTitle(attempt, t)}</strong> ${errorDetail(attempt, t)}</p>` : nothing}
    </div>`;
  }

  /** Only the button and the last failure, for a place that has no room for the whole error. */
  offer(
    error: McpUiError | undefined,
    server: string,
    model: SignInModel,
  ): SignInOffer | undefined {
    const signIn = error && this.#signInFor(error, server, model);
    if (!signIn) return undefined;
    return {
      control: this.#control(signIn, error, server, model.t),
      failure: isUiError(signIn.attempt) ? signIn.attempt : undefined,
    };
  }

  signOutButton({ adapter, t }: SignInModel): unknown {
    const signIn = adapterSignIn(adapter);
    return signIn?.isSignedIn
      ? html`<button part="sign-out" class="link sign-out" @click=${() => signIn.signOut()}>
          ${t('signOut')}
        </button>`
      : nothing;
  }

  #signInFor(
    error: McpUiError,
    server: string | undefined,
    model: SignInModel,
  ): SignIn | undefined {
    if (error.reason !== 'signed-out' && error.reason !== 'forbidden') return undefined;
    const { adapter, handlers } = model;
    const attempt = this.#last?.server === server ? this.#last?.attempt : undefined;
    // Prefer the last attempt's method: OAuth may have shown that the server takes only a token.
    if (error.signIn && controlOf(adapter)?.backend)
      return backendSignIn(
        adapter!,
        (isUiError(attempt) && attempt.signIn) || error.signIn,
        attempt,
      );
    return handlers?.signIn ? pageSignIn(model, server, attempt) : adapterSignIn(adapter);
  }

  /** The button, with a field if the user has to paste a token. */
  #control(
    signIn: SignIn,
    refusal: McpUiError,
    server: string | undefined,
    t: Translate,
  ): TemplateResult {
    const onSubmit = (event: Event): void => {
      event.preventDefault();
      const form = event.target as HTMLFormElement;
      const token = form.querySelector('input')?.value;
      form.reset();
      void this.#start(signIn, server, { view: windowOf(form), token, refusal });
    };
    return html`<form class="actions" @submit=${onSubmit}>
      ${signIn.method === 'bearer' ? html`<input type="password" required autocomplete="off" aria-label=${t('token')} placeholder=${t('token')} />` : nothing}
      <button part="sign-in" class="button primary">${t('signIn')}</button>
    </form>`;
  }

  async #start(signIn: SignIn, server: string | undefined, request: SignInRequest): Promise<void> {
    this.#last = { server, attempt: signIn.method === 'oauth' ? 'waiting' : undefined };
    this.#host.requestUpdate();
    try {
      await signIn.start(request);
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
