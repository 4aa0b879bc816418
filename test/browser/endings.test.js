// What a frame tells its user about whether the tool ran, and whether it has stopped.
import { expect } from '@open-wc/testing';
import { inState, memoryAdapter, mountFrame, textResult } from './support/apps.js';
import { $, button, deferred, kit, part, rejection, textOf, until } from './support/page.js';

const statusOf = (frame) => textOf($(frame, '.status'));
const noteOf = (frame) => textOf($(frame, '.note'));

/** A card whose call has reached the adapter, and never ends by itself. */
async function running(properties) {
  const adapter = memoryAdapter();
  adapter.answer = () => new Promise(() => {});
  const frame = mountFrame({ adapter, tool: 'plain', header: true, ...properties });
  const call = rejection(frame.call());
  return { frame, call, request: await until(() => adapter.calls[0]) };
}

describe('a cancelled call', () => {
  for (const [effect, status, note] of [
    ['cancelled', 'Cancelled', 'The call was cancelled.'],
    ['may-have-run', 'May be running', 'The server did not confirm'],
    ['not-sent', 'Not run', 'The tool did not run.'],
  ]) {
    it(`is "${status}" once its adapter reports ${effect}`, async () => {
      const { frame, request } = await running();
      const stopped = deferred();
      request.signal.onabort = () => request.onCancel(stopped.promise);
      frame.cancel();
      await until(() => statusOf(frame) === 'Cancelling');
      expect(frame.effect).to.equal('may-have-run');
      stopped.resolve(effect);
      await until(() => statusOf(frame) === status);
      expect([frame.effect, noteOf(frame).startsWith(note)]).to.eql([effect, true]);
    });
  }

  it('may still be running if its adapter reports nothing', async () => {
    const { frame } = await running();
    frame.cancel();
    await until(() => noteOf(frame).endsWith('may still be running.'));
  });

  it('did not run if the user was still being asked for consent', async () => {
    const frame = mountFrame({ tool: 'wipe', autoCall: true });
    await until(() => part(frame, 'consent'));
    frame.cancel();
    await until(() => noteOf(frame) === 'The tool did not run.');
  });

  it('is aborted when the page sets toolCancelled', async () => {
    const { frame, call, request } = await running();
    frame.toolCancelled = 'Stopped';
    expect([(await call).name, request.signal.aborted]).to.eql(['AbortError', true]);
    await until(() => !part(frame, 'toolbar'));
  });
});

describe('a call that has not been sent', () => {
  it('has failed, and is not running, if its tool cannot be looked up', async () => {
    const frame = mountFrame({ tool: 'missing', header: true, autoCall: true, toolInput: {} });
    await inState(frame, 'error');
    expect([statusOf(frame), $(frame, '.spinner')]).to.eql(['Failed', null]);
    expect((await rejection(frame.call())).effect).to.equal('not-sent');
  });

  it('is waiting while it has no connection', async () => {
    const { frame, request } = await running();
    request.onQueued(true);
    await until(() => statusOf(frame) === 'Waiting');
    request.onQueued(false);
    await until(() => statusOf(frame) === 'Running');
  });
});

it("an error's sentence about the tool can be translated", async () => {
  const adapter = memoryAdapter();
  adapter.answer = () => Promise.reject(new Error('down'));
  const strings = { 'effect-may-have-run': 'Vielleicht gelaufen.' };
  const frame = await inState(
    mountFrame({ adapter, tool: 'plain', autoCall: true, strings }),
    'error',
  );
  expect(textOf(part(frame, 'error'))).to.contain('down. Vielleicht gelaufen. Retry');
});

describe('an answer that fails', () => {
  const properties = { name: { type: 'string' } };
  const params = { message: 'Who?', requestedSchema: { type: 'object', properties } };
  const field = (frame) => $(frame, '[aria-label="Name"]');

  async function answerAndFail(error) {
    const adapter = memoryAdapter();
    const failures = [error];
    adapter.answer = async ({ inputResponses }) => {
      if (inputResponses && failures.length) throw failures.pop();
      if (inputResponses) return textResult(inputResponses.q.content.name);
      const inputRequests = { q: { method: 'elicitation/create', params } };
      return { resultType: 'input_required', inputRequests };
    };
    const frame = mountFrame({ adapter, tool: 'plain', autoCall: true });
    (await until(() => field(frame))).value = 'Ada';
    field(frame).dispatchEvent(new Event('input'));
    part(frame, 'accept').click();
    await until(() => part(frame, 'error'));
    expect(frame.seen.error.map((event) => event.error.effect)).to.eql(['may-have-run']);
    return frame;
  }

  async function expectSentAsTyped(frame) {
    expect((await until(() => field(frame))).value).to.equal('Ada');
    part(frame, 'accept').click();
    await until(() => textOf(part(frame, 'result')) === 'Ada');
  }

  it('before it is delivered can be sent again, in the same call', async () => {
    const options = { reason: 'rate-limited', effect: 'not-sent' };
    const frame = await answerAndFail(new kit.McpUiError('adapter-failed', 'Busy.', options));
    expect(textOf(part(frame, 'error'))).to.contain('Busy. The tool may have run');
    await expectSentAsTyped(frame);
    expect(frame.seen['tool-call']).to.have.length(1);
  });

  it('in an unknown way ends the call, and is there again after Retry', async () => {
    const frame = await answerAndFail(new Error('cut'));
    expect(part(frame, 'question')).to.equal(null);
    button(frame, 'Retry').click();
    await expectSentAsTyped(frame);
  });
});
