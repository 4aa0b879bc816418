// Shows the `toolQuestion` property, and sends the user's answer to the backend. It is loaded on need.
import type { McpAdapter } from '../core/adapter.js';
import { checkQuestion } from '../core/call/check-question.js';
import type { InputHandlers, ToolQuestion } from '../core/call/input.js';
import { controlOf } from '../core/control.js';
import { errorFor, toUiError } from '../core/errors.js';

interface Setting extends InputHandlers {
  adapter: McpAdapter | undefined;
  server: string;
  signal: AbortSignal;
}

export async function answerQuestion(
  { id, params }: ToolQuestion,
  { adapter, server, signal, onElicit, onElicitAgain }: Setting,
): Promise<void> {
  const send = controlOf(adapter)?.answerQuestion;
  if (!send) throw errorFor('bad-property', 'A toolQuestion needs api-url, or a fetchAdapter.');
  const question = checkQuestion(params, server);
  let answer = await onElicit!(question, { signal });
  for (;;) {
    try {
      signal.throwIfAborted();
      return await send(id, answer, signal);
    } catch (error) {
      if (signal.aborted || !onElicitAgain) throw error;
      answer = await onElicitAgain(question, { signal, failure: toUiError(error) });
    }
  }
}
