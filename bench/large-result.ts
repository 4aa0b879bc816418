import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import type { Page } from 'playwright-core';
import { onFreshPage, untilQuiet, type Setting } from './site.ts';
import { compare, row, turnAbout, type Run } from './statistics.ts';

declare global {
  /** What `prepare` keeps in the page. */
  interface Window {
    showResult(): void;
    showPlainTable(): void;
    /** The longest task since the last call, or 0 if none took over 50 ms. */
    longestTask(): Promise<number>;
  }
}

const STEPS = ['show', 'sort', 'filter', 'turn', 'save'] as const;
type Figure = (typeof STEPS)[number] | 'ms';

/** Runs in the page. The result comes as real servers send it: as text, as data, and with a schema. */
function prepare([rows, columns, isFormatted]: readonly [number, number, boolean]): void {
  const euros = new Intl.NumberFormat('de', { style: 'currency', currency: 'EUR' });
  const cellAt = (at: number, column: number): string | number =>
    column % 2
      ? ((at * 7919 + column) % 10_007) / 100
      : isFormatted && !column
        ? euros.format((at * 7919) % 1_000_003)
        : `Customer ${(at * 7919 + column) % 10_007}`;
  const keys = Array.from({ length: columns }, (_, column) => `field_${column}`);
  const records = Array.from({ length: rows }, (_, at) =>
    Object.fromEntries(keys.map((key, column) => [key, cellAt(at, column)])),
  );
  const text = JSON.stringify({ records });
  const structuredContent = JSON.parse(text) as Record<string, unknown>;
  const toolResult: CallToolResult = { content: [{ type: 'text', text }], structuredContent };
  const types = keys.map((key, column) => [key, { type: column % 2 ? 'number' : 'string' }]);
  const items = { type: 'object', properties: Object.fromEntries(types), required: keys };
  const tool: Tool = {
    name: 'list',
    inputSchema: { type: 'object' },
    outputSchema: { type: 'object', properties: { records: { type: 'array', items } } },
  };
  const unused = (): Promise<never> => Promise.reject(new Error('This benchmark only shows.'));
  const adapter = {
    listServers: async () => [{ id: 'main' }],
    listTools: async () => ({ tools: [tool] }),
    callTool: unused,
    readResource: unused,
  };
  window.showResult = () => {
    const frame = document.createElement('mcp-app-frame');
    const format = (value: unknown): string =>
      typeof value === 'number' ? euros.format(value) : String(value).toUpperCase();
    if (isFormatted)
      Object.assign(frame, { columns: keys.map((key) => ({ key, format })), selectable: true });
    document.body.append(Object.assign(frame, { adapter, tool: tool.name, toolResult }));
  };
  window.showPlainTable = () => {
    const table = document.createElement('table');
    for (const record of records) {
      const line = table.appendChild(document.createElement('tr'));
      for (const value of Object.values(record)) line.insertCell().textContent = String(value);
    }
    document.body.append(table);
  };
  const durations: number[] = [];
  new PerformanceObserver((list) =>
    durations.push(...list.getEntries().map(({ duration }) => duration)),
  ).observe({ type: 'longtask' });
  window.longestTask = async () => {
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted, 100)));
    return Math.max(0, ...durations.splice(0));
  };
}

/** Playwright's own work in the page is no task of the page's, so each step starts from a timer. */
async function longestTaskOf(page: Page, start: string, isDone: string): Promise<number> {
  await page.evaluate(`void setTimeout(() => { ${start} })`);
  await page.waitForFunction(isDone);
  return page.evaluate(() => window.longestTask());
}

async function useTable(page: Page): Promise<Record<Figure, number>> {
  const find = (selector: string): string =>
    `document.querySelector('mcp-app-frame')?.shadowRoot?.querySelector('${selector}')`;
  const range = `${find('.records [role=status]')}.textContent`;
  const filterBy = (words: string): string =>
    `Object.assign(${find('input')}, { value: '${words}' }).dispatchEvent(new Event('input'))`;
  const show = await longestTaskOf(page, 'showResult()', find('[part=table]'));
  const sort = await longestTaskOf(page, `${find('th button')}.click()`, find('[aria-sort]'));
  const turn = await longestTaskOf(
    page,
    `${find('.records > :last-child > button:last-of-type')}.click()`,
    `!${range}.startsWith('1–')`,
  );
  const filter = await longestTaskOf(page, filterBy('customer'), `${range}.startsWith('1–')`);
  const saving = page.waitForEvent('download');
  await page.evaluate(`void setTimeout(() => ${find('input + button')}.click())`);
  await saving;
  const save = await page.evaluate(() => window.longestTask());
  return { show, sort, turn, filter, save, ms: Math.max(show, sort, turn, filter, save) };
}

async function usePlainTable(page: Page): Promise<Record<Figure, number>> {
  const ms = await longestTaskOf(page, 'showPlainTable()', `document.querySelector('table')`);
  return { show: ms, sort: 0, turn: 0, filter: 0, save: 0, ms };
}

export async function largeResults(setting: Setting): Promise<void> {
  for (const size of [
    [10_000, 10, false],
    [10_000, 10, true],
    [500, 200, false],
    [500, 200, true],
  ] as const) {
    const run =
      (use: typeof useTable): Run<Figure> =>
      () =>
        onFreshPage(setting, 'kit', async (page) => {
          await page.evaluate(prepare, size);
          await page.evaluate(() => (globalThis.gc!(), window.longestTask()));
          await untilQuiet(setting.browser);
          return use(page);
        });
    const measured = await turnAbout({ ours: run(useTable), plain: run(usePlainTable) });
    const label = `Longest task with ${size[0]} rows of ${size[1]}${size[2] ? ' formatted' : ''} columns`;
    compare(`${label}, against a plain table`, measured, 'ours', 'plain', 'ms');
    const steps = STEPS.map((step) => `${step} ${measured.of('ours', step).toFixed(0)}`);
    row('  by step, in ms, with 0 for under 50', steps.join(', '));
    row('  in the worst round', `${Math.max(...measured.rounds.map(({ ours }) => ours.ms))} ms`);
  }
}
