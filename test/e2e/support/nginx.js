// Runs nginx on loopback with the settings that the docs show.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../node/support/until.js';
import { freePort, programPath, scratch } from '../../support/programs.js';
import { ROOT } from '../../support/site.js';

const DOCUMENTED = readFileSync(join(ROOT, 'demo/examples/nginx.conf'), 'utf8');
const TEMP_PATHS = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];

const openssl = programPath('openssl', 'apt-get install -y -qq openssl');
// The package is only unpacked, because installing it would start a service on port 80.
const nginx = programPath('nginx', 'apt-get download -qq nginx && dpkg -x nginx_*.deb .');

const CERTIFICATE_REQUEST =
  'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=127.0.0.1 -keyout site.key -out site.crt';
execFileSync(openssl, CERTIFICATE_REQUEST.split(' '), { cwd: scratch, stdio: 'pipe' });

function settingsWith(changes) {
  return Object.entries(changes).reduce((settings, [documented, replacement]) => {
    assert.ok(settings.includes(documented), `nginx.conf no longer has "${documented}"`);
    return settings.replaceAll(documented, () => replacement);
  }, DOCUMENTED);
}

/**
 * Starts nginx until the test ends. `upstreams` holds the arguments of one or two `server` lines,
 * and `changes` maps text of the documented settings to what replaces it.
 */
export async function startNginx(t, { upstreams, http2 = false, changes = {} }) {
  const prefix = mkdtempSync(join(scratch, 'prefix-'));
  const host = `127.0.0.1:${await freePort()}`;
  const [first, second] = upstreams.map((upstream) => `server ${upstream};`);
  const settings = settingsWith({
    'server 127.0.0.1:3001;': first,
    'server 127.0.0.1:3002;': second ?? '',
    'listen 443 ssl http2;': http2 ? `listen ${host} ssl http2;` : `listen ${host};`,
    '/etc/ssl': scratch,
    ...changes,
  });
  writeFileSync(
    join(prefix, 'nginx.conf'),
    `daemon off;
    master_process off;
    pid nginx.pid;
    error_log stderr;
    events {}
    http {
      access_log off;
      ${TEMP_PATHS.map((name) => `${name}_temp_path ${name};`).join('\n')}
      ${settings}
    }`,
  );

  const child = spawn(nginx, ['-p', prefix, '-c', 'nginx.conf', '-e', 'stderr']);
  const closed = once(child, 'close');
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  t.after(() => {
    child.kill('SIGKILL');
    return closed;
  });
  // It writes this file once it is listening.
  await until(() => {
    assert.equal(child.exitCode, null, `nginx did not start:\n${log}`);
    return existsSync(join(prefix, 'nginx.pid'));
  });
  return { host, origin: `${http2 ? 'https' : 'http'}://${host}` };
}
