// Runs test/browser in one engine, and ends with its counts in the form of Node's test runner.
// Usage: [KIT_BUILD=library] node test/support/run-browser-tests.js ENGINE [FILE...]
import { defaultReporter, startTestRunner } from '@web/test-runner';
import { chromeLauncher } from '@web/test-runner-chrome';
import puppeteer from 'puppeteer-core';
import { startFixtures } from './browser-fixtures.js';
import { CHROMIUM_FLAGS, browserPath, quickestChromiumPath } from './browsers.js';
import { buildLibraryConsumer } from './library-build.js';
import { webkitLauncher } from './webkit-launcher.js';

const [engine, ...files] = process.argv.slice(2);
const kitBuild = process.env.KIT_BUILD || 'bundle';
if (!['bundle', 'library'].includes(kitBuild))
  throw new Error(`KIT_BUILD is ${kitBuild}, and must be bundle or library.`);
// The library's run is part of the long suite, and has the time to use the whole browser.
const executablePath =
  engine === 'chromium' && kitBuild === 'bundle' ? quickestChromiumPath() : browserPath(engine);
const defaultViewport = { width: 1100, height: 800 };
const launchOptions =
  engine === 'firefox'
    ? { executablePath, defaultViewport, browser: 'firefox', args: [], channel: undefined }
    : { executablePath, defaultViewport, args: CHROMIUM_FLAGS };
const launcher =
  engine === 'webkit'
    ? webkitLauncher(executablePath)
    : chromeLauncher({ puppeteer, launchOptions });
if (engine === 'firefox') launcher.name = 'Firefox';

/** Real keys and clicks, which carry a user gesture. */
const realInput = {
  name: 'real-input',
  async executeCommand({ command, payload, session }) {
    const page = session.browser.getPage?.(session.id);
    const input = session.browser.input ?? {
      type: (text) => page.keyboard.type(text),
      press: (key) => page.keyboard.press(key),
      click: ({ x, y }) => page.mouse.click(x, y),
      move: ({ x, y }) => page.mouse.move(x, y),
      mouse: (way) => page.mouse[way](),
      key: ({ way, key }) => page.keyboard[way](key),
    };
    await input[command](payload);
    return true;
  },
};

const testsOf = (suite) => (suite ? [...suite.tests, ...suite.suites.flatMap(testsOf)] : []);

const counter = {
  stop({ sessions }) {
    const counts = { passed: 0, failed: 0 };
    for (const { testResults, passed } of sessions) {
      const tests = testsOf(testResults).filter(({ skipped }) => !skipped);
      const failed = tests.filter((test) => !test.passed).length;
      counts.passed += tests.length - failed;
      // A file can fail without a failing test, for example when it does not load.
      counts.failed += failed || Number(!passed);
    }
    console.log(`ℹ pass ${counts.passed}\nℹ fail ${counts.failed}`);
  },
};

const fixtures = await startFixtures(
  kitBuild === 'library' ? await buildLibraryConsumer() : undefined,
);
await startTestRunner({
  readCliArgs: false,
  readFileConfig: false,
  config: {
    files: files.length ? files : ['test/browser/**/*.test.js'],
    hostname: '127.0.0.1',
    staticLogging: true,
    nodeResolve: true,
    browsers: [launcher],
    // Focus, gestures and animation frames need the page in front.
    concurrency: 1,
    browserLogs: !!process.env.BROWSER_LOGS,
    testsFinishTimeout: 400_000,
    testFramework: { config: { timeout: 60_000, grep: process.env.TEST_GREP } },
    middleware: [fixtures.middleware],
    plugins: [realInput],
    reporters: [defaultReporter(), counter],
  },
});
