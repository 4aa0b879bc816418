import type { Page } from 'playwright-core';
import { MOBILE_4G } from './link.ts';
import {
  inFreshContext,
  onFreshPage,
  untilQuiet,
  visit,
  type PageName,
  type Setting,
} from './site.ts';
import { compare, row, turnAbout, type Run } from './statistics.ts';

/** Each page, with the peer's page that does the same work. */
const SIDES = [
  ['ours', 'peer', 'api-url'],
  ['vite', 'peer', 'api-url, built by Vite'],
  ['react', 'peer', 'api-url, from React'],
  ['vue', 'peer', 'api-url, from Vue'],
  ['direct', 'peerDirect', 'mcp-url'],
  ['bare', 'peer', 'a bare iframe'],
] as const;

const untilShown = (page: Page): Promise<number> =>
  page.evaluate(async () => (await window.shown) - performance.timeOrigin);

/** A first visit, and then a second in a new tab of the same browser. */
export async function overNetwork(setting: Setting): Promise<void> {
  const { site } = setting;
  const twice =
    (name: PageName): Run<'ms' | 'kB' | 'ms again' | 'kB again'> =>
    () =>
      inFreshContext(setting, MOBILE_4G, async (context) => {
        const once = async (): Promise<[ms: number, kB: number]> => {
          const page = await visit(context, site, name);
          const figures: [number, number] = [await untilShown(page), site.link.bytes / 1000];
          await page.close();
          return figures;
        };
        const [[ms, kB], again] = [await once(), await once()];
        return { ms, kB, 'ms again': again[0], 'kB again': again[1] };
      });
  const measured = await turnAbout({
    ours: twice('ours'),
    peer: twice('peer'),
    vite: twice('vite'),
    react: twice('react'),
    vue: twice('vue'),
    direct: twice('direct'),
    peerDirect: twice('peerDirect'),
    bare: twice('bare'),
  });
  for (const [label, time, size] of [
    ['First', 'ms', 'kB'],
    ['Repeat', 'ms again', 'kB again'],
  ] as const) {
    for (const [side, other, name] of SIDES) {
      const [own, peer] = [measured.of(side, time), measured.of(other, time)].map(Math.round);
      const [ownSize, peerSize] = [measured.of(side, size), measured.of(other, size)];
      row(
        `${label} visit over 4G, ${name}, against the peer`,
        `${measured.ratio(side, other, time).toFixed(2)} (${own} against ${peer} ms, ${ownSize.toFixed(1)} against ${peerSize.toFixed(1)} kB)`,
      );
    }
  }
}

export async function coldLoad(setting: Setting): Promise<void> {
  const load =
    (name: PageName): Run<'ms' | 'kB'> =>
    () =>
      onFreshPage(setting, name, async (page) => ({
        ms: await untilShown(page),
        kB: setting.site.counts.scriptBytes / 1000,
      }));
  const measured = await turnAbout({ ours: load('ours'), peer: load('peer'), bare: load('bare') });
  compare('Cold load on loopback, against the peer', measured, 'ours', 'peer', 'ms');
  compare('Cold load on loopback, against one bare iframe', measured, 'ours', 'bare', 'ms');
  compare('Script for one app, against the peer', measured, 'ours', 'peer', 'kB');
}

export async function secondApp(setting: Setting): Promise<void> {
  const add =
    (name: PageName): Run<'ms'> =>
    () =>
      onFreshPage(setting, name, async (page) => {
        await untilShown(page);
        await untilQuiet(setting.browser);
        return page.evaluate(async () => {
          const start = Date.now();
          window.addApp();
          return { ms: (await window.nextShown()) - start };
        });
      });
  const measured = await turnAbout({ ours: add('ours'), bare: add('bare') });
  compare('A second app, against a second bare iframe', measured, 'ours', 'bare', 'ms');
}
