// Chats store their cards, so those of version 1 must keep opening. test/browser/card.test.js shows them.
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { forModel } from 'mcp-web-components/chat';
import { assertReleased } from '../../release/wire.js';

const STORED = JSON.parse(
  readFileSync(new URL('../../release/cards-v1.json', import.meta.url), 'utf8'),
);

for (const [name, { card, forModel: told }] of Object.entries(STORED))
  test(`the model is told the same of a card of version 1: ${name}`, () =>
    assertReleased(forModel(card), told));
