import type { McpAdapter } from '../../../core/adapter.js';
import { AdapterCache } from '../../../core/cache/adapter-cache.js';
import type { AppResource } from '../../../core/cache/app-resource.js';
import type { ReadOptions } from '../../../core/cache/cached-value.js';
import {
  findTarget,
  isFirstToAsk,
  type Lookup,
  type Target,
  type TargetName,
} from '../../../core/call/target.js';
import { appRouteOf } from '../../../core/control.js';
import { toUiError } from '../../../core/errors.js';
import { READ_TIMEOUT_MS } from '../../../core/limits.js';
import { withTimeout } from '../../../core/util/async.js';
import { onDemand } from '../../../core/util/on-demand.js';
import { quote } from '../../../core/util/text.js';

export const loadSession = onDemand('AppSession', () => import('./session.js'));
export const loadBridge = onDemand('AppConnection', () => import('./bridge/connection.js'));
const loadAppCode = (): Promise<unknown> => Promise.all([loadSession(), loadBridge()]);

export interface FoundApp {
  target: Target;
  /** The app's HTML, still loading. Absent for a tool that declares no app. */
  resource?: Promise<AppResource>;
}

export function readApp(target: Target, options: ReadOptions): FoundApp {
  const { adapter, server, uri } = target;
  if (!uri) return { target };
  const resource = withTimeout(
    READ_TIMEOUT_MS,
    `Server ${quote(server)}`,
    options.signal,
    (signal) => AdapterCache.of(adapter).app({ server, uri }, { ...options, signal }),
  );
  // Avoids an unhandled rejection if the frame is removed before it awaits this.
  resource.catch(() => {});
  return { target, resource };
}

/** Looks a tool up and reads its app. If the lookup needs a request, the two run in parallel. */
export async function findApp(
  adapter: McpAdapter,
  name: TargetName,
  lookup: Lookup,
): Promise<FoundApp> {
  if (!isFirstToAsk(adapter, name, lookup))
    return readApp(await findTarget(adapter, name, lookup), lookup);
  const finding = findTarget(adapter, name, lookup);
  const early = new AbortController();
  const { server, tool, resourceUri: uri } = name;
  const answering = appRouteOf(adapter)?.read({ server, tool, uri }, early.signal);
  // This only preloads. `AppLifecycle` imports the code again, and reports any error.
  loadAppCode().catch(() => {});
  let found: FoundApp | undefined;
  try {
    const target = await finding;
    const prefetch = answering?.then((answer) =>
      answer?.server === target.server && answer.uri === target.uri ? answer.result : undefined,
    );
    return (found = readApp(target, { ...lookup, prefetch }));
  } finally {
    void Promise.allSettled([found?.resource]).then(() => early.abort());
  }
}

/**
 * Loads a tool's app, and the code that runs it, ahead of time. It never calls the tool.
 *
 * @example
 * await preloadApp(adapter, { server: 'weather', tool: 'get-forecast' });
 */
export async function preloadApp(adapter: McpAdapter, name: TargetName): Promise<void> {
  try {
    const { resource } = await findApp(adapter, name, { holder: 'next' });
    if (resource) await Promise.all([resource, loadAppCode()]);
  } catch (error) {
    throw toUiError(error);
  }
}
