// Builds the demo's scripts with Vite. Each is built on its first request, so that the demo starts
// quickly, and is then cached in memory.
import { fileURLToPath } from 'node:url';
import type { InlineConfig, Rolldown } from 'vite';

type Files = Map<string, string>;

const builds = new Map<string, Promise<Files>>();

const demoPath = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

async function build(config: InlineConfig): Promise<Files> {
  const vite = await import('vite');
  const base: InlineConfig = { configFile: false, logLevel: 'error', build: { write: false } };
  const built = await vite.build(vite.mergeConfig(base, config));
  const [{ output }] = [built].flat() as [Rolldown.RolldownOutput];
  return new Map(
    output.map((file) => [
      file.fileName,
      file.type === 'chunk' ? file.code : Buffer.from(file.source).toString(),
    ]),
  );
}

function buildOnce(name: string, config: InlineConfig): Promise<Files> {
  const files = builds.get(name) ?? build(config);
  builds.set(name, files);
  files.catch(() => builds.delete(name));
  return files;
}

/** The main page's script. It imports the kit from the served bundle, so the kit loads only once. */
export async function pageScript(): Promise<string | undefined> {
  const files = await buildOnce('page', {
    build: {
      minify: false,
      lib: { entry: demoPath('page/main.ts'), formats: ['es'], fileName: () => 'page.js' },
      rolldownOptions: {
        // The scripts have no `chat` entry, since a real chat runs that on its backend.
        external: [/^mcp-web-components(?!\/chat)/],
        output: { paths: () => '/assets/mcp/mcp-web-components.js' },
      },
    },
  });
  return files.get('page.js');
}

export const exampleFiles = (name: string): Promise<Files> =>
  buildOnce(name, { root: demoPath(`examples/${name}`), base: './' });
