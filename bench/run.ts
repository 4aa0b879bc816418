// Usage: npm run bench [-- NAME...]. bench/README.md gives the method.
import { cpus } from 'node:os';
import { launchFullChromium } from '../test/support/browsers.js';
import { coldLoad, overNetwork, secondApp } from './cold-load.ts';
import { endings } from './endings.ts';
import { handlerLoad } from './handler-load.ts';
import { firstRows, searching } from './large-catalog.ts';
import { largeResults } from './large-result.ts';
import { cycles, transcript } from './many-frames.ts';
import { scrolling } from './scrolling.ts';
import { startSite, type Setting } from './site.ts';

const BENCHMARKS: Record<string, (setting: Setting) => Promise<void>> = {
  network: overNetwork,
  load: coldLoad,
  second: secondApp,
  rows: firstRows,
  search: searching,
  results: largeResults,
  transcript,
  scrolling,
  cycles,
  handler: handlerLoad,
  endings,
};
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
if (names.some((name) => !Object.hasOwn(BENCHMARKS, name))) {
  console.error(`The benchmarks are ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}

const site = await startSite();
const browser = await launchFullChromium(['--js-flags=--expose-gc']);
console.log(
  `Chromium ${browser.version()}, Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`,
);
try {
  for (const name of names) await BENCHMARKS[name]!({ browser, site });
} finally {
  await Promise.all([browser.close(), site.close()]);
}
