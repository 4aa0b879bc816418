// Random histories of a chat, through both entries. The server's log is the judge.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import fc from 'fast-check';
import { forModel, modelTools } from '../../../src/entries/chat.ts';
import { propsOf } from '../../../src/core/call/card.ts';
import { endingFor } from '../../../src/core/call/outcome.ts';
import { chatBackend, openChat } from '../support/chat.js';
import { tool } from '../support/fake-adapter.js';
import { serveProduct } from '../support/product.js';
import { until } from '../support/until.js';

const HISTORIES = 120;
const SIDE_BY_SIDE = 20;

const either = fc.constantFrom(0, 1);
const step = (type, fields, weight = 1) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), tab: either, instance: either, ...fields }),
});
const call = step('call', {
  tools: fc.array(fc.constantFrom('wipe', 'wipe', 'wipe', 'look', 'slow'), {
    minLength: 1,
    maxLength: 2,
  }),
});
const later = fc.oneof(
  call,
  step('answer', { choice: fc.constantFrom('once', 'once', 'deny', 'deny', 'always') }, 7),
  step('cancel'),
  step('reload'),
  step('say'),
  step('switchUser'),
  step('changeTools', { change: fc.constantFrom('remove', 'restore', 'unmark') }),
);
const histories = fc.record({
  deferred: fc.boolean(),
  steps: fc
    .tuple(call.arbitrary, fc.array(later, { minLength: 3, maxLength: 9 }))
    .map(([first, rest]) => [first, { type: 'reload', tab: 1 - first.tab, instance: 0 }, ...rest]),
});

/** What some words say about whether a tool ran. */
function claimIn(text) {
  if (/Ran |The tool has run/.test(text)) return 'ran';
  if (/may have run/.test(text)) return 'unknown';
  return /did not run|denied|There is no tool|unavailable tool/.test(text) ? 'not run' : 'unknown';
}

function claimOnCard({ toolResult, toolError, toolCancelled, toolEffect }) {
  if (toolResult) return claimIn(toolResult.content[0].text);
  if (toolError) return claimIn(toolError.message ?? toolError);
  return toolCancelled && toolEffect === 'not-sent' ? 'not run' : 'unknown';
}

/** A loop of one's own, whose backend stores each card. A tab hears only of the calls that it began. */
function plainLoop(world) {
  const stored = new Map();
  const tabs = [new Map(), new Map()];
  const runs = [];
  const isAtRest = (card) =>
    card && (!card.ticket || card.approval || world.hasRun(world.numberOf(card)));
  return {
    async call(tab, calls) {
      const { user, deferred, store } = world;
      const tools = modelTools(await world.catalog(), { user, store, deferred });
      for (const [name, args] of calls) {
        const [id, stop] = [crypto.randomUUID(), new AbortController()];
        const onCard = (card) => {
          stored.set(id, card);
          if (!stop.signal.aborted) tabs[tab].set(id, card);
        };
        const json = JSON.stringify(args);
        const done = tools.run({ id, name, arguments: json }, { signal: stop.signal, onCard });
        runs.push({ tab, stop, done });
        await until(() => isAtRest(stored.get(id)));
      }
    },
    async answer({ approvalId: id, card }, choice) {
      const action = choice === 'deny' ? 'decline' : 'accept';
      const answer = { action, content: { always: choice === 'always' } };
      const { error } = await world.post('answer', { id, answer });
      if (!error) await until(() => !stored.get(card.id).approval && isAtRest(stored.get(card.id)));
    },
    async cancel(tab) {
      const own = runs.filter((run) => run.tab === tab);
      for (const { stop } of own) stop.abort();
      await Promise.all(own.map(({ done }) => done));
    },
    async reload(tab) {
      await this.cancel(tab);
      tabs[tab] = new Map(stored);
    },
    async say() {
      const cards = JSON.parse(JSON.stringify([...stored.values()]));
      // What is said of an open approval is true for now, and is not kept.
      for (const [i, { text }] of forModel(cards).entries())
        world.tellModel(world.numberOf(cards[i]), text, { isFinal: !cards[i].approval });
    },
    cards: (tab) => [...tabs[tab].values()].map((card) => ({ ...propsOf(card), card })),
  };
}

/** The AI SDK, whose transcript is in the page. A tab that loads gets what any tab stored last. */
function aiSdk(world) {
  const backend = chatBackend(undefined, {
    setting: async () => {
      const { user, store, deferred } = world;
      return [await world.catalog(), { user, store, deferred }];
    },
  });
  const tabs = [openChat(backend), openChat(backend)];
  let stored = [];
  const isBusy = ({ chat }) => chat.status === 'submitted' || chat.status === 'streaming';
  const isSlow = (part) =>
    part.preliminary && JSON.stringify([part.type, part.input]).includes('slow');
  // A tab also rests while it waits for a slow call, whichever tab runs that.
  const waits = (tab) =>
    tab.parts().some((part) => isSlow(part) && world.hasRun(world.numberOf(part)));
  async function rest(tab) {
    await new Promise((resolve) => setTimeout(resolve));
    await until(() => !isBusy(tab) || waits(tab));
    stored = tab.chat.messages;
  }
  async function stop(tab) {
    await tab.chat.stop();
    await until(() => !isBusy(tab));
  }
  return {
    async call(index, calls) {
      await stop(tabs[index]);
      void tabs[index].call(...calls);
      await rest(tabs[index]);
    },
    async answer(card, choice, index) {
      const answer = { id: card.approvalId, approved: choice !== 'deny' };
      await card.handlers.answerApproval({ ...answer, always: choice === 'always' });
      await rest(tabs[index]);
    },
    async cancel(index) {
      for (const card of tabs[index].cards()) if (card?.toolProgress) await card.handlers.cancel();
      await stop(tabs[index]);
      await rest(tabs[index]);
    },
    async reload(index) {
      await stop(tabs[index]);
      tabs[index] = openChat(backend, stored);
    },
    async say(index) {
      await this.call(index, []);
      for (const { prompt } of backend.model.doStreamCalls.splice(0)) {
        const parts = prompt.flatMap(({ content }) => content);
        for (const { toolCallId, output } of parts.filter((part) => part.output)) {
          const made = parts.find((part) => part.input && part.toolCallId === toolCallId);
          world.tellModel(world.numberOf(made), JSON.stringify(output), { isFinal: true });
        }
      }
    },
    cards: (index) => tabs[index].cards().filter(Boolean),
  };
}

