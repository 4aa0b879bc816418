import { errorFor, messageOf } from '../errors.js';

/**
 * Wraps the dynamic import of one export. The returned function loads it once, and after a failure
 * tries again each time that it is called.
 */
export function onDemand<Module extends object, Name extends keyof Module>(
  name: Name,
  load: () => Promise<Module>,
): () => Promise<Module[Name]> {
  let loading: Promise<Module[Name]> | undefined;
  let failures = 0;

  async function attempt(): Promise<Module[Name]> {
    try {
      const module = await (failures ? load().catch(underNewUrl) : load());
      return module[name];
    } catch (cause) {
      failures++;
      loading = undefined;
      throw errorFor(
        'script-failed',
        `A script of the kit did not load (${messageOf(cause)}). Retry, and if that fails too, check that the kit's whole folder is served and reload the page.`,
        { cause },
      );
    }
  }

  /** Some browsers cache a failed import, so retry the URL in its error with a new query. */
  async function underNewUrl(error: unknown): Promise<Module> {
    const [url] = /https?:\/\/\S+\.js$/.exec(messageOf(error)) ?? [];
    if (!url) throw error;
    const freshUrl = `${url}?retry=${failures}`;
    const module = (await import(/* @vite-ignore */ /* webpackIgnore: true */ freshUrl)) as Module;
    // The failed URL may be a dependency's, and not that of the module with this export.
    if (!(name in module)) throw error;
    return module;
  }

  return () => (loading ??= attempt());
}
