import type { CallToolResult } from '@modelcontextprotocol/client';
import { html, nothing, type CSSResultGroup, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { classMap } from 'lit/directives/class-map.js';
import { keyed } from 'lit/directives/keyed.js';
import { errorFor, messageOf, type McpUiError } from '../../core/errors.js';
import { hasEntrypoint } from '../../core/tool-meta.js';
import { isRecord, sameJson, type JsonObject } from '../../core/util/json.js';
import { ClientElement } from '../app-frame/client-element.js';
import { readObject } from '../app-frame/props.js';
import { adapterOf, connectionSettingsOf } from '../ui/adapter-source.js';
import { AdapterUse } from '../ui/adapter-use.js';
import { flag, jsonAttribute } from '../ui/attributes.js';
import { FocusKeeper } from '../ui/focus-keeper.js';
import type { Fields } from '../ui/form/overlay.js';
import type { Column } from '../ui/result/rendition.js';
import { SetupHint } from '../ui/setup-hint.js';
import type { SignInModel } from '../ui/sign-in.js';
import { translator } from '../ui/strings.js';
import { baseStyles } from '../ui/styles.js';
import { PageTheme, asScheme } from '../ui/theme.js';
import { UserState } from '../ui/user-state.js';
import { isSecondPress, requestForm } from './request-form.js';
import type { Runs } from './runs.js';
import { toolFormStyles } from './styles.js';
import { FormUser, plainTitleOf, type Trial } from './user.js';

/** The parsed `values`, `fixed` or `fields` property, or why it could not be parsed. */
interface Given {
  value?: JsonObject;
  error?: McpUiError;
}

function read(name: string, raw: unknown): Given {
  try {
    const value = raw == null || raw === '' ? undefined : readObject(raw);
    if (name === 'fields' && !Object.values(value ?? {}).every(isRecord))
      throw new TypeError('each of its members must be an object, such as { "title": "Name" }');
    return { value };
  } catch (cause) {
    const message = `The "${name}" of this form is not usable: ${messageOf(cause)}`;
    return { error: errorFor('bad-property', message, { cause }) };
  }
}

/**
 * One tool as a form with a button, and under it the call.
 *
 * @example
 * ```html
 * <mcp-tool-form api-url="/api/mcp" tool="find-orders" submit-label="Search"></mcp-tool-form>
 * ```
 *
 * @tag mcp-tool-form
 *
 * @fires {McpInputEvent} mcp-input - The user has changed a value. Has `values`.
 * @fires {McpErrorEvent} mcp-error - The tool did not load, a property is not usable, or a run has failed. Has `error`.
 *
 * @slot result - Replaces the result, or the tool's app, once a run has succeeded. Consent, questions, progress and errors stay.
 *
 * @csspart form - The form.
 * @csspart run - Its main button.
 * @csspart field - One field, with its label and its help.
 * @csspart label - A field's label.
 * @csspart input - A field's input, text area, menu or checkbox.
 * @csspart help - A description or examples under a field.
 * @csspart result - The frame that shows a run.
 * @csspart table - A table of records in a result.
 * @csspart error - An error message.
 * @csspart sign-in - The button that starts a sign-in.
 * @csspart sign-out - The button that ends it.
 */
export class McpToolForm extends ClientElement {
  protected static override kitStyles = [baseStyles, toolFormStyles];
  static override styles: CSSResultGroup = this.kitStyles;

  /** URL of a snapshot, whose recorded calls are played. With an adapter or another URL, calls go there. */
  @property({ attribute: 'snapshot-url' }) snapshotUrl?: string;
  /** The server's id. Optional when there is only one. */
  @property() server?: string;
  /** The tool's name on its server. */
  @property() tool?: string;

  /** What the form shows, as JSON in the attribute. Setting it fills the form, and it reads back what the user has typed. */
  @property()
  set values(raw: Record<string, unknown> | undefined) {
    const given = read('values', raw);
    // A framework may echo the user's input back. Do not store it for the next user's form.
    if (given.value && !this.#values.error && sameJson(given.value, this.values)) {
      this.#user.keep(given.value);
      return;
    }
    this.#values = given;
    this.#user.fill(given.value);
    this.requestUpdate();
  }
  get values(): Record<string, unknown> | undefined {
    return this.#user.values;
  }

  /** Arguments that are always sent and have no field, as JSON in the attribute. Only your backend can enforce them. */
  @property()
  set fixed(raw: Record<string, unknown> | undefined) {
    this.#fixed = read('fixed', raw);
    this.requestUpdate();
  }
  get fixed(): Record<string, unknown> | undefined {
    return this.#fixed.value;
  }

  /** Keywords such as `title`, `description` or `oneOf` to lay over each argument's schema, as JSON in the attribute. `hidden: true` leaves a field out. */
  @property()
  set fields(raw: Fields | undefined) {
    this.#fields = read('fields', raw);
    this.requestUpdate();
  }
  get fields(): Fields | undefined {
    return this.#fields.value as Fields | undefined;
  }

  /** The columns of the result's main table, each as `{ key, title, format }`. Without `format`, they can be JSON in the attribute. */
  @property({ converter: jsonAttribute }) columns?: Column[];
  /** Lets the user pick a row of the result's main table. */
  @property({ type: Boolean, converter: flag }) selectable?: boolean = false;
  /** The button's text, in place of "Run". */
  @property({ attribute: 'submit-label' }) submitLabel?: string;

  /** @internal Set by the catalog, whose form shows names, types and the JSON view. */
  @property({ attribute: false }) trial?: Trial;

  /** @internal The catalog tells the user when opening another topic ends a run. */
  get runs(): Pick<Runs, 'underWay' | 'floating'> {
    return this.#user.runs;
  }

  #values: Given = {};
  #fixed: Given = {};
  #fields: Given = {};
  readonly #userState = new UserState<FormUser>(this, {
    create: (host) => new FormUser(host, this, this.#values.value),
    onSignIn(user) {
      user.signIn.noteSignIn();
      user.reload();
    },
  });
  readonly #adapterUse = new AdapterUse(this);
  readonly #pageTheme = new PageTheme(this);
  readonly #hint = new SetupHint(this);

  constructor() {
    super();
    // A controller, so that a subclass can override `willUpdate` without calling ours.
    this.addController({ hostUpdate: () => this.#beforeRender() });
    new FocusKeeper(this, '.root, .call:not([hidden])');
  }

  /** Checks the fields and runs the tool. Resolves with the result, or with nothing if a field must be corrected. Rejects like the frame's `call()`. */
  submit(): Promise<CallToolResult | undefined> {
    return this.#user.submit();
  }

  /** Puts the tool's defaults back into the fields. */
  reset(): void {
    this.#user.fill(undefined);
  }

  /** @internal As the user's own press of the button. */
  runInView(): void {
    this.#user.run();
  }

  protected override render(): TemplateResult {
    const user = this.#user;
    const t = translator(this.strings);
    const access = { adapter: adapterOf(this), handlers: this.handlers, t };
    const scheme = asScheme(this.theme) ?? this.#pageTheme.scheme;
    const backdrop = scheme !== (this.#pageTheme.scheme ?? scheme);
    const content = html`<div
      class=${classMap({ root: true, plain: !this.trial, backdrop })}
      data-scheme=${scheme ?? nothing}
      tabindex="-1"
    >
      ${this.#hint.render(this.#missing)} ${this.#missing ? nothing : this.#body(access)}
      ${user.runs.render(this, t)} ${this.auth ? user.signIn.signOutButton(access) : nothing}
    </div>`;
    return html`${keyed(user, content)}`;
  }

  #body(access: SignInModel): TemplateResult {
    const { t } = access;
    const user = this.#user;
    const { error, tool, form } = user;
    if (error) {
      const retry = this.#propertyError ? undefined : (): void => user.reload();
      return user.signIn.error(error, this.server, access, retry);
    }
    if (!tool || !form)
      return html`<p class="actions muted" role="status">
        <span class="spinner"></span>${t('loadingApp')}
      </p>`;
    const openApp = html`<p>
      <button
        class="button"
        @click=${(event: MouseEvent) => isSecondPress(event) || user.openApp()}
      >
        ${t('openApp')}
      </button>
    </p>`;
    return html`${this.trial && hasEntrypoint(tool) ? openApp : nothing}
    ${requestForm(form, {
      name: this.trial ? undefined : plainTitleOf(tool),
      action: this.submitLabel || t('run'),
      send: user.run,
      t,
    })}`;
  }

  get #user(): FormUser {
    return this.#userState.current;
  }

  get #propertyError(): McpUiError | undefined {
    return this.#fixed.error ?? this.#fields.error ?? this.#values.error;
  }

  get #missing(): string | undefined {
    if (!adapterOf(this)) return this.#hint.noSource;
    return this.tool ? undefined : `<${this.localName}> needs a tool.`;
  }

  #beforeRender(): void {
    const adapter = adapterOf(this);
    this.#userState.follow(adapter);
    this.#adapterUse.hold(adapter, connectionSettingsOf(this));
    this.#pageTheme.watch();
    this.#user.apply({
      adapter,
      server: this.server || undefined,
      tool: this.tool || undefined,
      fixed: this.fixed,
      fields: this.fields,
      confirm: this.confirm,
      propertyError: this.#propertyError,
      trial: this.trial,
      isConnected: this.isConnected,
    });
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-tool-form': McpToolForm;
  }
}
