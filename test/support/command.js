// Runs the package's command as a process, and serves the folder that it builds.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { ROOT, file, listen } from './site.js';

export function newFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-command-'));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** `program` is the checkout's own build, unless a test has installed the package. */
export function startCommand(
  t,
  args,
  { cwd, env, program = [process.execPath, join(ROOT, 'dist/cli/main.js')] },
) {
  const child = spawn(program[0], [...program.slice(1), ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  const seen = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].on('data', (chunk) => ((seen[stream] += chunk), child.emit('output')));
  const ended = once(child, 'close').then(([status]) => ({ status, ...seen }));
  t.after(() => (child.kill(), ended));
  async function printed(pattern) {
    const output = () => seen.stdout + seen.stderr;
    while (!pattern.test(output()))
      if (await Promise.race([once(child, 'output').then(() => false), ended]))
        throw new Error(`The command ended before it printed ${pattern}:\n${output()}`);
    return pattern.exec(output());
  }
  return {
    child,
    ended,
    printed,
    url: async () => (await printed(/http:\/\/127\.0\.0\.1:\d+\//))[0],
  };
}

export const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => [relative(folder, path), readFileSync(path, 'utf8')]),
  );

/** Serves a folder under /repo/, as GitHub Pages does, and opens it. `asked` lists every request. */
export async function openDocs(t, browser, folder, { hash = '', ...options } = {}) {
  const site = await listen(({ url }) => {
    const [, path] = /^\/repo\/(.*)/.exec(new URL(url).pathname) ?? [];
    return path === undefined
      ? new Response(null, { status: 404 })
      : file(join(folder, path || 'index.html'));
  });
  const context = await browser.newContext(options);
  t.after(() => context.close().then(site.close));
  const asked = [];
  context.on('request', (request) => asked.push(request.url().replace(`${site.origin}/repo/`, '')));
  const page = await context.newPage();
  await page.goto(`${site.origin}/repo/${hash}`);
  return { page, asked };
}

/** Writes a server with an app, whose texts all hold `version`. Each call is a line on its stderr. */
export function writeServer(folder, version, extra = '') {
  const app = `<h1>App ${version}</h1><p id="got"></p><button>More</button><button>Other</button><script>
    const post = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
    onmessage = ({ data: { id, params, result = params, error } }) => {
      if (id === 1) post({ method: 'ui/notifications/initialized' });
      if (result?.content || error) got.textContent = error?.message ?? result.content[0].text;
    };
    onclick = ({ target }) => post({ id: Date.now(), method: 'tools/call', params: { name: 'page', arguments: { of: target.textContent } } });
    post({ id: 1, method: 'ui/initialize', params: { protocolVersion: '2026-01-26', appInfo: { name: 'a', version: '1' }, appCapabilities: {} } });
  </script>`;
  const from = (name) => JSON.stringify(import.meta.resolve(name));
  writeFileSync(
    join(folder, 'server.mjs'),
    `import { McpServer } from ${from('@modelcontextprotocol/server')};
    import { StdioServerTransport } from ${from('@modelcontextprotocol/server/stdio')};
    import { z } from ${from('zod')};
    const server = new McpServer({ name: 'notes', title: 'Notes <b>', version: '1' });
    const text = (text) => ({ content: [{ type: 'text', text }] });
    const add = (name, options, run) =>
      server.registerTool(name, options, (args) => (console.error('called ' + name), run(args)));
    const inputSchema = z.object({ name: z.string(), size: z.number().default(3) });
    const ui = { resourceUri: 'ui://view' };
    add('greet', { description: 'Greets <script>.', inputSchema, annotations: { readOnlyHint: true }, _meta: { ui } }, ({ name }) => text('Hello ' + name + ' ${version}'));
    add('send', { inputSchema, _meta: { ui } }, ({ name }) => text('Sent ' + name + ' ${version}'));
    add('erase', { annotations: { destructiveHint: true } }, () => ({ content: [], structuredContent: { notes: [{ id: 1, title: 'One' }, { id: 2, title: 'Two' }] } }));
    add('page', { inputSchema: z.object({ of: z.string() }), _meta: { ui: { visibility: ['app'] } } }, ({ of }) => ({ ...text('Page of ' + of), _meta: { 'io.modelcontextprotocol/related-task': { taskId: crypto.randomUUID() } } }));
    add('fail', {}, () => ({ ...text('No disk'), isError: true }));
    add('where', {}, () => text(process.cwd() + '/notes.db with ' + process.env.NOTES_KEY));
    server.registerResource('view', 'ui://view', {}, ({ href: uri }) => ({ contents: [{ uri, mimeType: 'text/html;profile=mcp-app', text: ${JSON.stringify(app)} }] }));
    console.error('started ${version} as ' + process.pid);
    ${extra}
    await server.connect(new StdioServerTransport());`,
  );
}
