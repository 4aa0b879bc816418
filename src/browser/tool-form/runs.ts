// A form's tool calls. Each gets its own `<mcp-app-frame>`, and only the last one is shown.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { ref } from 'lit/directives/ref.js';
import { NO_APP } from '../../core/call/target.js';
import { controlOf } from '../../core/control.js';
import { sameJson, type JsonObject } from '../../core/util/json.js';
import { oneLine } from '../../core/util/text.js';
import { McpAppFrame } from '../app-frame/element.js';
import type { RunSeries } from '../app-frame/settings.js';
import { define } from '../ui/define.js';
import type { Translate } from '../ui/strings.js';
import type { UserHost } from '../ui/user-state.js';
import { passOn, type FrameOptions } from './frame-options.js';
import type { ToolAddress } from './lookup.js';

define('mcp-app-frame', McpAppFrame);

export interface RunRequest extends ToolAddress {
  /** The tool's name as the form shows it. */
  title: string;
  args: JsonObject;
  /** False for "Open app", which sends no arguments from the fields. */
  isFromFields: boolean;
  series: RunSeries;
}

export interface Run extends RunRequest {
  frame?: McpAppFrame;
  /** Present while the call is under way. */
  call?: Promise<CallToolResult>;
  /** The run was cancelled because the fields were edited while it waited for consent. */
  isWithdrawn?: boolean;
}

type RunOptions = FrameOptions & Pick<McpAppFrame, 'columns' | 'selectable'>;

export const notRun = (): DOMException =>
  new DOMException('The form changed before its tool could run.', 'AbortError');

/** Tells the user of a run that was cut short. */
export const droppedView = ({ title, frame, isWithdrawn }: Run, t: Translate): TemplateResult =>
  html`<p class="warning" role="alert">
    ${t(isWithdrawn ? 'runWithdrawn' : 'runDropped', { tool: oneLine(title, 200) })}
    ${t(`effect-${frame?.effect ?? 'not-sent'}`)}
  </p>`;

export class Runs {
  readonly #host: UserHost;
  #run: Run | undefined;
  #dropped: Run | undefined;
  /** The host page has filled the `result` slot. */
  #hasOwnResult = false;

  constructor(host: UserHost) {
    this.#host = host;
  }

  get underWay(): Run | undefined {
    return this.#run?.call && this.#run;
  }

  get floating(): Run | undefined {
    return this.#run?.frame?.displayMode === 'pip' ? this.#run : undefined;
  }

  start(request: RunRequest): Promise<CallToolResult> {
    const last = this.#run;
    // A second submit with the same arguments joins the running call, so the tool runs once.
    if (last?.call && sameJson(request.args, last.args)) return last.call;
    this.drop();
    const run: Run = (this.#run = { ...request });
    return (run.call = this.#call(run));
  }

  /** Takes the frame away, which cancels its call. */
  drop(): void {
    this.#dropped = this.underWay;
    this.#run = undefined;
  }

  /** Cancels a run that has not been sent yet, if the fields no longer hold its arguments. */
  withdrawUnless(args: JsonObject | undefined): void {
    const run = this.underWay;
    const isUnsent = (run?.frame?.effect ?? 'not-sent') === 'not-sent';
    if (!run?.isFromFields || !isUnsent || sameJson(args, run.args)) return;
    run.isWithdrawn = true;
    run.frame?.cancel();
    this.drop();
  }

  async reveal(): Promise<void> {
    await this.#host.updateComplete;
    await this.#run?.frame?.updateComplete;
    this.#run?.frame?.scrollIntoView({ block: 'nearest' });
  }

  render(options: RunOptions, t: Translate): TemplateResult {
    const run = this.#run;
    const result = run?.frame?.toolResult;
    const showsOwnResult = this.#hasOwnResult && !!result && !result.isError;
    const onSlotChange = ({ target }: Event): void => {
      this.#hasOwnResult =
        (target as HTMLSlotElement).assignedElements({ flatten: true }).length > 0;
      this.#host.requestUpdate();
    };
    return html`${this.#dropped ? droppedView(this.#dropped, t) : nothing}
      <div class=${showsOwnResult ? 'call replaced' : 'call'} tabindex="-1" ?hidden=${!run}>
        ${result && controlOf(run.adapter)?.isStatic ? html`<p class="recorded muted">${t('recorded')}</p>` : nothing}
        ${run ? keyed(run, this.#frame(run, options)) : nothing}
        <slot name="result" ?hidden=${!showsOwnResult} @slotchange=${onSlotChange}></slot>
      </div>`;
  }

  #frame(run: Run, options: RunOptions): TemplateResult {
    return html`<mcp-app-frame
      part="result"
      exportparts="frame, surface, toolbar, consent, table, error, question, accept, notice, sign-in, field, label, input, help"
      ${ref((frame) => (run.frame ??= frame as McpAppFrame))}
      .adapter=${run.adapter}
      .server=${run.server}
      .tool=${run.tool}
      .resourceUri=${this.#hasOwnResult ? NO_APP : undefined}
      .toolInput=${run.args}
      .columns=${options.columns}
      .selectable=${options.selectable}
      .series=${run.series}
      ${passOn(options)}
    ></mcp-app-frame>`;
  }

  /** Not `auto-call`, which after a sign-in would by itself repeat a call that was denied. */
  async #call(run: Run): Promise<CallToolResult> {
    this.#host.requestUpdate();
    try {
      await this.#host.updateComplete;
      if (run === this.#run && run.frame?.isConnected) return await run.frame.call();
      if (run === this.#run) this.#run = undefined;
      throw notRun();
    } finally {
      run.call = undefined;
      this.#host.requestUpdate();
    }
  }
}
