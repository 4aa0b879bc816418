import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { callThrough } from '../../../src/core/call/call-through.ts';
import { CallRunner } from '../../../src/core/call/runner.ts';
import {
  FIRST_CALL,
  endReasonOf,
  errorOf,
  isUnderWay,
  transition,
} from '../../../src/core/call/state.ts';
import { errorFor } from '../../../src/core/errors.ts';
import { form } from '../support/asking.js';
import { fakeAdapter, tool } from '../support/fake-adapter.js';
import { deferred, until } from '../support/until.js';

const result = { content: [] };
const EVENTS = {
  a: { type: 'input', value: { n: 'a' } },
  b: { type: 'input', value: { n: 'b' } },
  clear: { type: 'input', value: undefined },
  partial: { type: 'partialInput', value: { n: '' } },
  result: { type: 'result', value: result },
  stopped: { type: 'cancelReason', value: 'stopped' },
  unstopped: { type: 'cancelReason', value: undefined },
  repeat: { type: 'repeat', values: { result } },
  retarget: { type: 'retarget', input: undefined },
  run: { type: 'run', input: undefined },
  runB: { type: 'run', input: { n: 'b' } },
  cancel: { type: 'cancel', reason: 'user' },
  ask: { type: 'ask' },
  send: { type: 'send' },
  progress: { type: 'progress', progress: { progress: 1 } },
  succeed: { type: 'succeed', result },
  fail: { type: 'fail', cause: new Error('db-7 refused') },
};
const after = (names) =>
  names.split(' ').reduce((call, name) => transition(call, EVENTS[name]), FIRST_CALL);

// Events, then the call's id, status and input.
const TABLE = [
  ['a', 0, 'pending', 'a'],
  ['a a', 0, 'pending', 'a'],
  ['a b', 1, 'pending', 'b'],
  ['partial a result', 0, 'done', 'a'],
  ['result a', 0, 'done', 'a'],
  ['a result b', 1, 'pending', 'b'],
  ['a result b repeat', 1, 'done', 'b'],
  ['a partial', 0, 'pending', 'a'],
  ['a clear partial', 1, 'pending', undefined],
  ['a clear a partial', 0, 'pending', 'a'],
  ['a result clear', 0, 'done', undefined],
  ['a result clear a', 0, 'done', 'a'],
  ['a run ask clear send', 1, 'pending', undefined],
  ['a clear run', 1, 'preparing', undefined],
  ['partial stopped', 0, 'cancelled', undefined],
  ['partial stopped unstopped partial', 1, 'pending', undefined],
  ['partial stopped unstopped a', 1, 'pending', 'a'],
  ['a stopped unstopped partial', 0, 'cancelled', 'a'],
  ['a result retarget', 1, 'pending', undefined],
  ['a run', 0, 'preparing', 'a'],
  ['a runB', 1, 'preparing', 'b'],
  ['runB ask', 0, 'approving', 'b'],
  ['runB ask fail', 0, 'failed', 'b'],
  ['runB ask send progress', 0, 'running', 'b'],
  ['runB send succeed', 0, 'done', 'b'],
  ['runB send succeed cancel fail', 0, 'done', 'b'],
  ['runB send cancel succeed', 0, 'cancelled', 'b'],
  ['runB send fail run', 1, 'preparing', 'b'],
  ['runB send a succeed', 1, 'pending', 'a'],
  ['a result run', 1, 'preparing', 'a'],
  ['cancel', 0, 'cancelled', undefined],
];

for (const [names, ...expected] of TABLE) {
  test(`${names}: call ${expected[0]} is ${expected[1]}`, () => {
    const { id, status, input } = after(names);
    assert.deepEqual([id, status, input?.n], expected);
  });
}

test('a failure is whole for the page, and has no cause for the app', () => {
  const call = after('run send fail');
  assert.match(errorOf(call).message, /db-7/);
  assert.match(endReasonOf(call), /^The request failed on the host/);
});

