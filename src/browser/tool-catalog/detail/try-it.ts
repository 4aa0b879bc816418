// A tool's "Try it": an `<mcp-tool-form>`, and the state that survives opening another topic.
import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { createRef, ref } from 'lit/directives/ref.js';
import type { McpAdapter } from '../../../core/adapter.js';
import type { CatalogTool } from '../../../core/catalog/types.js';
import { controlOf } from '../../../core/control.js';
import type { JsonObject } from '../../../core/util/json.js';
import { oneLine } from '../../../core/util/text.js';
import { McpToolForm } from '../../tool-form/element.js';
import { passOn, type FrameOptions } from '../../tool-form/frame-options.js';
import { droppedView, type Run } from '../../tool-form/runs.js';
import { formSchemaOf } from '../../tool-form/user.js';
import { define } from '../../ui/define.js';
import { Draft } from '../../ui/form/draft.js';
import type { Translate } from '../../ui/strings.js';
import { keyOf, type ExampleEntry } from '../entry.js';

define('mcp-tool-form', McpToolForm);

/** The recorded examples of the open tool. */
export interface Examples {
  all: readonly ExampleEntry[];
  chosen: ExampleEntry | undefined;
  choose(example: ExampleEntry): void;
}

export class TryIt {
  readonly #host: ReactiveControllerHost;
  /** By tool, so that what was typed is still there when the user comes back. */
  readonly #drafts = new Map<string, Draft>();
  readonly #granted = new WeakMap<McpAdapter, Set<string>>();
  readonly #form = createRef<McpToolForm>();
  /** The open topic, and the run that the switch to it cancelled, or whose PiP app it closed. */
  #topic: { key: string; dropped?: Run; closed?: Run; example?: string } | undefined;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  typedFor(tool: CatalogTool): JsonObject | undefined {
    return this.#drafts.get(keyOf(tool))?.value;
  }

  /** Records which topic is open. Returns a warning if the switch has ended a tool's run. */
  follow(key: string, t: Translate): unknown {
    const runs = this.#form.value?.runs;
    if (key !== this.#topic?.key)
      this.#topic = { key, dropped: runs?.underWay, closed: runs?.floating };
    const { dropped, closed } = this.#topic;
    if (dropped) return droppedView(dropped, t);
    if (!closed) return nothing;
    return html`<p class="warning" role="status">
      ${t('appClosed', { tool: oneLine(closed.tool, 200) })}
    </p>`;
  }

  render(
    entry: CatalogTool,
    adapter: McpAdapter,
    options: FrameOptions,
    examples: Examples,
    t: Translate,
  ): TemplateResult {
    const { isStatic } = controlOf(adapter) ?? {};
    const tool = entry.definition;
    const draft = this.#drafts.get(keyOf(entry)) ?? new Draft(formSchemaOf(tool));
    this.#drafts.set(keyOf(entry), draft);
    const granted = this.#granted.get(adapter) ?? new Set();
    this.#granted.set(adapter, granted);
    return html`${this.#examplesView(examples, !!isStatic, t)}<mcp-tool-form
        exportparts="form, field, label, input, help, run, result, frame, surface, toolbar, consent, table, error, question, accept, notice, sign-in"
        ${ref(this.#form)}
        .adapter=${adapter}
        .server=${entry.server}
        .tool=${entry.name}
        .trial=${{ tool, draft, granted, onChange: () => this.#host.requestUpdate() }}
        ${passOn(options, isStatic ? { confirm: 'never' } : {})}
      ></mcp-tool-form>`;
  }

  #examplesView({ all, chosen, choose }: Examples, isRecorded: boolean, t: Translate): unknown {
    if (!all.length) return nothing;
    const topic = this.#topic!;
    if (chosen && chosen.alias !== topic.example) void this.#play(chosen, isRecorded);
    topic.example = chosen?.alias;
    const pick = (example: ExampleEntry): void => {
      // So that clicking the open example again refills the form with its arguments.
      topic.example = undefined;
      choose(example);
    };
    return html`<div class="actions examples" role="group" aria-label=${t('examples')}>
      <strong>${t('examples')}</strong>
      ${all.map(
        (each, index) =>
          html`<button
            part="example"
            class="button"
            dir="auto"
            aria-current=${each === chosen ? 'true' : nothing}
            @click=${() => pick(each)}
          >
            ${oneLine(each.example.title ?? '', 80) || t('example', { number: index + 1 })}
          </button>`,
      )}
    </div>`;
  }

  /** Fills the form with an example. Submits it only if that replays a recording, not the tool. */
  async #play({ example }: ExampleEntry, isRecorded: boolean): Promise<void> {
    const topic = this.#topic;
    await this.#host.updateComplete;
    const form = this.#form.value;
    await form?.updateComplete;
    if (!form || topic !== this.#topic) return;
    form.values = example.arguments;
    this.#host.requestUpdate();
    if (isRecorded) form.runInView();
  }
}