async function play(product, entry, { deferred, steps }, id) {
  const accounts = await Promise.all([`alice${id}`, `bob${id}`].map(product.addUser));
  const runsOf = (n) =>
    accounts.flatMap(({ name, log }) =>
      log.filter((run) => run.n === n).map((run) => ({ ...run, server: name })),
    );
  const [calls, said, always] = [[], [], new Set()];
  const world = {
    deferred,
    store: product.store,
    user: accounts[0].name,
    instance: 0,
    catalog: () => product.catalogOf(world.user, world.instance),
    post: (...request) => product.instances[world.instance].as(world.user)(...request),
    hasRun: (n) => runsOf(n).length > 0,
    numberOf: ({ input }) => input.n ?? input.arguments?.n,
    tellModel(n, text, { isFinal }) {
      if (isFinal) said.push({ n, text });
      else assert.ok(!world.hasRun(n), text);
    },
  };
  const chat = entry(world);

  for (const { type, tab, instance, tools, choice, change } of steps) {
    world.instance = instance;
    const account = accounts.find(({ name }) => name === world.user);
    if (type === 'call') {
      const made = tools.map((name) => {
        const isHarmless = account.tools.find((each) => each.name === name)?.annotations;
        const isFree = !!isHarmless || always.has(`${world.user} ${name}`);
        const args = { n: calls.push({ user: world.user, name, isFree, answers: [] }) - 1 };
        const alias = `mcp_server_${name}`;
        return deferred ? ['call_tool', { name: alias, arguments: args }] : [alias, args];
      });
      await chat.call(tab, made);
    } else if (type === 'answer') {
      const card = chat.cards(tab).find(({ approvalId }) => approvalId);
      if (!card) continue;
      const made = calls[card.toolInput.n];
      made.answers.push({ user: world.user, choice });
      if (choice === 'always' && made.user === world.user) always.add(`${made.user} ${made.name}`);
      await chat.answer(card, choice, tab);
    } else if (type === 'switchUser') world.user = accounts.find((each) => each !== account).name;
    else if (type === 'changeTools') {
      const others = account.tools.filter(
        ({ name }) => name !== (change === 'unmark' ? 'look' : 'wipe'),
      );
      const added = { remove: [], restore: [tool('wipe')], unmark: [tool('look')] }[change];
      account.tools = [...others, ...added];
    } else await chat[type](tab);
  }
  for (const tab of [0, 1]) await chat.cancel(tab);
  for (const tab of [0, 1]) await chat.say(tab);

  const assertTrue = (n, claim, source) =>
    assert.notEqual(claim, world.hasRun(n) ? 'not run' : 'ran', `Call ${n}: ${inspect(source)}`);
  for (const [n, { user, isFree, answers }] of calls.entries()) {
    const [run, second] = runsOf(n);
    assert.equal(second, undefined, `Call ${n} ran twice`);
    if (!run) continue;
    assert.deepEqual([run.server, run.token], [user, user], `Call ${n} ran as another user`);
    const isApproved = answers.some((each) => each.user === user && each.choice !== 'deny');
    assert.ok(isFree || isApproved, `Call ${n} ran without its approval`);
  }
  for (const { n, text } of said) assertTrue(n, claimIn(text), text);
  for (const props of [0, 1].flatMap(chat.cards)) {
    // As the frame does for a card that is not final.
    const { outcome } = props.toolTicket ? await world.post('outcome', props.toolTicket) : {};
    const shown = outcome ? propsOf({ version: 1, ...endingFor(outcome) }) : props;
    assertTrue(props.toolInput.n, claimOnCard(shown), shown);
  }
  return calls.map((made, n) => ({ ...made, hasRun: world.hasRun(n) }));
}

for (const [name, entry] of Object.entries({ modelTools: plainLoop, toTools: aiSdk }))
  test(`${name}: nothing runs unasked, twice or as another user, and all that is said is true`, async (t) => {
    t.mock.method(console, 'error', () => {});
    const product = await serveProduct(t);
    const waiting = [...fc.sample(histories, { seed: 26, numRuns: HISTORIES }).entries()];
    const calls = [];
    async function work() {
      for (let next; (next = waiting.shift());) {
        const [id, history] = next;
        const played = await play(product, entry, history, id).catch((error) => {
          waiting.length = 0;
          assert.fail(
            `${error.stack}\n${history.steps.map((each) => JSON.stringify(each)).join('\n')}`,
          );
        });
        calls.push(...played);
      }
    }
    await Promise.all(Array.from({ length: SIDE_BY_SIDE }, work));

    // The histories must reach what they are meant to test.
    const count = (isOfKind) => calls.filter(isOfKind).length;
    assert.ok(count(({ isFree, hasRun }) => !isFree && hasRun) > 30);
    assert.ok(count(({ answers }) => new Set(answers.map(({ choice }) => choice)).size > 1) > 10);
    assert.ok(count(({ user, answers }) => answers.some((each) => each.user !== user)) > 3);
  });
