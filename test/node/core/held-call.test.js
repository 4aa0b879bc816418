// In a file of its own, because mock timers also fire those of any `fetch` in the same process.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HeldCall, HeldCalls } from '../../../src/mcp/client/held-call.ts';
import { CALL_SILENCE_TIMEOUT_MS, HELD_CALL_TTL_MS } from '../../../src/core/limits.ts';
import { settle } from '../support/until.js';

const CALL = { server: 'a', name: 'x' };

async function askingCall(t) {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const after = async (ms) => (await settle(), t.mock.timers.tick(ms), settle());
  const call = new HeldCall(CALL, { accepts: ['elicitation'] }, (held) =>
    held.whileWatched(new Promise(() => {})),
  );
  const calls = new HeldCalls();
  const asked = calls.next(call, {});
  const answer = call.ask({ method: 'elicitation/create' });
  await after(1);
  return { call, answer, after, take: async () => calls.take({ ...CALL, ...(await asked) }) };
}

test("the user's time does not count as the server's silence", async (t) => {
  const { call, after, take } = await askingCall(t);
  await after(2 * CALL_SILENCE_TIMEOUT_MS);
  (await take()).answer({ 1: { action: 'decline' } });
  await after(CALL_SILENCE_TIMEOUT_MS - 1);
  assert.equal(call.signal.aborted, false);
  await after(1);
  assert.equal(call.signal.reason.reason, 'timeout');
});

test('a question that nobody answers expires, and its server is told', async (t) => {
  const { answer, after, take } = await askingCall(t);
  await after(HELD_CALL_TTL_MS);
  assert.deepEqual(await answer, { action: 'cancel' });
  await assert.rejects(take(), { reason: 'expired' });
});
