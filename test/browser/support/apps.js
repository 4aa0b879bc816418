// Test apps, the adapters that serve them, and frames that show them.
import { attach, create, until } from './page.js';

export const APP_TYPE = 'text/html;profile=mcp-app';

/** Runs in the sandbox: a bare-bones app that records what it gets and runs code for the test. */
function bareApp({ connect = true, autoResize, capabilities, teardown = true }) {
  const pending = new Map();
  let lastId = 0;
  const post = (window.post = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*'));
  window.got = [];
  window.notify = (method, params = {}) => post({ method, params });
  window.log = (data) => window.notify('notifications/message', { level: 'info', data });
  window.reply = (id) => new Promise((resolve) => pending.set(id, resolve));
  window.request = (method, params = {}, id = ++lastId) => (
    post({ id, method, params }),
    window.reply(id)
  );
  window.callTool = (name, args = {}) => window.request('tools/call', { name, arguments: args });

  addEventListener('message', async ({ data }) => {
    if (!data.method) return pending.get(data.id)?.(data);
    if (data.method === 'tools/call') {
      const { code, args } = data.params.arguments;
      const value = await (async () => (0, eval)(`(${code})`)(...args))().catch(
        (e) => `threw ${e.name}`,
      );
      return post({ id: data.id, result: { content: [], structuredContent: { value } } });
    }
    window.got.push({ name: data.method.split('/').at(-1), params: data.params });
    if (data.method === 'ui/resource-teardown' && teardown) {
      await window.beforeTeardown?.();
      post({ id: data.id, result: {} });
    }
  });

  window.connect = async () => {
    const { result } = await window.request('ui/initialize', {
      protocolVersion: '2026-01-26',
      appInfo: { name: 'bare', version: '1' },
      appCapabilities: { tools: {}, ...capabilities },
    });
    window.host = result;
    window.gotEarly = window.got.length;
    window.notify('ui/notifications/initialized');
    if (!autoResize) return;
    // Measures as the SDK does.
    const root = document.documentElement;
    let last;
    const measure = () => {
      const { height: before } = root.style;
      root.style.height = 'max-content';
      const height = Math.ceil(root.getBoundingClientRect().height);
      root.style.height = before;
      if (height !== last)
        window.notify('ui/notifications/size-changed', { height: (last = height) });
      requestAnimationFrame(measure);
    };
    measure();
  };
  if (connect === true) window.connect();
  else if (connect) setTimeout(window.connect, connect);
}

export const appHtml = (body = '', options = {}) =>
  `<!doctype html><script>(${bareApp})(${JSON.stringify(options)})</script><body style="margin:0">${body}`;

export const tool = (name, extra = {}) => ({ name, inputSchema: { type: 'object' }, ...extra });
export const uiTool = (ui = {}, name = 'view') =>
  tool(name, { _meta: { ui: { resourceUri: 'ui://view', ...ui } } });
export const textResult = (text) => ({ content: [{ type: 'text', text }] });

/** One server with the app `view`, and tools of each visibility. */
export const appServer = ({ html = appHtml(), meta = {}, ui, tools = [] } = {}) => ({
  tools: [
    uiTool(ui),
    tool('plain'),
    tool('appOnly', { _meta: { ui: { visibility: ['app'] } } }),
    tool('modelOnly', { _meta: { ui: { visibility: ['model'] } } }),
    tool('wipe', { annotations: { destructiveHint: true } }),
    ...tools,
  ],
  resources: { 'ui://view': { mimeType: APP_TYPE, text: html, _meta: { ui: meta } } },
});

/** An adapter in the page, for tests that have to see or steer each request. */
export function memoryAdapter(servers = { main: appServer() }) {
  const adapter = {
    servers,
    calls: [],
    reads: [],
    lists: [],
    listeners: new Set(),
    answer: async ({ server, name }) => textResult(`${server}/${name}`),
    listServers: async () => Object.keys(servers).map((id) => ({ id })),
    async listTools({ server }) {
      adapter.lists.push(server);
      const { tools } = servers[server];
      return { tools: typeof tools === 'function' ? await tools() : tools };
    },
    callTool(params, options) {
      adapter.calls.push({ ...params, ...options });
      return adapter.answer(params, options);
    },
    async readResource({ server, uri }) {
      adapter.reads.push(`${server} ${uri}`);
      const found = servers[server].resources[uri];
      return { contents: found ? [{ uri, ...found }] : [] };
    },
    subscribe(listener) {
      adapter.listeners.add(listener);
      return () => adapter.listeners.delete(listener);
    },
    emit: (change) => adapter.listeners.forEach((listener) => listener(change)),
  };
  return adapter;
}

/** Real SDK servers behind the kit's handler. */
export async function realHost(servers) {
  const response = await fetch('/fixtures/host', { method: 'POST', body: JSON.stringify(servers) });
  const apiUrl = await response.json();
  return { apiUrl, calls: async () => (await fetch(`${apiUrl}/calls`)).json() };
}

export function mountFrame(properties = {}, parent = document.body) {
  const adapter = properties.apiUrl ? undefined : memoryAdapter();
  return attach(
    create('mcp-app-frame', { adapter, tool: 'view', ...properties }, parent.ownerDocument),
    parent,
  );
}

export async function inState(frame, state) {
  await until(() => {
    if (state !== 'error' && frame.state === 'error') throw frame.error;
    return frame.getAttribute('state') === state && frame.state === state;
  }, 30_000);
  await frame.updateComplete;
  return frame;
}

export const readyFrame = (properties, parent) => inState(mountFrame(properties, parent), 'ready');

export const readyApp = (server, properties, parent) =>
  readyFrame({ adapter: memoryAdapter({ main: appServer(server) }), ...properties }, parent);

/** Runs a function inside the app. A throw comes back as `threw <name>`. */
export const inApp = async (frame, run, ...args) =>
  (await frame.callAppTool('run', { code: String(run), args })).structuredContent.value;

/** What the app has been told about the call, in order. */
export const toldApp = async (frame) =>
  (await inApp(frame, () => window.got)).filter(({ name }) => name.startsWith('tool-'));

export const logged = (frame) => frame.seen.log.map(({ data }) => data);
