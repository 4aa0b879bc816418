import { McpUiError, messageOf } from '../core/errors.js';

/** Names the cause when a part of the kit that is loaded on need does not arrive. */
export const loadPart = <T>(part: Promise<T>): Promise<T> =>
  part.catch((cause: unknown) => {
    throw new McpUiError(
      'adapter-failed',
      `A script of the kit did not load (${messageOf(cause)}). Serve its whole folder, then reload the page.`,
      { cause },
    );
  });
