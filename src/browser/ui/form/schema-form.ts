import { html, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { createRef, ref } from 'lit/directives/ref.js';
import { sameJson, type JsonObject } from '../../../core/util/json.js';
import type { Translate } from '../strings.js';
import { adoptStyles } from '../styled-element.js';
import type { Suggester } from './controls.js';
import { Draft, pathsOf } from './draft.js';
import { rootView, type Focus } from './field-view.js';
import type { Fields } from './overlay.js';
import { watchPresses } from './press.js';
import type { FormValue } from './read.js';
import { issueText } from './rules.js';
import { formStyles } from './styles.js';

/** A list or an object has no control of its own, so its error message takes the focus. */
const FIRST_INVALID = '[aria-invalid="true"], p.issue';

/** Shift+Enter adds a line in a text field, so it must not submit from the other fields. */
function stopShiftEnter(event: KeyboardEvent): void {
  const isOneLine = (event.target as Element).matches('input, select');
  if (event.key === 'Enter' && event.shiftKey && isOneLine) event.preventDefault();
}

export interface FormOptions {
  /** For people who are not developers: labels and no types. */
  isPlain?: boolean;
  /** Arguments that are always sent, and have no field. */
  fixed?: JsonObject;
  fields?: Fields;
  /** An earlier form's draft, to restore what was typed. */
  draft?: Draft;
  suggester?: Suggester;
  onInput?(): void;
}

/**
 * Edits a value for a JSON Schema, as fields or as JSON. The caller draws the `<form>` and its
 * buttons around these parts.
 */
export class SchemaForm {
  readonly draft: Draft;

  readonly #host: ReactiveControllerHost;
  readonly #options: FormOptions;
  readonly #container = createRef<HTMLElement>();
  /** The value last rendered or reported, so that `onInput` fires only for a real change. */
  #lastValue: unknown;

  /** Without a schema, the value is edited as JSON. */
  constructor(
    host: ReactiveControllerHost,
    schema: JsonObject | undefined,
    options: FormOptions = {},
  ) {
    this.#host = host;
    this.#options = options;
    this.draft = options.draft ?? new Draft(schema, options);
  }

  get value(): JsonObject | undefined {
    return this.draft.value;
  }

  follow(schema: JsonObject | undefined, fixed?: JsonObject, fields?: Fields): void {
    this.draft.follow(schema, fixed, fields);
  }

  fill(values: JsonObject | undefined): void {
    this.draft.fill(values);
    this.#host.requestUpdate();
  }

  /** The value, or nothing if the user must first correct a field, which then gets the focus. */
  submit(): JsonObject | undefined {
    const value = this.draft.submit();
    void this.#redraw(value ? undefined : FIRST_INVALID, true);
    return value;
  }

  reset(): void {
    this.draft.fill(undefined);
    this.#edited();
  }

  render(t: Translate): { modeSwitch: unknown; fields: TemplateResult; status: TemplateResult } {
    const draft = this.draft;
    const value = draft.read();
    this.#lastValue = value.value;
    const count = draft.submitted ? value.issues.size : 0;
    const body =
      draft.json === undefined
        ? rootView(draft.root, {
            t,
            issues: value.issues,
            doubts: value.doubts,
            showAll: draft.submitted,
            isPlain: !!this.#options.isPlain,
            fields: draft.fields,
            suggester: this.#options.suggester,
            changed: (focus) => this.#edited(focus),
          })
        : this.#jsonView(value, t);
    return {
      modeSwitch: [this.#modeButton('form', t), this.#modeButton('json', t)],
      fields: html`${adoptStyles(formStyles)}
        <div
          class="fields"
          ${ref(this.#container)}
          @focusin=${watchPresses}
          @keydown=${stopShiftEnter}
        >
          ${body}
        </div>`,
      status: html`<span class="issue" role="status"
        >${count ? t('fixErrors', { count }) : ''}</span
      >`,
    };
  }

  #modeButton(mode: 'form' | 'json', t: Translate): TemplateResult {
    const draft = this.draft;
    return html`<button
      type="button"
      class="chip"
      aria-pressed=${(mode === 'json') === (draft.json !== undefined)}
      @click=${() => this.#redraw(draft.setMode(mode) ? undefined : FIRST_INVALID, true)}
    >
      ${t(`${mode}Mode`)}
    </button>`;
  }

  #jsonView({ issues, doubts }: FormValue, t: Translate): TemplateResult {
    const draft = this.draft;
    const paths = pathsOf(draft.root);
    const onInput = ({ target }: Event): void => {
      draft.editJson((target as HTMLTextAreaElement).value);
      this.#edited();
    };
    return html`<div class="field">
      <textarea
        part="input"
        class="json"
        dir="ltr"
        rows="8"
        spellcheck="false"
        aria-label=${t('argumentsJson')}
        aria-describedby="json-notes"
        aria-invalid=${issues.size > 0}
        .value=${live(draft.json ?? '')}
        @input=${onInput}
      ></textarea>
      <div id="json-notes">
        ${[...issues].map(([field, issue]) => html`<p class="issue"><code>${paths.get(field)}</code> ${issueText(issue, t)}</p>`)}
        ${[...doubts].map((field) => html`<p class="warning"><code>${paths.get(field)}</code> ${t('doubtfulCharacters')}</p>`)}
      </div>
    </div>`;
  }

  #edited(focus?: Focus): void {
    const selector = focus && `#${focus.id}-field :is(input, textarea, select, .add)`;
    void this.#redraw(selector, focus?.always, focus?.caret);
    const { value } = this.draft.read();
    if (sameJson(value, this.#lastValue)) return;
    this.#lastValue = value;
    this.#options.onInput?.();
  }

  /** Renders, then focuses `selector` if `always` is set or the focused control was removed. */
  async #redraw(selector?: string, always = false, caret?: number): Promise<void> {
    const root = this.#container.value?.getRootNode() as ShadowRoot | undefined;
    const hadFocus = root?.activeElement;
    this.#host.requestUpdate();
    await this.#host.updateComplete;
    if (!selector || !(always || (hadFocus && !hadFocus.isConnected))) return;
    const control = this.#container.value?.querySelector<HTMLTextAreaElement>(selector);
    control?.focus();
    if (caret !== undefined) control?.setSelectionRange(caret, caret);
  }
}
