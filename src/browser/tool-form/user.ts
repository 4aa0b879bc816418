import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { McpAdapter } from '../../core/adapter.js';
import { needsConsent, type Confirm } from '../../core/call/consent.js';
import type { QuestionMemory } from '../../core/call/questions.js';
import { McpUiError } from '../../core/errors.js';
import { labelOf } from '../../core/schema/label.js';
import { schemaProblemOf, titleOf } from '../../core/tool-meta.js';
import { sameJson, type JsonObject } from '../../core/util/json.js';
import type { RunSeries } from '../app-frame/settings.js';
import { errorEvent } from '../ui/events.js';
import type { Draft } from '../ui/form/draft.js';
import type { Fields } from '../ui/form/overlay.js';
import { SchemaForm } from '../ui/form/schema-form.js';
import { SignInView } from '../ui/sign-in.js';
import type { UserHost } from '../ui/user-state.js';
import { McpInputEvent } from './events.js';
import { ToolLookup, type ToolAddress } from './lookup.js';
import { Runs, notRun } from './runs.js';
import { wordedRows } from './wording.js';

/** What the catalog passes to its "Try it" form: the tool, and state that outlives the form. */
export interface Trial {
  tool: Tool;
  draft: Draft;
  /** The user's "Always allow" grants. */
  granted: Set<string>;
  /** Called when the user edits the arguments, or when a run's `effect` changes. */
  onChange(): void;
}

export interface FormSettings {
  adapter?: McpAdapter;
  server?: string;
  tool?: string;
  fixed?: JsonObject;
  fields?: Fields;
  confirm?: Confirm;
  /** Why a property could not be read. Nothing runs while there is such an error. */
  propertyError?: McpUiError;
  trial?: Trial;
  isConnected: boolean;
}

/** `undefined` for a broken schema, so that the form shows a text area for JSON. */
export const formSchemaOf = (tool: Tool): JsonObject | undefined =>
  schemaProblemOf(tool) ? undefined : tool.inputSchema;

export const plainTitleOf = (tool: Tool): string => labelOf(tool.name, { title: titleOf(tool) });

const addressOf = ({ adapter, server, tool }: FormSettings): ToolAddress | undefined =>
  adapter && tool ? { adapter, server, tool } : undefined;

/** The form's state for one user. It is replaced when the user changes, so nothing carries over. */
export class FormUser implements ReactiveController {
  readonly runs: Runs;
  readonly signIn: SignInView;

  readonly #host: UserHost;
  #settings: FormSettings = { isConnected: false };
  #lookup: ToolLookup | undefined;
  #form: SchemaForm | undefined;
  #firstValues: JsonObject | undefined;
  #granted = new Set<string>();
  #questions: QuestionMemory = {};

  constructor(host: UserHost, element: ReactiveControllerHost & Element, values?: JsonObject) {
    this.#host = host;
    this.#firstValues = values;
    this.runs = new Runs(host);
    this.signIn = new SignInView(element);
    host.addController(this);
  }

  get tool(): Tool | undefined {
    return this.#settings.trial?.tool ?? this.#lookup?.tool;
  }

  get form(): SchemaForm | undefined {
    return this.tool && this.#form;
  }

  get error(): McpUiError | undefined {
    return this.#settings.propertyError ?? this.#lookup?.error;
  }

  get values(): JsonObject | undefined {
    return this.#form ? (this.#form.value ?? {}) : this.#firstValues;
  }

  fill(values: JsonObject | undefined): void {
    this.#firstValues = values;
    this.#form?.fill(values);
  }

  /** For `values` that equal what the form shows. Refilling it would disturb the user's typing. */
  keep(values: JsonObject): void {
    this.#firstValues = values;
  }

  reload(): void {
    this.#lookup?.reload();
  }

  apply(settings: FormSettings): void {
    const before = this.#settings;
    const { adapter, server, tool, fixed, confirm, propertyError, trial } = (this.#settings =
      settings);
    const isOtherTool = server !== before.server || tool !== before.tool;
    const isOtherAdapter = adapter !== before.adapter;
    if (isOtherTool || trial?.draft !== before.trial?.draft) this.#form = undefined;
    if (isOtherAdapter) this.#granted = new Set();
    if (isOtherTool || isOtherAdapter) {
      const address = addressOf(settings);
      this.#lookup?.close();
      this.#lookup = address && !trial ? new ToolLookup(this.#host, address) : undefined;
    }
    // `fixed` may hold a tenant's id, and one tenant's result must not stay under another's form.
    if (isOtherTool || isOtherAdapter || !sameJson(fixed, before.fixed)) {
      this.runs.drop();
      this.#questions = {};
    }
    if (settings.isConnected) void this.#lookup?.open();
    if (this.tool) this.#followSchema(formSchemaOf(this.tool));
    // Runs after every edit, by the user or by code, so a consent prompt never shows old values.
    if (this.runs.underWay && this.tool && needsConsent(confirm, this.tool))
      this.runs.withdrawUnless(this.form?.draft.args);
    if (propertyError && propertyError.message !== before.propertyError?.message)
      this.#host.dispatchEvent(errorEvent(propertyError));
  }

  /** The element's `submit()`. It waits for the tool's definition, so callers need not. */
  async submit(): Promise<CallToolResult | undefined> {
    await this.#host.updateComplete;
    const lookup = this.#lookup;
    if (lookup?.error) lookup.reload();
    if (this.#settings.isConnected) await lookup?.open();
    await this.#host.updateComplete;
    if (this.#host.ended.aborted || lookup !== this.#lookup) throw notRun();
    if (this.error) throw this.error;
    if (!this.form) {
      const message = 'To run, a form needs a tool, and an adapter, api-url or mcp-url.';
      throw new McpUiError('unknown-tool', message);
    }
    const args = this.form.submit();
    return args && this.#start(args, this.run);
  }

  /** The button's handler. It ignores a failure, which the frame shows and reports. */
  readonly run = (): void => this.#runInView(this.form?.submit(), this.run);

  readonly openApp = (): void => this.#runInView({}, this.openApp);

  hostDisconnected(): void {
    this.#lookup?.close();
  }

  #followSchema(schema: JsonObject | undefined): void {
    const { fixed, fields, trial } = this.#settings;
    if (!this.#form) {
      const report = (): void => this.#host.dispatchEvent(new McpInputEvent(this.values!));
      const onInput = trial?.onChange ?? report;
      const options = { isPlain: !trial, draft: trial?.draft, fixed, fields, onInput };
      this.#form = new SchemaForm(this.#host, schema, options);
      if (this.#firstValues) this.#form.fill(this.#firstValues);
    }
    this.#form.follow(schema, fixed, fields);
  }

  #runInView(args: JsonObject | undefined, runAgain: () => void): void {
    if (!args) return;
    this.#start(args, runAgain).catch(() => {});
    void this.runs.reveal();
  }

  #start(args: JsonObject, runAgain: () => void): Promise<CallToolResult> {
    const { trial } = this.#settings;
    const onEffect = (): void => {
      this.#host.requestUpdate();
      trial?.onChange();
    };
    const granted = trial?.granted ?? this.#granted;
    const series: RunSeries = { granted, questions: this.#questions, runAgain, onEffect };
    const title = trial ? trial.tool.name : plainTitleOf(this.tool!);
    if (!trial) {
      const { draft } = this.form!;
      series.wording = { title, rows: (t) => wordedRows(draft.fieldsFor(args), draft.fields, t) };
    }
    const isFromFields = runAgain === this.run;
    return this.runs.start({ ...addressOf(this.#settings)!, title, args, isFromFields, series });
  }
}
