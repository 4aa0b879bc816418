// Links and downloads: the two ways by which something leaves an app for the user's machine.
import type { EmbeddedResource, ResourceLink } from '@modelcontextprotocol/client';
import type {
  McpUiDownloadFileRequest,
  McpUiOpenLinkRequest,
} from '@modelcontextprotocol/ext-apps/app-bridge';
import type { ApprovalRequest } from '../../../../core/call/consent.js';
import { McpUiError } from '../../../../core/errors.js';
import { READ_TIMEOUT_MS } from '../../../../core/limits.js';
import { withTimeout } from '../../../../core/util/async.js';
import { asArray, asRecord, asString, type JsonObject } from '../../../../core/util/json.js';
import { bytesFromBase64, clip, quote } from '../../../../core/util/text.js';
import { fileNameOf, saveFile } from '../../../ui/files.js';
import { safeUrl } from '../../../ui/links.js';
import { windowOf } from '../../../ui/window.js';
import { McpBlockedEvent } from '../../events.js';
import type { AppHost } from './app-host.js';

const MAX_FILES = 20;
const MAX_URL_CHARS = 16_384;
const REFUSED = { isError: true };

const documentOf = ({ frame }: AppHost): Document => frame.settings.environment.document;

const openTab = (host: AppHost, url: string): void =>
  void windowOf(documentOf(host)).open(url, '_blank', 'noopener,noreferrer');

/** Asks for consent, unless the host page has its own handler for this and no `approve` handler. */
const allowed = (
  host: AppHost,
  handled: unknown,
  request: ApprovalRequest,
  signal: AbortSignal,
): Promise<boolean> | true =>
  handled && !host.frame.settings.handlers.approve
    ? true
    : host.frame.dialogs.approve(request, signal);

/** Refuses a URL with a user name: `https://bank.com@evil.com` reads as the wrong site. */
function webUrl(text: string): string | undefined {
  const url = text.length <= MAX_URL_CHARS ? safeUrl(text) : undefined;
  return url && !/^https?:\/\/[^/]*@/.test(url) ? url : undefined;
}

export async function openLink(
  host: AppHost,
  params: McpUiOpenLinkRequest['params'],
  signal: AbortSignal,
): Promise<JsonObject> {
  const url = webUrl(params.url);
  if (!url) {
    host.emit(new McpBlockedEvent('link', clip(params.url, 300)));
    return REFUSED;
  }
  const request = { kind: 'link', server: host.target.server, url } as const;
  if (!(await allowed(host, host.frame.settings.handlers.openLink, request, signal)))
    return REFUSED;
  const { handlers } = host.frame.settings;
  if (handlers.openLink) return asRecord(await handlers.openLink({ url }));
  openTab(host, url);
  return {};
}

export async function download(
  host: AppHost,
  params: McpUiDownloadFileRequest['params'],
  signal: AbortSignal,
): Promise<JsonObject> {
  const { contents } = params;
  if (contents.length > MAX_FILES) {
    throw new McpUiError('limit-exceeded', `One download may hold at most ${MAX_FILES} files.`);
  }
  const links = contents.flatMap((item) => (item.type === 'resource_link' ? [item.uri] : []));
  const unsafe = links.find(
    (uri) => safeUrl(uri, ['javascript:', 'data:', 'blob:']) || (safeUrl(uri) && !webUrl(uri)),
  );
  if (unsafe) host.emit(new McpBlockedEvent('download', clip(unsafe, 300)));
  if (unsafe || !contents.length) return REFUSED;

  const files = contents.map(describeFile);
  const request = { kind: 'download', server: host.target.server, files } as const;
  if (!(await allowed(host, host.frame.settings.handlers.download, request, signal)))
    return REFUSED;
  const { handlers } = host.frame.settings;
  if (handlers.download) return asRecord(await handlers.download(params));

  for (const [index, item] of contents.entries()) {
    const { name, url } = files[index]!;
    // Fetching an app's URL here would use the host page's cookies, so it opens in a new tab.
    if (url) openTab(host, url);
    else {
      const file = item.type === 'resource' ? item.resource : await read(host, item.uri, signal);
      saveFile(name, dataOf(file, name), documentOf(host));
    }
  }
  return {};
}

function describeFile(item: EmbeddedResource | ResourceLink): { name: string; url?: string } {
  if (item.type === 'resource') return { name: fileNameOf(item.resource.uri) };
  const url = webUrl(item.uri);
  const name = fileNameOf(item.name.includes('.') ? encodeURIComponent(item.name) : item.uri);
  return url ? { name, url } : { name };
}

async function read({ target }: AppHost, uri: string, signal: AbortSignal): Promise<JsonObject> {
  const result = await withTimeout(READ_TIMEOUT_MS, 'The server', signal, (deadline) =>
    target.adapter.readResource({ server: target.server, uri }, { signal: deadline }),
  );
  return asRecord(asArray(asRecord(result).contents)[0]);
}

function dataOf({ text, blob }: JsonObject, name: string): BlobPart {
  if (typeof blob === 'string') return bytesFromBase64(blob);
  const data = asString(text);
  if (data === undefined) throw new McpUiError('bad-resource', `${quote(name)} has no contents.`);
  return data;
}
