// Installs and builds what a checkout lacks. It runs before the install, so it is plain JavaScript.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const modified = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);

function npm(command, why) {
  console.log(`${why} Running npm ${command}.`);
  const { status } = spawnSync(`npm ${command}`, { stdio: 'inherit', shell: true });
  if (status !== 0) process.exit(status ?? 1);
}

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  npm('ci --include=dev --ignore-scripts', 'The dependencies are missing or out of date.');
}

const sources = readdirSync('src', { recursive: true }).map((file) => join('src', file));
const inputs = [...sources, 'vite.config.ts', 'scripts/build-plugins.ts', 'package-lock.json'];
// The declarations are written last, so a build that failed half way does not count.
if (inputs.some((file) => modified(file) > modified('dist/entries/index.d.ts'))) {
  npm('run --silent build', 'The build is missing or out of date.');
}
