// Published docs keep their recordings, so version 1 must keep opening.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { remoteSnapshotAdapter } from '../../../src/core/snapshot/adapter.ts';
import { controlOf } from '../../../src/core/control.ts';
import { listenFetch } from '../support/http.js';

const CALL = { server: 'notes', name: 'list_notes', arguments: { tag: 'work', limit: 10 } };

async function open(t, edit = (text) => text) {
  const { url } = await listenFetch(t, ({ url }) => {
    const file = new URL(`../../release/recordings-v1${new URL(url).pathname}`, import.meta.url);
    return new Response(edit(readFileSync(file, 'utf8')));
  });
  return remoteSnapshotAdapter(`${url}/snapshot.json`, undefined);
}

test('recordings of version 1 give their examples, results and apps, and nothing else', async (t) => {
  const adapter = await open(t);
  assert.equal((await adapter.callTool(CALL)).content[0].text, 'One note');
  const { contents } = await adapter.readResource({ server: 'notes', uri: 'ui://notes' });
  assert.equal(contents[0].text, '<h1>Notes</h1>');
  assert.deepEqual(controlOf(adapter).examples('notes', 'list_notes'), [
    { title: 'For work', arguments: { tag: 'work' } },
  ]);
  const other = { ...CALL, arguments: { tag: 'work', limit: 11 } };
  await assert.rejects(adapter.callTool(other), { reason: 'not-live', effect: 'not-sent' });
});

for (const [what, from, to, message] of [
  [
    'is of a later version',
    /"version": ?1,\s*"result"/,
    '"version": 2, "result"',
    /not of version 1/,
  ],
  ['is cut short', /"One note"[^]*/, '', /recordings\/call.json, that is not valid JSON/],
  ["lies outside the snapshot's folder", 'recordings/call', '../call', /not a file in its folder/],
])
  test(`a recording that ${what} is refused with the cause`, async (t) => {
    const adapter = await open(t, (text) => text.replace(from, to));
    await assert.rejects(adapter.callTool(CALL), { reason: 'bad-snapshot', message });
  });
