// The arguments of a resource, a template or a prompt, and the MCP request built from them.
import { parseTemplate } from 'url-template';
import type { JsonObject } from '../../../core/util/json.js';
import type { Offering } from '../entry.js';

export type OfferingRequest =
  | { operation: 'readResource'; params: { uri: string } }
  | { operation: 'getPrompt'; params: { name: string; arguments: Record<string, string> } };

interface Argument {
  name: string;
  title?: string;
  description?: string;
  required?: boolean;
}

/** The variables of an RFC 6570 URI template. Those in a query or a fragment are optional. */
const variablesOf = (template: string): Argument[] =>
  [...template.matchAll(/\{([+#./;?&]?)([^{}]+)\}/g)].flatMap(([, operator = '', names = '']) =>
    names
      .split(',')
      .map((name) => ({ name: name.replace(/[:*].*/, ''), required: !/[#;?&]/.test(operator) })),
  );

/** Variables such as `{/path*}`, which expand to several segments but are typed as one path. */
const pathVariablesOf = (template: string): string[] =>
  [...template.matchAll(/\{\/([^{}]+)\}/g)]
    .flatMap(([, names = '']) => names.split(','))
    .flatMap((name) => (name.endsWith('*') ? name.slice(0, -1) : []));

/** A JSON Schema for a prompt's arguments or a template's variables, which are all strings. */
export function schemaOf(offering: Offering): JsonObject {
  const isTemplate = offering.kind === 'template';
  const declared = offering.kind === 'prompt' ? (offering.item.arguments ?? []) : [];
  const list: Argument[] = isTemplate ? variablesOf(offering.alias) : declared;
  const properties = list.map(({ name, title, description, required }) => [
    name,
    { type: 'string', title, description, ...(isTemplate && required && { minLength: 1 }) },
  ]);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: list.filter(({ required }) => required === true).map(({ name }) => name),
    additionalProperties: false,
  };
}

export function requestFor({ kind, alias }: Offering, args: JsonObject): OfferingRequest {
  const texts = args as Record<string, string>;
  if (kind === 'prompt')
    return { operation: 'getPrompt', params: { name: alias, arguments: texts } };
  const uri = kind === 'template' ? expand(alias, texts) : alias;
  return { operation: 'readResource', params: { uri } };
}

function expand(template: string, values: Record<string, string>): string {
  // Replaces lone surrogates, on which percent-encoding throws.
  const whole = (text: string): string => text.replace(/\p{Cs}/gu, '\ufffd');
  // No prototype, so that an unset variable named `constructor` is `undefined`.
  const variables = Object.create(null) as Record<string, string | string[]>;
  const paths = pathVariablesOf(template);
  for (const [name, value] of Object.entries(values)) {
    const text = whole(String(value));
    variables[name] = paths.includes(name) ? text.replace(/^\//, '').split('/') : text;
  }
  return parseTemplate(whole(template)).expand(variables);
}
