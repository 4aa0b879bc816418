import { messageOf } from '../core/errors.js';

/** A failure and its causes on one line, without the stack traces that would bury them. */
export function causesOf(error: unknown): string {
  const [message, cause] = [messageOf(error), error instanceof Error && error.cause];
  return cause && !message.includes(messageOf(cause)) ? `${message} (${causesOf(cause)})` : message;
}

export function fail(error: unknown): never {
  console.error(typeof error === 'string' ? error : messageOf(error));
  process.exit(1);
}
