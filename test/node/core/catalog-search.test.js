import assert from 'node:assert/strict';
import { test } from 'node:test';
import { catalogOf } from '../support/catalog.js';
import { tool } from '../support/fake-adapter.js';

const inputSchema = { type: 'object', properties: { postalCode: { type: 'string' } } };
const servers = () => ({
  office: [
    tool('createCalendarEvent', 'Put a meeting in the diary.'),
    tool('list_invoices', 'Show what customers owe.'),
    tool('send', 'Deliver a message.'),
    tool('send_many', 'Send, send and send again.'),
    tool('t1', '', { title: 'Résumé builder' }),
    tool('t2', '', { inputSchema }),
    tool('t3', '查询城市的天气预报'),
    tool('t4', '翻译一段文字'),
  ],
  kubernetes: [tool('t5')],
});
const found = async (catalog, ...args) => (await catalog.search(...args)).map(({ name }) => name);

for (const [kind, query, name] of [
  ['a part of camelCase', 'calendar', 'createCalendarEvent'],
  ['snake_case as camelCase', 'listInvoices', 'list_invoices'],
  ['a stem', 'delivering', 'send'],
  ['a prefix', 'invo', 'list_invoices'],
  ['a wrong letter', 'calandar', 'createCalendarEvent'],
  ['swapped letters', 'dairy', 'createCalendarEvent'],
  ['a sentence', 'Can you tell me what our customers still owe?', 'list_invoices'],
  ['an exact name', 'send', 'send'],
  ['an alias', '@MCP_SEND', 'send'],
  ['a title without its accents', 'resume', 't1'],
  ['a parameter name', 'postal', 't2'],
  ['a Chinese sentence', '北京明天的天气怎么样', 't3'],
  ['one Chinese character', '译', 't4'],
  ['a server', 'kubernetes', 't5'],
]) {
  test(`search finds by ${kind}`, async () => {
    assert.equal((await found(await catalogOf(servers()), query))[0], name);
  });
}

test('search keeps to its limit, and finds nothing for nothing', async () => {
  const catalog = await catalogOf(servers());
  assert.equal((await found(catalog, 'office', { limit: 3 })).length, 3);
  for (const query of ['', ' ?! ', 'qqqqqq', '__proto__', 'z'.repeat(100_000)]) {
    assert.deepEqual(await found(catalog, query), []);
  }
});

test('search follows changes, and an aborted one spoils no other', async () => {
  const catalog = await catalogOf(servers());
  await assert.rejects(catalog.search('diary', { signal: AbortSignal.abort() }), {
    name: 'AbortError',
  });
  assert.deepEqual(await found(catalog, 'diary'), ['createCalendarEvent']);
  catalog.adapter.servers.office = [tool('journal', 'Keep a diary.')];
  await catalog.refresh();
  assert.deepEqual(await found(catalog, 'diary'), ['journal']);
});
