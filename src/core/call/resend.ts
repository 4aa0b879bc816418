import { toUiError, type McpUiError } from '../errors.js';

/**
 * Asks for an answer and sends it. If that fails and `canAskAgain`, asks again with the failure, so
 * that the user need not restart the tool call. An expired elicitation is never repeated.
 */
export async function askUntilSent<Answer, Result>(
  ask: (failure?: McpUiError) => Answer | Promise<Answer>,
  send: (answer: Answer) => Promise<Result>,
  canAskAgain: (failure: McpUiError) => boolean,
): Promise<Result> {
  let failure: McpUiError | undefined;
  for (;;) {
    const answer = await ask(failure);
    try {
      return await send(answer);
    } catch (error) {
      failure = toUiError(error);
      if (failure.reason === 'expired' || !canAskAgain(failure)) throw error;
    }
  }
}
