// Validates a server's elicitation request before the user or a handler sees it.
import { isTooDeep } from '../clean.js';
import { McpUiError, errorFor } from '../errors.js';
import { MAX_QUESTION_CHARS, MAX_QUESTION_FIELDS } from '../limits.js';
import { asRecord, isRecord, withoutNulls, type JsonObject } from '../util/json.js';
import { quote } from '../util/text.js';
import type { ElicitParams } from './input.js';

/** The field types that an elicitation may ask for. An array is for a multiple choice. */
const FIELD_TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'null'];

export function checkQuestion(raw: unknown, server: string): ElicitParams {
  const subject = `A question of server ${quote(server)}`;
  const params = withoutNulls(asRecord(raw));
  const fields = Object.keys(asRecord(asRecord(params.requestedSchema).properties));
  if (
    fields.length > MAX_QUESTION_FIELDS ||
    isTooDeep(params) ||
    JSON.stringify(params).length > MAX_QUESTION_CHARS
  ) {
    throw new McpUiError(
      'limit-exceeded',
      `${subject} is over the limit of ${MAX_QUESTION_FIELDS} fields or ${MAX_QUESTION_CHARS} characters, so it was not shown.`,
    );
  }
  const problem = problemOf(params);
  if (problem)
    throw errorFor(
      'bad-question',
      `${subject} was not shown, because ${problem}. Tell the server's author.`,
    );
  return params as ElicitParams;
}

function problemOf({
  mode = 'form',
  message,
  url,
  requestedSchema,
}: JsonObject): string | undefined {
  if (typeof message !== 'string') return 'it has no message';
  if (mode === 'url') return urlProblem(url);
  if (mode !== 'form') return `its mode is ${quote(String(mode))}`;
  if (!isRecord(requestedSchema)) return 'it has no requestedSchema';
  const { type = 'object', properties = {}, required = [] } = withoutNulls(requestedSchema);
  if (type !== 'object' || !isRecord(properties) || !Array.isArray(required)) {
    return 'its requestedSchema does not describe an object';
  }
  const isPlain = (schema: unknown): boolean =>
    isRecord(schema) &&
    [schema.type ?? []].flat().every((each) => FIELD_TYPES.includes(each as string));
  const odd = Object.keys(properties).find((name) => !isPlain(properties[name]));
  if (odd !== undefined)
    return `its field ${quote(odd)} is not text, a number, a boolean or a choice`;
  return required.every((name) => Object.hasOwn(properties, name as string))
    ? undefined
    : 'it requires a field that it does not describe';
}

function urlProblem(url: unknown): string | undefined {
  const parsed = typeof url === 'string' && URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol)) return 'its URL is not an http(s) address';
  // `https://bank.example@evil.example` looks like the bank's URL, but leads to evil.example.
  return parsed.username || parsed.password ? 'its URL holds a user name' : undefined;
}
