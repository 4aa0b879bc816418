// The detail view of a tool, a resource or a prompt. Opening it sends no request.
import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { ToolCatalog } from '../../../core/catalog/tool-catalog.js';
import { controlOf } from '../../../core/control.js';
import { shapeOf, type Shape } from '../../../core/schema/shape.js';
import { schemaProblemOf } from '../../../core/tool-meta.js';
import type { JsonObject } from '../../../core/util/json.js';
import type { FrameOptions } from '../../tool-form/frame-options.js';
import { faultText } from '../../ui/schema-labels.js';
import type { StringKey, Translate } from '../../ui/strings.js';
import { adoptStyles } from '../../ui/styled-element.js';
import { isOffering, keyOf, type Entry } from '../entry.js';
import { wordsIn } from '../word-list.js';
import { connectTo } from './connect-settings.js';
import { entryStyles } from './entry-styles.js';
import { headingView } from './heading.js';
import type { DetailModel } from './model.js';
import { requestFor, schemaOf } from './offering-request.js';
import { Prose } from './prose.js';
import { sampleArguments, samplesOf } from './samples.js';
import { schemaTree, type TreeContext } from './schema-tree.js';
import { TopicState, SAMPLES, type Source } from './topic-state.js';
import { TryIt, type Examples } from './try-it.js';
import { TryOffering } from './try-offering.js';

/** What is derived from one definition, kept so that typing in the form does not redo it. */
interface Derived {
  entry: Entry;
  schema: JsonObject;
  input: Shape;
  output?: Shape;
  forModel?: { invocation: string; text: string };
  sources: [title: StringKey, text: string][];
}

export interface DescribeModel extends DetailModel {
  entry: Entry;
  examples: Examples;
  catalog: ToolCatalog;
  frameOptions: FrameOptions;
}

export class Describe {
  readonly #host: ReactiveControllerHost;
  readonly #tryTool: TryIt;
  readonly #tryOffering: TryOffering;
  #derived: Derived | undefined;
  #topic: { state: TopicState; prose: Prose } | undefined;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    this.#tryTool = new TryIt(host);
    this.#tryOffering = new TryOffering(host);
  }

  /** Records which topic is open. Returns a warning if the switch has ended a tool's run. */
  follow(key: string, { adapter, t }: DetailModel): unknown {
    this.#tryOffering.follow(key, adapter);
    return this.#tryTool.follow(key, t);
  }

  render(model: DescribeModel): TemplateResult {
    const { entry, catalog, t } = model;
    const key = keyOf(entry);
    if (this.#topic?.state.key !== key)
      this.#topic = { state: new TopicState(this.#host, key), prose: new Prose(this.#host) };
    if (this.#derived?.entry !== entry) this.#derived = derive(entry, catalog);
    const [{ state, prose }, derived] = [this.#topic, this.#derived];
    const { input, output } = derived;
    const { description } = isOffering(entry) ? entry.item : entry.definition;
    const problem = schemaProblemOf(entry.definition);
    const fault = problem ? t('schemaProblem', { problem }) : faultText(input, t);
    const context: TreeContext = {
      t,
      prose: (text) => prose.render(text, model),
      opened: state.opened,
      onChange: () => this.#host.requestUpdate(),
    };
    const none = !fault && !isOffering(entry) && html`<p class="muted">${t('noParameters')}</p>`;
    // A URI template already shows its variables, so it needs no parameter tree.
    const isTemplate = isOffering(entry) && entry.kind === 'template';
    const inputTree = !isTemplate && (schemaTree(input, 'input', context) ?? none);

    return html`${adoptStyles(entryStyles)}${keyed(
      key,
      html`<section part="describe" class="describe" aria-labelledby="tool-name">
        ${this.follow(key, model)} ${headingView(entry, state, model)}
        ${description?.trim() ? prose.render(description, model) : html`<p class="muted">${t('noDescription')}</p>`}
        ${fault ? html`<p class="failure" part="error">${fault}</p>` : nothing}
        ${this.#tryIt(derived, model)} ${titled('parameters', inputTree, t)}
        ${titled('output', output && schemaTree(output, 'output', context), t)}
        ${state.sources(this.#sources(derived, model), t)}
      </section>`,
    )}`;
  }

  #tryIt({ entry, schema }: Derived, model: DescribeModel): unknown {
    const { adapter, t } = model;
    if (!model.tryIt || entry.server === undefined) return nothing;
    if (controlOf(adapter)?.isStatic && !model.examples.all.length)
      return html`<p class="hint muted">${t('staticCopy')}</p>`;
    return isOffering(entry)
      ? this.#tryOffering.render(entry, schema, adapter, model.failures, t)
      : this.#tryTool.render(entry, adapter, model.frameOptions, model.examples, t);
  }

  #sources(derived: Derived, model: DescribeModel): Source[] {
    const { forModel, sources } = derived;
    const { samples, t } = model;
    const wanted = wordsIn('samples', samples ?? SAMPLES.join(), SAMPLES);
    const all: (Source | undefined)[] = [
      forModel && {
        sample: 'invocation',
        title: t('invocation'),
        text: forModel.invocation,
        isOpen: true,
      },
      ...this.#samples(derived, model),
      ...sources.map(([title, text]) => ({ title: t(title), text })),
      forModel && { sample: 'model', title: t('modelText'), text: forModel.text },
    ];
    return all.filter((each) => !!each).filter(({ sample }) => !sample || wanted.includes(sample));
  }

  #samples({ entry, schema }: Derived, { adapter, endpoint, t }: DescribeModel): Source[] {
    // A built-in tool is on no MCP server, so there is no request to show.
    if (entry.server === undefined) return [];
    const connect = endpoint ? connectTo(endpoint) : controlOf(adapter)?.connectOf?.(entry.server);
    if (isOffering(entry)) {
      const args = sampleArguments(schema, this.#tryOffering.typedFor(entry, adapter));
      const { operation, params } = requestFor(entry, args);
      return samplesOf(operation, params, connect, t);
    }
    const args = sampleArguments(schema, this.#tryTool.typedFor(entry));
    return samplesOf('callTool', { name: entry.name, arguments: args }, connect, t);
  }
}

const titled = (title: StringKey, body: unknown, t: Translate): unknown =>
  body
    ? html`<div>
        <h3>${t(title)}</h3>
        ${body}
      </div>`
    : nothing;

function derive(entry: Entry, catalog: ToolCatalog): Derived {
  const json = (value: unknown): string => JSON.stringify(value, null, 2);
  if (isOffering(entry)) {
    const schema = schemaOf(entry);
    return { entry, schema, input: shapeOf(schema), sources: [['definition', json(entry.item)]] };
  }
  const { inputSchema: schema, outputSchema } = entry.definition;
  const sources: Derived['sources'] = [['inputSchema', json(schema)]];
  if (outputSchema) sources.push(['outputSchema', json(outputSchema)]);
  const output = outputSchema && shapeOf(outputSchema);
  const forModel = {
    invocation: catalog.invocation(entry.alias),
    text: catalog.describe(entry.alias),
  };
  return { entry, schema, input: shapeOf(schema), output, forModel, sources };
}
