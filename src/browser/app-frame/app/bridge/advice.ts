// Error advice for an app's developer. Most apps never need it, so it loads on demand.
import { asRecord, type JsonObject } from '../../../../core/util/json.js';
import { oneLine, quote } from '../../../../core/util/text.js';
import type { Problem } from '../sandbox/messages.js';
import { isAllowedBy } from '../sandbox/source.js';

const NO_ORIGIN =
  'Here the app\'s origin is "null", which a Vite dev server refuses. Build the app, or set sandbox-url to another origin and allow that one in Vite\'s server.cors.';

/** Returns nothing for a script that the CSP blocked, since `mcp-blocked` has reported that. */
function forProblem(
  { kind, subject, origin }: Problem,
  resourceDomains: string[] = [],
): string | undefined {
  if (kind === 'dialog') {
    const outcome = { confirm: ' It returned false.', prompt: ' It returned null.' }[subject];
    return `The app called ${subject}(), but a sandbox shows no browser dialogs.${typeof outcome === 'string' ? outcome : ''} Draw the dialog in the app itself.`;
  }
  if (kind === 'url' || kind === 'blank') {
    return 'The app needs a URL of its own, as routers such as HashRouter do, and has none in this sandbox. Set sandbox-url to a sandbox.html on another origin that lists this page in mcp-embedders, or give the app a memory router.';
  }
  const cors = `A module's server must allow the app's origin through CORS. ${origin === 'null' ? NO_ORIGIN : `That is ${quote(origin)}. In Vite, add it to server.cors.`}`;
  if (!subject) {
    return `An import of an inline module did not load. Check its URL and resourceDomains. ${cors}`;
  }
  const failure = `The script ${quote(subject)} did not load.`;
  if (!URL.canParse(subject)) {
    return `${failure} An app is a single document, so inline the script, or give its full URL and declare it in resourceDomains.`;
  }
  if (!isAllowedBy(resourceDomains, subject)) return undefined;
  return `${failure} Check that it is served there.${kind === 'module' ? ` ${cors}` : ''}`;
}

/** Explains a refused handshake. Most often the app sent the `initialize` of an MCP client. */
function forHandshake({ method, params }: JsonObject, refusal: string): string {
  const shape = 'An MCP App sends ui/initialize with appInfo, appCapabilities and protocolVersion.';
  if (method === 'initialize') return `It sent a plain "initialize". ${shape}`;
  const { appInfo, clientInfo } = asRecord(params);
  if (clientInfo && !appInfo) return `It sent "clientInfo" in place of "appInfo". ${shape}`;
  return `${shape} This one was refused: ${oneLine(refusal, 300)}`;
}

const forFraming = (domains: string[]): string =>
  `The app may frame ${oneLine(domains.join(', '), 200)}. In the default sandbox a framed site has no origin, so its cookies, its storage and requests to its own server fail. Set sandbox-url to a sandbox.html on another origin.`;

export const advice = { forProblem, forHandshake, forFraming };
