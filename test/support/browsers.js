// Finds a browser for the tests, and installs one if there is none.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const BROWSERS = {
  chromium: {
    setting: 'CHROME_PATH',
    commands: ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'],
    paths: [
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
      chromium.executablePath(),
    ],
    debian: 'chromium',
    download: 'npx playwright-core install chromium',
  },
  // The same engine without a window around it. A new page costs it a fraction of the time.
  'headless-shell': {
    setting: 'CHROME_PATH',
    commands: ['chromium-headless-shell', 'chrome-headless-shell'],
    paths: [],
    debian: 'chromium-headless-shell',
  },
  firefox: {
    setting: 'FIREFOX_PATH',
    commands: ['firefox-esr', 'firefox'],
    paths: ['/Applications/Firefox.app/Contents/MacOS/firefox'],
    debian: 'firefox-esr',
  },
  webkit: {
    setting: 'WEBKIT_DRIVER_PATH',
    commands: ['WebKitWebDriver'],
    paths: [],
    debian: 'webkit2gtk-driver xvfb xauth',
  },
};

export const isRoot = process.getuid?.() === 0;

/** Keeps Chromium from calling home, and lets it start as root. */
export const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  // Chrome does this by default, and the headless shell does not.
  '--site-per-process',
  ...(isRoot ? ['--no-sandbox'] : []),
];

function installedPath(name) {
  const { setting, commands, paths } = BROWSERS[name];
  const given = process.env[setting];
  if (given && !existsSync(given)) throw new Error(`${setting} is ${given}, which does not exist.`);
  const folders = (process.env.PATH ?? '').split(delimiter);
  const candidates = commands.flatMap((command) => folders.map((folder) => join(folder, command)));
  return given || [...candidates, ...paths].find((path) => existsSync(path));
}

export function browserPath(name) {
  if (installedPath(name)) return installedPath(name);
  const { setting, debian, download } = BROWSERS[name];
  const apt = `apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq ${debian}`;
  const install = isRoot && existsSync('/etc/debian_version') ? apt : download;
  if (!install) throw new Error(`No ${name} found. Install ${debian}, or set ${setting}.`);
  console.log(`No ${name} found. Installing it: ${install}`);
  execSync(install, { stdio: 'inherit' });
  return installedPath(name);
}

export const quickestChromiumPath = () =>
  installedPath('headless-shell') ?? browserPath('chromium');

export const launchChromium = (args = []) =>
  chromium.launch({ executablePath: quickestChromiumPath(), args: [...CHROMIUM_FLAGS, ...args] });

/** The whole browser, with the back/forward cache that the headless shell lacks. */
export const launchFullChromium = (args = []) =>
  chromium.launch({
    executablePath: browserPath('chromium'),
    args: [...CHROMIUM_FLAGS, ...args],
    // Playwright turns that cache off, which no user does.
    ignoreDefaultArgs: ['--disable-back-forward-cache'],
  });
