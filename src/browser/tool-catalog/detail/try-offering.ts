// Try-it for a resource, a template or a prompt.
import {
  html,
  nothing,
  type ReactiveController,
  type ReactiveControllerHost,
  type TemplateResult,
} from 'lit';
import { createRef, ref } from 'lit/directives/ref.js';
import type { McpAdapter } from '../../../core/adapter.js';
import { asRecord, type JsonObject } from '../../../core/util/json.js';
import { requestForm } from '../../tool-form/request-form.js';
import { SchemaForm } from '../../ui/form/schema-form.js';
import type { Translate } from '../../ui/strings.js';
import { keyOf, type Offering } from '../entry.js';
import { Answer } from './answer.js';
import { Completions } from './completions.js';
import type { Failures } from './model.js';
import { requestFor } from './offering-request.js';

export class TryOffering implements ReactiveController {
  readonly #host: ReactiveControllerHost;
  /** By adapter and offering, so that what was typed is still there when the user comes back. */
  readonly #forms = new WeakMap<McpAdapter, Map<string, SchemaForm>>();
  readonly #place = createRef<HTMLElement>();
  #shown: { key: string; adapter: McpAdapter; answer: Answer } | undefined;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController(this);
  }

  hostUpdated(): void {
    if (!this.#place.value) this.#drop();
  }

  hostDisconnected(): void {
    this.#drop();
  }

  typedFor(offering: Offering, adapter: McpAdapter): JsonObject | undefined {
    return this.#forms.get(adapter)?.get(keyOf(offering))?.value;
  }

  /** Discards the response on screen if it belongs to another topic or adapter. */
  follow(key: string, adapter: McpAdapter): void {
    if (this.#shown?.key !== key || this.#shown.adapter !== adapter) this.#drop();
  }

  render(
    offering: Offering,
    schema: JsonObject,
    adapter: McpAdapter,
    failures: Failures,
    t: Translate,
  ): TemplateResult {
    const takesArguments = Object.keys(asRecord(schema.properties)).length > 0;
    const form = takesArguments ? this.#formFor(offering, schema, adapter) : undefined;
    const send = (): void => {
      const args = form ? form.submit() : {};
      if (args) void this.#send(offering, args, adapter, failures);
    };
    const action = t(offering.kind === 'prompt' ? 'getPrompt' : 'readResource');
    const answer = this.#shown?.answer;
    return html`${
      form
        ? requestForm(form, { action, send, t })
        : html`<p>
            <button part="run" class="button primary" @click=${send}>${action}</button>
          </p>`
    }
    ${
      answer
        ? html`<div class="answer" ${ref(this.#place)}>
            ${answer.error ? failures.view(answer.error, offering.server, send) : answer.render(t)}
          </div>`
        : nothing
    }`;
  }

  /** A response is not kept off screen: another user may be signed in when it is shown again. */
  #drop(): void {
    this.#shown?.answer.stop();
    this.#shown = undefined;
  }

  #formFor(offering: Offering, schema: JsonObject, adapter: McpAdapter): SchemaForm {
    const { kind, server, alias } = offering;
    const forms = this.#forms.get(adapter) ?? new Map<string, SchemaForm>();
    this.#forms.set(adapter, forms);
    let form = forms.get(keyOf(offering));
    if (!form) {
      const subject =
        kind === 'prompt'
          ? ({ type: 'ref/prompt', name: alias } as const)
          : ({ type: 'ref/resource', uri: alias } as const);
      const typed = (): JsonObject | undefined => form?.value;
      const suggester = new Completions(this.#host, adapter, { server, ref: subject }, typed);
      forms.set(keyOf(offering), (form = new SchemaForm(this.#host, schema, { suggester })));
    }
    form.follow(schema);
    return form;
  }

  async #send(
    offering: Offering,
    args: JsonObject,
    adapter: McpAdapter,
    failures: Failures,
  ): Promise<void> {
    const redraw = (): void => this.#host.requestUpdate();
    const answer = new Answer(adapter, offering.server, requestFor(offering, args), redraw);
    this.#shown?.answer.stop();
    this.#shown = { key: keyOf(offering), adapter, answer };
    redraw();
    await answer.load();
    if (this.#shown?.answer !== answer) return;
    if (answer.error) failures.report(answer.error);
    await this.#host.updateComplete;
    this.#place.value?.scrollIntoView({ block: 'nearest' });
  }
}
