// Starts the demo as `npm start` does, and opens its pages.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import axe from 'axe-core';
import { tempFolder } from '../../support/temp-folder.js';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** A config entry for the demo's own server. */
export const OWN_SERVER = {
  command: process.execPath,
  args: ['--import', 'tsx', 'demo/server/stdio.ts'],
  cwd: ROOT,
};

/** Writes a config file into a folder that lasts until the test process ends. */
export function writeConfig(content) {
  const file = join(tempFolder(), 'mcp.json');
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  return file;
}

export async function startDemo(args = [], env = {}) {
  const child = spawn(
    process.execPath,
    ['--import', 'tsx', 'demo/start.ts', '--port', '0', '--no-open', ...args],
    { cwd: ROOT, env: { ...process.env, ...env } },
  );
  const closed = once(child, 'close');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => child.emit('output', (output += chunk)));
  }

  /** Resolves with the match once the demo has printed it. */
  async function printed(pattern) {
    while (!pattern.test(output)) {
      const ended = await Promise.race([once(child, 'output').then(() => false), closed]);
      if (ended) throw new Error(`The demo ended before it printed ${pattern}:\n${output}`);
    }
    return pattern.exec(output);
  }

  async function stop(signal = 'SIGTERM') {
    child.kill(signal);
    return (await closed)[0];
  }

  const [url] = await printed(/http:\/\/127\.0\.0\.1:\d+\//);
  return { url, printed, stop, output: () => output };
}

/** Opens a page in a fresh context. `problems` collects its errors and policy violations. */
export async function openPage(t, browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  t.after(() => context.close());
  const page = await context.newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  await page.addInitScript(() => {
    if (window !== window.top) return;
    addEventListener('securitypolicyviolation', (event) =>
      console.error(`Violation of ${event.violatedDirective} by ${event.blockedURI}`),
    );
  });
  await page.goto(url);
  return { page, problems };
}

/** Blocks every request of the page and its popups that is not for the demo, and lists them. */
export async function blockOutside(page, demo) {
  const blocked = [];
  await page.context().route(
    ({ href }) => !href.startsWith(demo.url),
    (route) => (blocked.push(route.request().url()), route.abort()),
  );
  return blocked;
}

/** What axe finds wrong with a page, and whether it is wider than its window. */
export async function layoutProblems(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ iframes: false }));
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target)}`);
  const isTooWide = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
  return isTooWide ? [...found, 'too wide'] : found;
}

/** Presses a button of a question. It stays disabled until it has been in view for a moment. */
export async function answerQuestion(scope, name) {
  const button = scope.locator('[part~="question"]').getByRole('button', { name, exact: true });
  await button.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  // The guard notices the scroll in the next frame, and only then disables the button again.
  await button.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
  // Left to wait by itself, Playwright scrolls just before it clicks, and the guard ignores that click.
  await button.and(scope.page().locator(':not([aria-disabled="true"])')).waitFor();
  await button.click();
}

/** The app under `scope`, which is two frames deep: the sandbox page, then the app. */
export const appIn = (scope) => scope.frameLocator('iframe').frameLocator('iframe');

export const toolRow = (scope, name) =>
  scope.locator('[part~="tool"]').filter({ has: scope.page().getByText(name, { exact: true }) });

/** Records the names of the tools that the page's frames call from now on. */
export async function recordCalls(page) {
  await page.evaluate(() => {
    window.calls = [];
    addEventListener('mcp-tool-call', ({ name, caller }) => window.calls.push(`${caller} ${name}`));
  });
  return () => page.evaluate(() => window.calls);
}

/** Opens a tool in a catalog, fills in the fields by name, and presses Run. */
export async function runTool(catalog, name, fields = {}) {
  await toolRow(catalog, name).click();
  await catalog.locator('[part~="describe"]').getByText(name).first().waitFor();
  await fillIn(catalog.locator('[part~="form"]'), fields);
  await catalog.locator('[part~="run"]').click();
  await catalog.locator('mcp-app-frame').scrollIntoViewIfNeeded();
}

/** Types a value into each text field, picks it by its label in each menu, and sets each checkbox. */
export async function fillIn(form, fields) {
  for (const [name, value] of Object.entries(fields)) {
    const field = form.getByLabel(name, { exact: true });
    const type = await field.evaluate((control) => control.type);
    if (type === 'select-one') await field.selectOption({ label: value });
    else if (type === 'checkbox') await field.setChecked(value);
    else await field.fill(value);
  }
}
