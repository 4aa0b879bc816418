// An approval travels in the transcript, so two tabs, or one that sends again, bring the same one twice.
import type { ModelMessage } from 'ai';
import { MemoryStore, withDeadlines, type CallStore } from '../adapters/http/call-store.js';
import { callError } from '../core/effect.js';
import { errorFor } from '../core/errors.js';
import { sha256 } from '../core/ids.js';
import { MB } from '../core/limits.js';

const CLAIM_TTL_MS = 90 * 24 * 60 * 60_000;

const ownClaims = /* @__PURE__ */ new MemoryStore(8 * MB);

function approvalOf(toolCallId: string, messages: ModelMessage[]): string | undefined {
  const last = messages.at(-1);
  const answered = new Set(
    last?.role === 'tool'
      ? last.content.flatMap((part) =>
          part.type === 'tool-approval-response' ? [part.approvalId] : [],
        )
      : [],
  );
  return messages
    .flatMap(({ role, content }) => (role === 'assistant' && Array.isArray(content) ? content : []))
    .filter((part) => part.type === 'tool-approval-request')
    .find((request) => request.toolCallId === toolCallId && answered.has(request.approvalId))
    ?.approvalId;
}

/** Uses up the approval of this call, if it runs on one. It throws if that has been used. */
export async function claimApproval(
  toolCallId: string,
  messages: ModelMessage[],
  store: CallStore = ownClaims,
): Promise<void> {
  const approvalId = approvalOf(toolCallId, messages);
  if (approvalId === undefined) return;
  let isFirst: boolean;
  try {
    const key = `mcp-approval:${await sha256([approvalId, toolCallId])}`;
    isFirst = await withDeadlines(store).add(key, 'used', CLAIM_TTL_MS);
  } catch (cause) {
    console.error(cause);
    throw callError(
      errorFor('server-error', 'The approval could not be recorded.', { cause }),
      'not-sent',
    );
  }
  if (isFirst) return;
  const message =
    'This approval has been used before, perhaps in another tab, and is not used again.';
  throw callError(errorFor('interrupted', message), 'may-have-run');
}