test('in any order of events, a call runs once and leaves nothing to the next', () => {
  const ORDER = {
    pending: 0,
    preparing: 1,
    approving: 2,
    running: 3,
    done: 4,
    cancelled: 4,
    failed: 4,
  };
  const inputOf = ({ input, withdrawn }) => input ?? withdrawn?.input;
  const names = fc.array(fc.constantFrom(...Object.keys(EVENTS)), { maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(names, (sequence) => {
      let call = FIRST_CALL;
      for (const name of sequence) {
        const before = Object.freeze(call);
        call = transition(before, EVENTS[name]);
        if (call.id === before.id) {
          assert.ok(call.status === before.status || ORDER[call.status] > ORDER[before.status]);
          if (inputOf(before)) assert.deepEqual(inputOf(call), inputOf(before));
        } else {
          assert.equal(call.id, before.id + 1);
          assert.deepEqual(
            [call.result, errorOf(call), call.cancelReason],
            Array(3).fill(undefined),
          );
        }
        assert.equal(!!errorOf(call), call.status === 'failed');
        if (call.progress) assert.equal(call.status, 'running');
        if (isUnderWay(call)) assert.ok(inputOf(call));
        if (name === 'clear') assert.equal(call.input, undefined);
      }
    }),
    { seed: 20261225, numRuns: 2_000 },
  );
});

test('a replaced run is aborted, and its late answers do not reach the next call', async () => {
  const sent = [];
  const callTool = (_, options) => sent[sent.push({ ...options, ...deferred() }) - 1].promise;
  const adapter = fakeAdapter(
    { a: [tool('x', '', { annotations: { destructiveHint: true } })] },
    { callTool },
  );
  const statuses = [];
  const runner = new CallRunner(({ id, status }) => statuses.push(`${id} ${status}`));
  const context = {
    adapter,
    name: { tool: 'x' },
    confirm: () => undefined,
    inputsFor: () => ({}),
    approve: async () => true,
    onSend() {},
    onResult() {},
  };

  const first = assert.rejects(runner.run({ n: 1 }, context), { name: 'AbortError' });
  await until(() => sent.length === 1);
  const second = runner.run({ n: 2 }, context);
  await first;
  await until(() => sent.length === 2);
  sent[0].onProgress({ progress: 9 });
  sent[0].resolve({ content: 'old' });
  sent[1].resolve({ content: 'new' });
  assert.equal((await second).content[0].text, 'new');
  assert.deepEqual(
    sent.map(({ signal }) => signal.aborted),
    [true, false],
  );
  assert.deepEqual(statuses, [
    ...['0 preparing', '0 approving', '0 running'],
    ...['1 preparing', '1 approving', '1 running', '1 done'],
  ]);
});

const QUESTION = { resultType: 'input_required', inputRequests: { q: form('Name?') } };

test('a call gets its result if the server stops waiting and the dialog never settles', async () => {
  const result = { content: [] };
  let closeQuestion;
  async function callTool({ inputResponses }, { onQuestionClosed }) {
    closeQuestion = onQuestionClosed;
    return inputResponses ? result : QUESTION;
  }
  const runner = new CallRunner(() => {});
  const running = runner.run(undefined, {
    adapter: fakeAdapter({ a: [tool('x')] }, { callTool }),
    name: { tool: 'x' },
    confirm: () => undefined,
    inputsFor: () => ({ onElicit: () => new Promise(() => {}) }),
    onSend() {},
    onResult() {},
  });
  await until(() => runner.call.status === 'asking');
  closeQuestion();
  await running;
  assert.deepEqual([runner.call.status, runner.call.result], ['done', result]);
});

test('an answer that may have arrived still counts after a second attempt is refused', async () => {
  const failures = [
    errorFor('unreachable', 'No connection.', { effect: 'may-have-run' }),
    errorFor('rate-limited', 'Too many requests.', { effect: 'not-sent' }),
  ];
  const stop = new AbortController();
  const answer = () => (failures.length ? { action: 'accept' } : stop.abort());
  const callTool = async ({ inputResponses }) =>
    inputResponses ? Promise.reject(failures.shift()) : QUESTION;
  let stopped;
  const call = callThrough(
    { callTool },
    { server: 'a', name: 'x' },
    {
      signal: stop.signal,
      onElicit: answer,
      onElicitAgain: answer,
      onCancel: (effect) => (stopped = effect),
    },
  );
  await assert.rejects(call, { name: 'AbortError' });
  assert.equal(await stopped, 'may-have-run');
});
