// A production build of Next.js, with the packed kit installed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { newProject, pack, pinned, run } from './projects.js';

const NEXT = 'node_modules/next/dist/bin/next';
const NO_TELEMETRY = { NEXT_TELEMETRY_DISABLED: '1' };

/** A project that has the kit, Next, React and these packages, and as yet no app. */
export const newNextProject = async (...packages) =>
  newProject(await pack(), 'next@16.5.3', ...pinned('react', 'react-dom'), ...packages);

/** Runs `next build`, and then `next start` on a free loopback port. */
export async function startNext(project, settings) {
  const env = { ...NO_TELEMETRY, ...settings };
  await run(project, process.execPath, [NEXT, 'build'], env);
  const child = spawn(process.execPath, [NEXT, 'start', '--hostname', '127.0.0.1', '--port', '0'], {
    cwd: project,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  function stop() {
    // On SIGTERM, Next waits for every open stream to end.
    child.kill('SIGKILL');
    return exited;
  }
  for await (const line of createInterface(child.stdout)) {
    const [origin] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
    if (origin) return { origin, stop };
  }
  throw new Error('next start ended before it printed its address.');
}
