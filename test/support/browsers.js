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
  ...(isRoot ? ['--no-sandbox'] : []),
];

export function browserPath(name) {
  const { setting, commands, paths, debian, download } = BROWSERS[name];
  const given = process.env[setting];
  if (given && !existsSync(given)) throw new Error(`${setting} is ${given}, which does not exist.`);
  const folders = (process.env.PATH ?? '').split(delimiter);
  const candidates = commands.flatMap((command) => folders.map((folder) => join(folder, command)));
  const find = () => given || [...candidates, ...paths].find((path) => existsSync(path));
  if (find()) return find();

  const apt = `apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq ${debian}`;
  const install = isRoot && existsSync('/etc/debian_version') ? apt : download;
  if (!install) throw new Error(`No ${name} found. Install ${debian}, or set ${setting}.`);
  console.log(`No ${name} found. Installing it: ${install}`);
  execSync(install, { stdio: 'inherit' });
  return find();
}

/** Chromium through Playwright, which keeps sandboxed frames in processes of their own. */
export const launchChromium = (args = []) =>
  chromium.launch({ executablePath: browserPath('chromium'), args: [...CHROMIUM_FLAGS, ...args] });
