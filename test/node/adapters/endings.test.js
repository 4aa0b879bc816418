// Whatever goes wrong, what a call says of its ending is true. A proxy breaks each request of a call
// in each way, one at a time, and the server's own log is the judge.
import assert from 'node:assert/strict';
import { setMaxListeners } from 'node:events';
import { before, test } from 'node:test';
import { fetchAdapter } from '../../../src/entries/fetch.ts';
import { createHandler } from '../../../src/entries/server.ts';
import { connectAdapter } from '../../../src/entries/client.ts';
import { callThrough } from '../../../src/core/call/call-through.ts';
import { mockClock } from '../support/clock.js';
import { fakeAdapter } from '../support/fake-adapter.js';
import { FAULTS, FaultProxy } from '../support/fault-proxy.js';
import { POLL_MS, Tools, WORK_MS, newerServer, olderServer } from '../support/logged-server.js';

const ORIGIN = 'http://127.0.0.1';
const SERVERS = { 2025: olderServer, 2026: newerServer };
const ACCEPT = { action: 'accept', content: { name: 'Ada' } };
const SENTENCES = {
  'not-sent': 'The tool did not run.',
  'may-have-run': 'The tool may have run, and may still be running.',
  ended: 'The tool may have run, and is no longer running.',
  cancelled: 'The call was cancelled. The tool may have run, in part or in full.',
};

/** When the user presses Cancel, and then the ending with no fault, for 2025 and for 2026. */
const ENDINGS = {
  plain: {
    never: ['result', 'result'],
    // Over HTTP, a newer server does not confirm that it has seen a request close.
    'at once': ['cancelled', 'may-have-run'],
    'at work': ['cancelled', 'may-have-run'],
  },
  question: {
    never: ['result', 'result'],
    'at the question': ['ended', 'ended'],
    'at work': ['cancelled', 'may-have-run'],
  },
  task: {
    never: ['result', 'result'],
    'at once': ['cancelled', 'cancelled'],
    'at the question': ['cancelled', 'cancelled'],
    'at work': ['cancelled', 'cancelled'],
  },
};

/** These requests are sent again, so one that is lost or refused for now must change nothing. */
const REPEATED =
  /^(tasks\/(get|cancel|update)|notifications\/cancelled|\/api\/cancel|.* withdrawal) /;
const isHarmless = (request, fault) =>
  REPEATED.test(request) && /refused|429|502 before|silence before/.test(fault);

/** A tool may end by itself while its cancel is being sent again. */
const kindOf = (ending) => (ending === 'cancelled' ? 'ended' : ending);

/** Any fault but silence is over by the time of a later Cancel, and has been tried without one. */
const faultsFor = (request, cancel, { beforeCancel }) =>
  cancel !== 'at once' && beforeCancel.includes(request)
    ? ['silence after delivery']
    : Object.keys(FAULTS);

/** One server of this revision behind the proxy, and an adapter that reaches it by `route`. */
async function deploy(clock, year, route, options) {
  const tools = new Tools();
  const upstream = connectAdapter(`${ORIGIN}/mcp`, { id: 'main', ...options });
  const api = createHandler({ adapter: upstream, authorize: () => true, onError() {} });
  const proxy = new FaultProxy({ mcp: await SERVERS[year](tools), api });
  globalThis.fetch = proxy.fetch;
  const adapter = route === 'api-url' ? fetchAdapter(`${ORIGIN}/api`) : upstream;
  if (options?.auth) await upstream.signIn('a-token');
  await clock.run(adapter.listTools({ server: 'main' }));
  return { tools, proxy, adapter };
}

/** Makes one call, and returns what it said of its ending beside what the server's log said then. */
async function play(clock, { year, route, name, cancel }, request, fault) {
  const { tools, proxy, adapter } = await deploy(clock, year, route);
  const user = new AbortController();
  let beforeCancel = [];
  user.signal.onabort = () => (beforeCancel = [...proxy.seen]);
  const cancelIf = (moment, ms) => cancel === moment && setTimeout(() => user.abort(), ms);
  proxy.breakOne(request, fault);
  proxy.onRequest = (seen) => seen === 'tools/call #1' && cancelIf('at once', 0);
  tools.onWork = () => cancelIf('at work', WORK_MS / 10);
  const answer = () =>
    new Promise((resolve) => cancelIf('at the question', 100) || setTimeout(resolve, 100, ACCEPT));
  let cancelled;
  const options = {
    signal: user.signal,
    onElicit: answer,
    onElicitAgain: answer,
    onCancel: (effect) => (cancelled = effect),
  };
  const outcome = callThrough(adapter, { server: 'main', name }, options).then(
    (result) => ({ ending: result.isError ? 'ended' : 'result' }),
    async (error) => (cancelled ? { ending: await cancelled } : { ending: error.effect, error }),
  );
  const { ending, error } = await clock.run(outcome);
  const then = { log: [...tools.log], running: tools.running };
  await clock.pass(WORK_MS + 1_000);
  clock.dropTimers();
  return { ending, error, then, log: tools.log, requests: proxy.seen, beforeCancel };
}

