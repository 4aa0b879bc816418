// When a quiet event stream counts as lost.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventsOf } from '../../../src/mcp/network/events.ts';
import { settle } from '../support/until.js';

const RESULT = 'data: done\n\n';

/** Sends each text at its second, and tells what the reader got and when. */
async function outcomeOf(t, texts) {
  t.mock.timers.enable({ apis: ['Date', 'setInterval'] });
  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  let outcome;
  eventsOf(new Response(readable))
    .next()
    .then(
      ({ value }) => (outcome = value.data),
      ({ reason }) => (outcome = reason),
    );
  for (let second = 0; second <= 600; second++) {
    for (const text of [texts[second] ?? []].flat()) writer.write(text).catch(() => {});
    await settle();
    if (outcome) return `${outcome} at ${second} s`;
    t.mock.timers.tick(1000);
  }
}

for (const [title, texts, expected] of [
  ['with no comment may stay quiet', { 500: RESULT }, 'done at 500 s'],
  ['that opens with a comment may stay quiet', { 0: ': ping\n\n', 66: RESULT }, 'done at 66 s'],
  ['with one late comment may stay quiet', { 15: ': ok\n\n', 500: RESULT }, 'done at 500 s'],
  [
    'that opens with several comments may stay quiet',
    { 0: [': connected\n\n', ':\n\n'], 500: RESULT },
    'done at 500 s',
  ],
  [
    'is lost a minute after its repeated comments stop',
    { 15: ': keepalive\n\n', 30: ': keepalive\n\n' },
    'interrupted at 90 s',
  ],
  [
    'with slow heartbeats is lost after it misses three',
    { 0: ':\n\n', 100: ':\n\n', 200: ':\n\n' },
    'interrupted at 500 s',
  ],
  ['that states its heartbeat is held to it', { 0: ': heartbeat 2000\n\n' }, 'interrupted at 6 s'],
])
  test(`a stream ${title}`, async (t) => assert.equal(await outcomeOf(t, texts), expected));
