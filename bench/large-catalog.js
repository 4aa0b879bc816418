import { onFreshPage } from './site.js';
import { compare, row, turnAbout } from './statistics.js';
import { syntheticServers } from './synthetic-tools.js';

/** Runs in the page, ahead of what is timed. */
function prepare(json) {
  const servers = (window.servers = JSON.parse(json));
  const byId = new Map(servers.map((server) => [server.id, server]));
  window.painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  window.rows = () => window.catalog.shadowRoot?.querySelectorAll('[part=tool]') ?? [];
  window.mount = async () => {
    window.catalog = document.body.appendChild(document.createElement('mcp-tool-catalog'));
    window.catalog.adapter = {
      listServers: async () => servers.map(({ id }) => ({ id })),
      listTools: async ({ server }) => ({ tools: byId.get(server).tools }),
    };
    do await window.painted();
    while (!window.rows().length);
  };
  window.plainList = async () => {
    const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
    const list = make('ul');
    for (const { name, description } of servers.flatMap(({ tools }) => tools)) {
      list.appendChild(make('li')).append(make('code', name), make('p', description));
    }
    document.body.append(list);
    await window.painted();
  };
}

const withTools = (setting, json, measure) =>
  onFreshPage(setting, 'kit', async (page) => {
    await page.evaluate(prepare, json);
    await page.evaluate(() => (window.gc(), window.painted()));
    return measure(page);
  });

async function typing(page) {
  await page.evaluate(async () => {
    await window.mount();
    window.longTasks = [];
    new PerformanceObserver((list) => window.longTasks.push(...list.getEntries())).observe({
      type: 'longtask',
    });
    window.catalog.addEventListener('input', ({ timeStamp }) => {
      window.firstKey ??= timeStamp;
      window.lastKey = timeStamp;
    });
  });
  const search = async (words, best) => {
    await page.locator('[part=search]').selectText();
    await page.keyboard.type(words, { delay: 80 });
    return page.evaluate(async (prefix) => {
      const marks = () =>
        [...(window.rows()[0]?.querySelectorAll('.name mark') ?? [])].map(
          (mark) => mark.textContent,
        );
      while (marks().join('_') !== prefix) await window.painted();
      return performance.now() - window.lastKey;
    }, best);
  };
  const first = await search('archive invoice', 'archive_invoice');
  const next = await search('merge playlist', 'merge_playlist');
  const longest = await page.evaluate(() =>
    Math.max(0, ...window.longTasks.map(({ duration }) => duration)),
  );
  return { first, next, longest };
}

export async function largeCatalog(setting) {
  const [small, large] = [syntheticServers(1_000, 10), syntheticServers(10_000, 100)].map((each) =>
    JSON.stringify(each),
  );
  const timed = (name) => () =>
    withTools(setting, large, (page) =>
      page.evaluate(async (draw) => {
        const start = performance.now();
        await window[draw]();
        return { ms: performance.now() - start };
      }, name),
    );
  const drawn = await turnAbout({ ours: timed('mount'), plain: timed('plainList') });
  compare('First rows of 10,000 tools, against a plain list', drawn, 'ours', 'plain', 'ms', '0.25');

  const typed = await turnAbout({
    small: () => withTools(setting, small, typing),
    large: () => withTools(setting, large, typing),
  });
  const long = typed.rounds.map(({ large }) => large.longest).filter(Boolean);
  row(
    'Typing at 10,000 tools, runs with a task over 50 ms',
    `${long.length} of ${typed.rounds.length} ${JSON.stringify(long)}`,
    '0',
  );
  for (const [side, size] of [
    ['small', '1,000'],
    ['large', '10,000'],
  ]) {
    const [first, next] = ['first', 'next'].map((key) => typed.of(side, key).toFixed(0));
    row(`Last key to results at ${size}`, `${first} ms with index building, ${next} ms after`);
  }
}
