import type { McpAdapter, ProgramInfo } from '../../core/adapter.js';
import type { QuestionHandlers } from '../../core/call/questions.js';
import type { AuthSettings, ConnectionSettings } from '../../core/control.js';
import { errorFor } from '../../core/errors.js';
import { snapshotOnDemand } from '../../core/snapshot/on-demand.js';
import { quote } from '../../core/util/text.js';
import { connectAdapter } from '../../mcp/client/adapter.js';
import { fetchAdapter } from '../fetch/fetch-adapter.js';

export interface AdapterSource {
  adapter?: McpAdapter;
  apiUrl?: string;
  mcpUrl?: string;
  snapshotUrl?: string;
}

const shared = new Map<string, McpAdapter>();
/** Snapshot adapters by the live adapter that they wrap. With none, the key is this map. */
const wrappers = new WeakMap<object, Map<string, McpAdapter>>();
const madeHere = new WeakSet<McpAdapter>();

export const resolvedUrl = (given: string): string | false =>
  URL.canParse(given, document.baseURI) && new URL(given, document.baseURI).href;

/** An element's adapter. Elements with the same URL share one adapter, and so its caches. */
export function adapterOf(source: AdapterSource): McpAdapter | undefined {
  const live = liveAdapterOf(source);
  const url = source.snapshotUrl && (resolvedUrl(source.snapshotUrl) || source.snapshotUrl);
  return url ? wrapperOf(live, url, () => snapshotOnDemand(url, live)) : live;
}

function liveAdapterOf({ adapter, apiUrl, mcpUrl }: AdapterSource): McpAdapter | undefined {
  const given = apiUrl || mcpUrl;
  if (adapter || !given) return adapter ?? undefined;
  const url = resolvedUrl(given);
  const key = apiUrl ? `api ${(url || given).replace(/\/$/, '')}` : `mcp ${url || given}`;
  let found = shared.get(key);
  if (!found) {
    // Require `//`, since `localhost:3000/mcp` parses too, with `localhost` as its URL scheme.
    const isUsable = url && url.startsWith('//', url.indexOf(':') + 1);
    found = !isUsable
      ? broken(apiUrl ? 'api-url' : 'mcp-url', given)
      : apiUrl
        ? fetchAdapter(url)
        : connectAdapter(url);
    shared.set(key, found);
    madeHere.add(found);
  }
  return found;
}

/** Caches the adapter that wraps `inner`, so that elements with the same key share it. */
function wrapperOf(inner: McpAdapter | undefined, key: string, make: () => McpAdapter): McpAdapter {
  const byKey = wrappers.get(inner ?? wrappers) ?? new Map<string, McpAdapter>();
  wrappers.set(inner ?? wrappers, byKey);
  if (byKey.has(key)) return byKey.get(key)!;
  const wrapper = make();
  byKey.set(key, wrapper);
  madeHere.add(wrapper);
  return wrapper;
}

export const connectionSettingsOf = (
  element: AuthSettings & { hostInfo?: ProgramInfo; handlers?: QuestionHandlers },
): ConnectionSettings => ({
  auth: element.auth,
  oauthClientId: element.oauthClientId || undefined,
  oauthRedirectUrl: element.oauthRedirectUrl || undefined,
  oauthScope: element.oauthScope || undefined,
  clientInfo: element.hostInfo ?? undefined,
  canSample: !!element.handlers?.createMessage,
});

/** Whether the kit made this adapter from a URL attribute, and so must end its session itself. */
export const isShared = (adapter: McpAdapter): boolean => madeHere.has(adapter);

/** An adapter whose every request fails, so that a mistyped URL is shown like any other error. */
function broken(attribute: string, url: string): McpAdapter {
  const message = `${quote(url)} is not a valid URL. Set ${attribute} to a path, or to an address that starts with https://.`;
  const fail = (): Promise<never> => Promise.reject(errorFor('bad-property', message));
  return { listServers: fail, listTools: fail, callTool: fail, readResource: fail };
}
