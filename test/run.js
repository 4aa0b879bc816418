// Runs suites of tests, and ends with their total. Usage: node test/run.js [SUITE...]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { browserPath } from './support/browsers.js';

/** A job that hangs is ended, so that its output is shown and the rest can run. */
const JOB_TIMEOUT_MS = 20 * 60_000;
/** Many tests wait for a timer or a socket, so there is room for more jobs than cores. */
const SIDE_BY_SIDE = Math.min(availableParallelism() + 1, 8);

/** One job for each test file under a folder. */
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.test.js'))
    .map((file) => join(folder, file))
    .map((file) => ({ name: file, args: ['--import', 'tsx', '--test-reporter=spec', file] }));

/** One job for all of test/browser, whose files share one browser. */
const inBrowser = (engine, build = 'bundle') => ({
  name: `test/browser in ${engine}, against the ${build}`,
  args: ['test/support/run-browser-tests.js', engine],
  env: { KIT_BUILD: build },
  engine,
});

const SUITES = {
  // The longest job starts first, so that it does not run on alone at the end.
  standard: {
    jobs: [inBrowser('chromium'), ...filesIn('test/e2e'), ...filesIn('test/node')],
    atOnce: SIDE_BY_SIDE,
  },
  demo: { jobs: filesIn('test/demo'), atOnce: SIDE_BY_SIDE },
  // Installs and builds keep every core busy, which would upset a test of a proxy's timeouts.
  extended: { jobs: [inBrowser('chromium', 'library'), ...filesIn('test/extended')], atOnce: 1 },
  firefox: { jobs: [inBrowser('firefox')], atOnce: 1 },
  webkit: { jobs: [inBrowser('webkit')], atOnce: 1 },
};

/** Reads a line of the summary with which a job ends, such as "ℹ pass 12". */
const countIn = (output, label) =>
  Number([...output.matchAll(new RegExp(`ℹ ${label} (\\d+)`, 'g'))].at(-1)?.[1] ?? 0);

/** Prints a job's output when it has ended, so that the lines of two jobs do not mix. */
async function runJob({ name, args, env }) {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-web-components-'));
  const log = openSync(join(folder, 'output'), 'w');
  const start = performance.now();
  const child = spawn(process.execPath, args, {
    stdio: ['ignore', log, log],
    env: { ...process.env, ...env },
    timeout: JOB_TIMEOUT_MS,
  });
  const [status, signal] = await once(child, 'exit');
  const seconds = Math.round((performance.now() - start) / 1000);
  closeSync(log);
  const output = readFileSync(join(folder, 'output'), 'utf8');
  rmSync(folder, { recursive: true });

  const passed = countIn(output, 'pass');
  // A file can fail without a failing test, for example when it does not load.
  const failed =
    countIn(output, 'fail') + countIn(output, 'cancelled') || Number(status !== 0 || !passed);
  console.log(`\n# ${name}\n${output.replace(/^ℹ \w+ [\d.]+\n/gm, '').trim()}`);
  console.log(`# ${passed} ok, ${failed} not ok, ${seconds} s${signal ? `, ${signal}` : ''}`);
  return { name, passed, failed };
}

async function runSuite({ jobs, atOnce }) {
  const waiting = [...jobs];
  const results = [];
  async function work() {
    while (waiting.length) results.push(await runJob(waiting.shift()));
  }
  await Promise.all(Array.from({ length: atOnce }, work));
  return results;
}

const names = new Set(process.argv.length > 2 ? process.argv.slice(2) : ['standard']);
const suites = [...names].map((name) => {
  if (Object.hasOwn(SUITES, name)) return SUITES[name];
  throw new Error(`"${name}" is not a suite. The suites are ${Object.keys(SUITES).join(', ')}.`);
});
// A missing browser is installed here, because jobs that run side by side would each try to.
for (const { engine } of suites.flatMap(({ jobs }) => jobs)) if (engine) browserPath(engine);
try {
  if (names.has('standard') || names.has('demo')) browserPath('headless-shell');
} catch {
  console.log("Without Chromium's headless shell, the tests take about twice as long.");
}

const results = [];
for (const suite of suites) results.push(...(await runSuite(suite)));

const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
console.log();
for (const { name, failed } of results) if (failed) console.log(`Failed: ${name}`);
console.log(`${total('passed')} passed, ${total('failed')} failed`);
process.exitCode = total('failed') ? 1 : 0;
