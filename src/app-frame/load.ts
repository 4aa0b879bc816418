import type { McpAdapter } from '../core/adapter.js';
import { AppResources, type AppResource } from '../core/app-resources.js';
import { within } from '../core/async.js';
import { toUiError } from '../core/errors.js';
import { READ_TIMEOUT_MS } from '../core/limits.js';
import { quote } from '../core/text.js';
import { loadPart } from '../ui/lazy.js';
import { findTarget, type Target, type TargetName } from './target.js';

export type BridgeModule = typeof import('./bridge/connection.js');

export const loadBridge = (): Promise<BridgeModule> => loadPart(import('./bridge/connection.js'));

export const readApp = (
  { adapter, server }: Target,
  uri: string,
  signal?: AbortSignal,
): Promise<AppResource> =>
  within(READ_TIMEOUT_MS, `Server ${quote(server)}`, signal, (deadline) =>
    AppResources.of(adapter).read({ server, uri }, deadline),
  );

export async function preload(adapter: McpAdapter, name: TargetName): Promise<void> {
  try {
    const target = await findTarget(adapter, name);
    if (target.uri) await Promise.all([readApp(target, target.uri), loadBridge()]);
  } catch (error) {
    throw toUiError(error);
  }
}
