// Runs the browser tests in WebKitGTK, through its WebDriver under a virtual display.
import { spawn } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';
import { listen } from './site.js';

const KEYS = {
  Tab: 4,
  Enter: 7,
  Shift: 8,
  Escape: 12,
  End: 16,
  Home: 17,
  ArrowLeft: 18,
  ArrowUp: 19,
  ArrowRight: 20,
  ArrowDown: 21,
  PageDown: 15,
  Backspace: 3,
  '\n': 7,
};

const codeOf = (key) => (key in KEYS ? String.fromCharCode(0xe000 + KEYS[key]) : key);

export function webkitLauncher(driverPath) {
  let driver, base, active;

  async function send(method, path, body) {
    const response = await fetch(base + path, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebDriver: ${value.message || value.error}`);
    return value;
  }
  const act = (source) => send('POST', '/actions', { actions: [source] });
  const keys = (values) =>
    act({
      type: 'key',
      id: 'keys',
      actions: values.flatMap((value) => ['keyDown', 'keyUp'].map((type) => ({ type, value }))),
    });

  return {
    name: 'WebKitGTK',
    type: 'webkitgtk',
    concurrency: 1,
    async initialize() {
      const { port, origin, close } = await listen(() => new Response());
      await close();
      const args = [
        '-a',
        '-s',
        '-screen 0 1280x1024x24',
        driverPath,
        `--port=${port}`,
        '--host=127.0.0.1',
      ];
      // In the C locale, which no user has, WebKit sorts all capitals before small letters.
      const env = { ...process.env, LC_ALL: 'en_US.UTF-8' };
      driver = spawn('xvfb-run', args, { stdio: 'ignore', detached: true, env });
      base = origin;
      for (let tries = 0; !(await send('GET', '/status').catch(() => false)); tries++) {
        if (tries > 100) throw new Error('WebKitWebDriver did not start.');
        await pause(100);
      }
      const { sessionId } = await send('POST', '/session', { capabilities: {} });
      base += `/session/${sessionId}`;
    },
    async startSession(id, url) {
      active = id;
      await send('POST', '/url', { url });
    },
    isActive: (id) => id === active,
    getBrowserUrl: () => send('GET', '/url'),
    async stopSession() {
      active = undefined;
      await send('POST', '/url', { url: 'about:blank' });
      return {};
    },
    async stop() {
      await send('DELETE', '').catch(() => {});
      process.kill(-driver.pid);
    },
    input: {
      type: (text) => keys([...text].map(codeOf)),
      press: (key) => keys([codeOf(key)]),
      move: ({ x, y }) =>
        act({ type: 'pointer', id: 'mouse', actions: [{ type: 'pointerMove', x, y }] }),
      mouse: (way) =>
        act({
          type: 'pointer',
          id: 'mouse',
          actions: [{ type: way === 'down' ? 'pointerDown' : 'pointerUp', button: 0 }],
        }),
      key: ({ way, key }) =>
        act({
          type: 'key',
          id: 'keys',
          actions: [{ type: way === 'down' ? 'keyDown' : 'keyUp', value: codeOf(key) }],
        }),
      click: ({ x, y }) =>
        act({
          type: 'pointer',
          id: 'mouse',
          actions: [
            { type: 'pointerMove', x, y },
            { type: 'pointerDown', button: 0 },
            { type: 'pointerUp', button: 0 },
          ],
        }),
    },
  };
}
