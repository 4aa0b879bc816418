import { expect } from '@open-wc/testing';
import { memoryAdapter, mountFrame, tool } from './support/apps.js';
import { $, $$, attach, button, create, part, textOf, until } from './support/page.js';

describe('whether a tool is destructive', () => {
  for (const [annotations, expected] of [
    [{ readOnlyHint: false }, true],
    [{ destructiveHint: true }, true],
    [{ readOnlyHint: true, destructiveHint: true }, false],
    [{ readOnlyHint: false, destructiveHint: false }, false],
    [{}, false],
  ]) {
    it(`is ${expected} everywhere for ${JSON.stringify(annotations)}`, async () => {
      const tools = [
        tool('it', { annotations }),
        tool('wipe', { annotations: { destructiveHint: true } }),
        tool('plain'),
      ];
      const adapter = memoryAdapter({ main: { tools } });
      const frame = mountFrame({ adapter, tool: 'it', autoCall: true });
      const catalog = attach(create('mcp-tool-catalog', { adapter, selected: 'it' }));
      await until(() => frame.toolResult || part(frame, 'consent'));
      await until(() => part(catalog, 'describe'));
      button(catalog, 'Destructive').click();
      await catalog.updateComplete;
      expect({
        asks: !!part(frame, 'consent'),
        badge: !!$(catalog, '.describe .badge.destructive'),
        filter: $$(catalog, '.name').some((name) => textOf(name) === 'it'),
        model: catalog.catalog.describe('it').includes('destructive'),
      }).to.eql({ asks: expected, badge: expected, filter: expected, model: expected });
    });
  }
});
