import { messageOf } from '../core/errors.js';
import { withoutEscapes } from '../core/snapshot/inert-markdown.js';
import { asRecord, isRecord } from '../core/util/json.js';

/** An error's message and system code. The cause's text is left out, as it may quote a secret. */
export function withCause(error: unknown): string {
  let cause = asRecord(error);
  while (isRecord(cause.cause)) cause = cause.cause;
  const { code } = cause;
  const isSystemCode = typeof code === 'string' && /^E[A-Z]+$|^EAI_|CERT|TLS|SSL/.test(code);
  return withoutEscapes(isSystemCode ? `${messageOf(error)} (${code})` : messageOf(error));
}

export function fail(error: unknown): never {
  console.error(withoutEscapes(error instanceof Error ? error.message : String(error)));
  process.exit(1);
}
