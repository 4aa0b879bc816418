import { messageOf } from '../core/errors.js';

/** A failure and its cause on one line. A deeper cause may quote a response with a key in it. */
export function withCause(error: unknown): string {
  const [message, cause] = [messageOf(error), error instanceof Error && error.cause];
  return cause && !message.includes(messageOf(cause))
    ? `${message} (${messageOf(cause)})`
    : message;
}

export function fail(error: unknown): never {
  console.error(messageOf(error));
  process.exit(1);
}
