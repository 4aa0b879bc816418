// The variables that a stdio server gets besides the basic ones, such as `PATH`.
import { parse } from 'dotenv';
import { errorFor, messageOf } from '../../core/errors.js';
import { readText } from './file.js';
import type { StdioTarget } from './types.js';

/** On a company network, `npx`, `uvx` and the servers that they start need these to get online. */
const NETWORK_VARIABLES = new Set([
  'HTTP_PROXY',
  'HTTPS_PROXY',
  'ALL_PROXY',
  'NO_PROXY',
  'NODE_USE_ENV_PROXY',
  'NODE_EXTRA_CA_CERTS',
  'NODE_USE_SYSTEM_CA',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'UV_NATIVE_TLS',
]);

export const isNetworkVariable = (name: string): boolean =>
  NETWORK_VARIABLES.has(name.toUpperCase());

/**
 * Picks the proxy and certificate variables that a server does not set itself. Case is ignored,
 * because an inherited `https_proxy` would otherwise win over the server's own `HTTPS_PROXY`.
 */
export function networkVariables(env: NodeJS.ProcessEnv, own: string[]): Record<string, string> {
  const taken = new Set(own.map((name) => name.toUpperCase()));
  return Object.fromEntries(
    Object.entries(env as Record<string, string>).filter(
      ([name]) => isNetworkVariable(name) && !taken.has(name.toUpperCase()),
    ),
  );
}

export function readEnvFile(path: string | null | undefined): Record<string, string> {
  try {
    const text = path ? readText(path) : '';
    if (text.includes('\0')) throw new Error('It must be UTF-8.');
    return parse(text);
  } catch (cause) {
    throw errorFor('bad-property', `its "envFile" ${path} cannot be read. ${messageOf(cause)}`);
  }
}

export const environmentOf = ({ envFile, env }: StdioTarget): Record<string, string> => ({
  ...readEnvFile(envFile),
  ...env,
});
