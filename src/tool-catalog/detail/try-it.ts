// The try-it form, and the frame that shows its run.
import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { ref } from 'lit/directives/ref.js';
import '../../app-frame/index.js';
import type { McpAppFrame } from '../../app-frame/index.js';
import type { RunSeries } from '../../app-frame/settings.js';
import type { McpAdapter } from '../../core/adapter.js';
import type { CatalogTool } from '../../core/catalog/types.js';
import { sameJson, type JsonObject } from '../../core/json.js';
import { oneLine } from '../../core/text.js';
import { hasEntrypoint, schemaProblemOf } from '../../core/tool-meta.js';
import { SchemaForm } from '../../ui/form/schema-form.js';
import type { Translate } from '../../ui/strings.js';
import { keyOf } from '../entry.js';
import { requestForm } from './request-form.js';

/** The catalog's properties that it only passes on to the frame. */
export type FrameOptions = Pick<
  McpAppFrame,
  | 'confirm'
  | 'handlers'
  | 'hostInfo'
  | 'strings'
  | 'theme'
  | 'sandboxUrl'
  | 'strictCsp'
  | 'allowDomains'
  | 'allowPermissions'
>;

interface Run {
  key: string;
  adapter: McpAdapter;
  name: string;
  args: JsonObject;
  series: RunSeries;
  /** A run never gets a second frame, which would call the tool again. */
  frame?: McpAppFrame;
}

const isBusy = (frame: McpAppFrame | undefined): boolean =>
  !frame?.toolResult && frame?.toolCancelled === undefined && !frame?.error;

export class TryIt {
  readonly #host: ReactiveControllerHost;
  /** By tool, so that what was typed is still there when the user comes back. */
  readonly #forms = new Map<string, SchemaForm>();
  readonly #granted = new WeakMap<McpAdapter, Set<string>>();
  #run: Run | undefined;
  /** A run that was cut short, and the page on which the user is told of it. */
  #dropped: { run: Run; shownAt: string } | undefined;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  /** What the tool's form holds at the moment. */
  typedFor(tool: CatalogTool): JsonObject | undefined {
    return this.#forms.get(keyOf(tool))?.value;
  }

  /** Takes note of the open page. Returns a notice, if opening it has ended a tool's run. */
  follow(key: string, adapter: McpAdapter, t: Translate): unknown {
    const run = this.#run;
    if (this.#dropped?.shownAt !== key) this.#dropped = undefined;
    // A frame that was drawn and then removed no longer stands in a shadow root.
    const wasRemoved = run?.frame && !('host' in run.frame.getRootNode());
    if (run?.key !== key || run.adapter !== adapter || wasRemoved) this.#replaceRun(undefined, key);
    return this.#dropped?.run.key === key ? nothing : this.#droppedView(t);
  }

  render(
    tool: CatalogTool,
    adapter: McpAdapter,
    options: FrameOptions,
    t: Translate,
  ): TemplateResult {
    const key = keyOf(tool);
    const { definition } = tool;
    const schema = schemaProblemOf(definition) ? undefined : definition.inputSchema;
    const form = this.#forms.get(key) ?? new SchemaForm(this.#host, schema);
    this.#forms.set(key, form);
    form.follow(schema);
    const granted = this.#granted.get(adapter) ?? new Set();
    this.#granted.set(adapter, granted);

    const onEffect = (): void => this.#host.requestUpdate();
    const start = (args: JsonObject, runAgain: () => void): void =>
      void this.#start({
        key,
        adapter,
        name: tool.name,
        args,
        series: { granted, runAgain, onEffect },
      });
    const openApp = (): void => start({}, openApp);
    const runForm = (): void => {
      const args = form.submit();
      if (args) start(args, runForm);
    };

    return html`${
      hasEntrypoint(definition)
        ? html`<p>
            <button class="button" @click=${(event: MouseEvent) => event.detail < 2 && openApp()}>
              ${t('openApp')}
            </button>
          </p>`
        : nothing
    }
    ${requestForm(form, 'run', runForm, t)}
    ${this.#dropped?.run.key === key ? this.#droppedView(t) : nothing}
    ${this.#run ? keyed(this.#run, runView(this.#run, tool, options)) : nothing}`;
  }

  #droppedView(t: Translate): unknown {
    if (!this.#dropped) return nothing;
    const { name, frame } = this.#dropped.run;
    return html`<p class="warning" role="alert">
      ${t('runDropped', { tool: oneLine(name, 200) })} ${t(`effect-${frame?.effect ?? 'not-sent'}`)}
    </p>`;
  }

  #replaceRun(next: Run | undefined, shownAt: string): void {
    const run = this.#run;
    if (run?.frame && isBusy(run.frame)) this.#dropped = { run, shownAt };
    else if (next) this.#dropped = undefined;
    this.#run = next;
  }

  async #start(run: Run): Promise<void> {
    const last = this.#run;
    // Asking again for the call that is under way must not run it twice.
    if (!last || !isBusy(last.frame) || !sameJson(run.args, last.args))
      this.#replaceRun(run, run.key);
    this.#host.requestUpdate();
    await this.#host.updateComplete;
    // With `auto-call`, a run whose tool lookup was refused would start by itself after a sign-in.
    // The frame shows and reports a failure.
    if (this.#run === run) run.frame?.call().catch(() => {});
    await this.#run?.frame?.updateComplete;
    this.#run?.frame?.scrollIntoView({ block: 'nearest' });
  }
}

const runView = (run: Run, { server, name }: CatalogTool, options: FrameOptions): TemplateResult =>
  html`<mcp-app-frame
    part="result"
    exportparts="frame, surface, toolbar, consent, table, error, question, accept, notice, sign-in"
    ${ref((frame) => (run.frame ??= frame as McpAppFrame))}
    .adapter=${run.adapter}
    .server=${server}
    .tool=${name}
    .toolInput=${run.args}
    .confirm=${options.confirm}
    .handlers=${options.handlers}
    .series=${run.series}
    .hostInfo=${options.hostInfo}
    .strings=${options.strings}
    .theme=${options.theme}
    .sandboxUrl=${options.sandboxUrl}
    .strictCsp=${options.strictCsp}
    .allowDomains=${options.allowDomains}
    .allowPermissions=${options.allowPermissions}
  ></mcp-app-frame>`;
