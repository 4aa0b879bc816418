import { onFreshPage } from './site.js';
import { compare, turnAbout } from './statistics.js';

export async function coldLoad(setting) {
  const load = (name) => () =>
    onFreshPage(setting, name, async (page) => ({
      ms: await page.evaluate(async () => (await window.shown) - performance.timeOrigin),
      kB: setting.site.counts.scriptBytes / 1000,
    }));
  const measured = await turnAbout(
    Object.fromEntries(['ours', 'peer', 'lookup', 'bare'].map((name) => [name, load(name)])),
  );
  compare('Cold load, against the peer', measured, 'ours', 'peer', 'ms', '0.70');
  compare('The same, when ours first looks the tool up', measured, 'lookup', 'peer', 'ms');
  compare('Cold load, against one bare iframe', measured, 'ours', 'bare', 'ms');
  compare('Script for one app, against the peer', measured, 'ours', 'peer', 'kB', '0.50');
}