function judge({ ending, error, then, log }) {
  const count = (entry) => log.filter((each) => each === entry).length;
  assert.ok(count('started') <= 1 && count('answered') <= 1, 'it ran twice');
  if (error) {
    const said = error.message.match(/(The call was cancelled\. )?The tool (did|may)[^.]*\./g);
    assert.deepEqual(said, [SENTENCES[ending]]);
  }
  if (ending === 'result') assert.equal(count('finished'), 1);
  else if (ending === 'not-sent') assert.deepEqual(log, []);
  else if (ending === 'cancelled') assert.ok(then.log.includes('told to stop'), 'it never heard');
  else if (ending === 'ended') assert.deepEqual(then, { log, running: 0 });
  else assert.equal(ending, 'may-have-run');
}

// The older SDK's server adds a listener for each time that it looks at a task.
setMaxListeners(1_000);

// The mocked clock would not wait for code that loads on demand, so a real call loads it first.
before(async () => {
  const realClock = { run: (work) => work };
  const onElicit = () => ({ action: 'decline' });
  for (const year of Object.keys(SERVERS)) {
    const { adapter } = await deploy(realClock, year, 'api-url');
    await callThrough(adapter, { server: 'main', name: 'question' }, { onElicit });
  }
});

for (const [index, year] of Object.keys(SERVERS).entries())
  for (const route of ['mcp-url', 'api-url'])
    for (const [name, endings] of Object.entries(ENDINGS))
      for (const [cancel, expected] of Object.entries(endings))
        test(`the ending is true: ${year}, ${route}, ${name}, cancelled ${cancel}`, async (t) => {
          t.mock.method(console, 'warn', () => {});
          const clock = mockClock(t);
          const call = { year, route, name, cancel };
          const clean = await play(clock, call);
          judge(clean);
          assert.equal(clean.ending, expected[index]);

          const wrong = [];
          // A third poll is no different from the second.
          for (const request of clean.requests.filter((each) => /#[12]$/.test(each)))
            for (const fault of faultsFor(request, cancel, clean)) {
              let played;
              try {
                judge((played = await play(clock, call, request, fault)));
                if (isHarmless(request, fault))
                  assert.equal(kindOf(played.ending), kindOf(clean.ending));
              } catch ({ message }) {
                const { ending, log } = played ?? {};
                wrong.push(
                  `${request}, ${fault}: said ${ending}, logged [${log}]. ${message.split('\n')[0]}`,
                );
              }
            }
          assert.ok(!wrong.length, wrong.join('\n'));
        });

test('a server that says to come back later is asked less and less often, until it is ready', async (t) => {
  const clock = mockClock(t);
  const readyAt = Date.now() + 60_000;
  let calls = 0;
  const callTool = async () => (
    calls++,
    Date.now() < readyAt ? { resultType: 'input_required', requestState: 's' } : { content: [] }
  );
  const call = callThrough(fakeAdapter({}, { callTool }), { server: 'a', name: 'pay' }, {});
  assert.deepEqual([await clock.run(call), calls], [{ content: [] }, 18]);
});

for (const route of ['mcp-url', 'api-url'])
  test(`${route}: a question is withdrawn, with a reason, when its server stops waiting`, async (t) => {
    const clock = mockClock(t);
    const { adapter } = await deploy(clock, 2025, route);
    let question;
    const onElicit = (_, { signal }) => new Promise(() => (question = signal));
    const call = callThrough(adapter, { server: 'main', name: 'question' }, { onElicit });
    await assert.rejects(clock.run(call, 70_000), {
      reason: 'expired',
      message: /stopped waiting for the answer/,
      effect: 'ended',
    });
    assert.equal(question.reason.reason, 'expired');
  });

for (const year of Object.keys(SERVERS)) {
  test(`${year}: a task is polled no more often than its server asks`, async (t) => {
    const clock = mockClock(t);
    const { adapter, tools, proxy } = await deploy(clock, year, 'mcp-url');
    const polledAt = [];
    tools.onWork = () =>
      (proxy.onRequest = (name) => name.startsWith('tasks/get') && polledAt.push(Date.now()));
    await clock.run(
      callThrough(adapter, { server: 'main', name: 'task' }, { onElicit: () => ACCEPT }),
    );
    const gaps = polledAt.slice(1).map((time, index) => time - polledAt[index]);
    assert.deepEqual(new Set(gaps), new Set([POLL_MS]));
  });

  test(`${year}: a task is cancelled with the token of the user who has just signed out`, async (t) => {
    const clock = mockClock(t);
    const { adapter, tools, proxy } = await deploy(clock, year, 'mcp-url', { auth: 'bearer' });
    globalThis.fetch = async (url, init) =>
      new Headers(init.headers).has('authorization')
        ? proxy.fetch(url, init)
        : new Response(null, { status: 401 });
    const user = new AbortController();
    tools.onWork = () => setTimeout(() => (user.abort(), adapter.signOut()), 1_000);
    let effect;
    const options = {
      signal: user.signal,
      onElicit: () => ACCEPT,
      onCancel: (known) => (effect = known),
    };
    await assert.rejects(
      clock.run(callThrough(adapter, { server: 'main', name: 'task' }, options)),
    );
    assert.deepEqual([await clock.run(effect), tools.log.at(-1)], ['cancelled', 'told to stop']);
  });
}
