import { html, nothing, type TemplateResult } from 'lit';
import { MAX_SCHEMA_DEPTH } from '../../../core/limits.js';
import {
  extraOf,
  isMap,
  itemOf,
  propertiesOf,
  tupleOf,
  type Shape,
} from '../../../core/schema/shape.js';
import { asArray, asString } from '../../../core/util/json.js';
import {
  branchLabel,
  faultText,
  literal,
  rulesOf,
  titledChoice,
  typeLabel,
  typeWords,
} from '../../ui/schema-labels.js';
import type { Translate } from '../../ui/strings.js';

const PORTION = 100;
const MAX_CHOICES = 40;
const MAX_EXAMPLES = 10;

interface Child {
  /** A parameter's name, or a translated label such as "each item". */
  name: string | ((t: Translate) => string);
  shape: Shape;
  required?: boolean;
}

export interface TreeContext {
  t: Translate;
  prose(text: string): unknown;
  /** By node path, how many batches of `PORTION` children are shown. A closed node is absent. */
  opened: Map<string, number>;
  onChange(): void;
}

const saysMore = (shape: Shape): boolean =>
  ['object', 'array', 'union', 'choice'].includes(shape.kind) ||
  !!(shape.fault || shape.schema.description || shape.schema.examples || rulesOf(shape).length);

function childrenOf(shape: Shape): Child[] {
  if (shape.kind === 'union') {
    return shape.branches.map((branch, i) => ({
      name: (t) => branchLabel(shape, i, t),
      shape: branch,
    }));
  }
  if (shape.kind === 'array') {
    const tuple = tupleOf(shape).map((_, i) => ({ name: `[${i}]`, shape: itemOf(shape, i) }));
    if (tuple.length) return tuple;
    const item = itemOf(shape, 0);
    // For an array of objects, skip the "each item" level and list the objects' fields.
    if (item.kind === 'object' && propertiesOf(item).length) return childrenOf(item);
    return saysMore(item) ? [{ name: (t) => t('item'), shape: item }] : [];
  }
  if (shape.kind !== 'object') return [];
  const extra = isMap(shape) ? extraOf(shape) : undefined;
  const others: Child[] =
    extra && extra.kind !== 'any' ? [{ name: (t) => t('otherKeys'), shape: extra }] : [];
  return [...propertiesOf(shape), ...others];
}

/** Nested parameters are drawn only when opened, so a recursive schema cannot loop forever. */
export function schemaTree(
  shape: Shape,
  path: string,
  context: TreeContext,
  depth = 0,
): TemplateResult | undefined {
  const children = childrenOf(shape);
  if (!children.length) return undefined;
  const { t, opened } = context;
  if (depth >= MAX_SCHEMA_DEPTH) return html`<p class="muted">${t('tooComplex')}</p>`;
  const portions = opened.get(path) ?? 1;
  const more = (): void => {
    opened.set(path, portions + 1);
    context.onChange();
  };
  return html`<ul class="tree">
      ${children.slice(0, portions * PORTION).map((child, i) => node(child, `${path}/${i}`, context, depth))}
    </ul>
    ${children.length > portions * PORTION ? html`<button class="button" @click=${more}>${t('showMore')}</button>` : nothing}`;
}

function node(
  { name, shape, required }: Child,
  path: string,
  context: TreeContext,
  depth: number,
): TemplateResult {
  const { t, opened } = context;
  const { schema, choices } = shape;
  const label = typeof name === 'string' ? name : name(t);
  const description = asString(schema.description);
  const fault = faultText(shape, t);
  const count = childrenOf(shape).length;
  const rules = rulesOf(shape);
  const examples = asArray(schema.examples).slice(0, MAX_EXAMPLES);
  const onToggle = (event: Event): void => {
    if ((event.target as HTMLDetailsElement).open) opened.set(path, opened.get(path) ?? 1);
    else opened.delete(path);
    context.onChange();
  };
  return html`<li>
    <div class="signature">
      <code class=${typeof name === 'string' ? 'name' : ''}>${label}</code>
      <code class="muted">${typeWords(typeLabel(shape), t)}</code>
      ${required ? html`<span class="required">${t('required')}</span>` : nothing}
    </div>
    ${description ? context.prose(description) : nothing}
    ${fault ? html`<p class="issue">${fault}</p>` : nothing}
    ${
      choices.length
        ? html`<p class="facts">
            ${t('choices')}
            ${choices.slice(0, MAX_CHOICES).map((choice) => html`<code>${titledChoice(shape, choice, literal(choice))}</code>`)}
            ${choices.length > MAX_CHOICES ? `+${choices.length - MAX_CHOICES}` : nothing}
          </p>`
        : nothing
    }
    ${
      schema.default !== undefined || rules.length
        ? html`<p class="facts">
            ${schema.default === undefined ? nothing : html`${t('defaultValue')} <code>${literal(schema.default)}</code>`}
            ${rules.map((rule) => html`<code>${rule}</code>`)}
          </p>`
        : nothing
    }
    ${
      examples.length
        ? html`<p class="facts">
            ${t('examples')} ${examples.map((example) => html`<code>${literal(example)}</code>`)}
          </p>`
        : nothing
    }
    ${
      count
        ? html`<details class="nested" .open=${opened.has(path)} @toggle=${onToggle}>
            <summary>
              ${t(shape.kind === 'union' ? 'forms' : 'nested', { name: label, count })}
            </summary>
            ${opened.has(path) ? schemaTree(shape, path, context, depth + 1) : nothing}
          </details>`
        : nothing
    }
  </li>`;
}
