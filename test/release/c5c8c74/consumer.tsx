// A program written against c5c8c74, with every exported type and option. Frozen, and never run.
// It builds what the kit takes and reads what the kit gives. Unions of names may grow.
import type {
  AuthProvider,
  CallToolResult,
  Client,
  OAuthClientProvider,
  Progress,
  Tool,
} from '@modelcontextprotocol/client';
import type { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import {
  McpUiError,
  ToolCatalog,
  UI_CAPABILITIES,
  withPolicy,
  type AppReference,
  type BuiltinTool,
  type CallOptions,
  type CallOutcome,
  type CallParams,
  type Caller,
  type CatalogOptions,
  type CatalogServer,
  type CatalogTool,
  type ChangeNotice,
  type ListParams,
  type McpAdapter,
  type McpUiErrorCode,
  type MetaOutcome,
  type Policy,
  type ReadParams,
  type RequestOptions,
  type ServerInfo,
  type ServerPolicy,
} from 'mcp-web-components';
import {
  McpAppFrame,
  preloadApp,
  type ApprovalRequest,
  type DisplayMode,
  type FrameHandlers,
  type FrameState,
  type HostContext,
  type McpBlockedEvent,
  type McpCloseEvent,
  type McpDisplayModeEvent,
  type McpErrorEvent,
  type McpLogEvent,
  type McpReadyEvent,
  type McpResizeEvent,
  type McpToolCallEvent,
  type McpToolResultEvent,
  type McpTrafficEvent,
  type Strings,
} from 'mcp-web-components/app-frame';
import {
  clientAdapter,
  connectAdapter,
  type ClientAdapter,
  type ClientSource,
  type ConnectOptions,
  type McpClient,
} from 'mcp-web-components/client';
import { fetchAdapter, type FetchAdapterOptions } from 'mcp-web-components/fetch';
import * as ReactKit from 'mcp-web-components/react';
import { createHandler, type Action, type HandlerOptions } from 'mcp-web-components/server';
import {
  McpToolCatalog,
  type McpErrorEvent as CatalogErrorEvent,
  type McpSelectEvent,
  type Strings as CatalogStrings,
} from 'mcp-web-components/tool-catalog';
import * as VueKit from 'mcp-web-components/vue';
import { createRef } from 'react';
import { h, type GlobalComponents } from 'vue';

/** `is<T>()(value)` needs a value of that type. `any`, which a broken declaration gives, fails. */
declare function is<Expected>(): <Actual extends Expected>(
  value: Actual,
  ...notAny: 0 extends 1 & Actual ? [never] : []
) => void;
type Json = Record<string, unknown>;

declare const signal: AbortSignal;
declare const result: CallToolResult;

// Errors

export const codes: McpUiErrorCode[] = [
  'unknown-tool',
  'ambiguous-tool',
  'tool-not-allowed',
  'denied',
  'bad-resource',
  'handshake-timeout',
  'sandbox-blocked',
  'adapter-failed',
  'limit-exceeded',
];
const error = new McpUiError('denied', 'No.', { cause: 1, rpcCode: -32602 });
is<Error>()(new McpUiError('denied', 'No.'));
is<{ name: 'McpUiError'; code: McpUiErrorCode; rpcCode: number | undefined }>()(error);

// Adapters

const info: ServerInfo = { id: 'a', title: 'A' };
const notices: ChangeNotice[] = [
  { server: 'a', kind: 'tools' },
  { server: 'a', kind: 'resources' },
];
const callers: Caller[] = ['user', 'model', 'app'];
const request: RequestOptions = { signal };
const callOptions: CallOptions = {
  signal,
  caller: callers[0],
  onProgress: (progress) => is<Progress>()(progress),
};
const listParams: ListParams = { server: 'a', cursor: '2' };
const callParams: CallParams = { server: 'a', name: 't', arguments: { n: 1 } };
const readParams: ReadParams = { server: 'a', uri: 'ui://t' };

const smallest: McpAdapter = {
  listServers: async () => [{ id: 'a' }],
  listTools: async () => ({ tools: [] }),
  callTool: async () => result,
  readResource: async () => ({ contents: [] }),
};

class OwnAdapter implements McpAdapter {
  readonly url = 'https://example.com/api';
  listServers = async (options?: { signal?: AbortSignal }) => (options ? [info] : []);
  listTools = smallest.listTools;
  readResource = smallest.readResource;
  async callTool(params: CallParams, options?: CallOptions) {
    is<{ server: string; name: string; arguments?: Json }>()(params);
    options?.onProgress?.({ progress: 1, total: 2, message: 'Half' });
    return result;
  }
  listResources = async ({ cursor }: ListParams) => ({ resources: [], nextCursor: cursor });
  subscribe(listener: (change: ChangeNotice) => void) {
    notices.forEach(listener);
    return () => {};
  }
}

const serverPolicy: ServerPolicy = { enabledTools: ['read_*'] as const, disabledTools: ['wipe'] };
const policy: Policy = { servers: { a: serverPolicy, b: {} }, apps: false };
const adapter = withPolicy(withPolicy(new OwnAdapter(), {}), policy);
is<string | undefined>()(adapter.url);
is<{ id: string; title?: string }[]>()(await adapter.listServers(request));
is<{ tools: Tool[]; nextCursor?: string }>()(await adapter.listTools(listParams, request));
is<CallToolResult>()(await adapter.callTool(callParams, callOptions));
is<CallToolResult>()(await adapter.callTool({ server: 'a', name: 't' }));
is<{ contents: { uri: string }[] }>()(await adapter.readResource(readParams, request));
is<{ resources: { uri: string }[] } | undefined>()(
  await adapter.listResources?.(listParams, request),
);
adapter.subscribe?.((change) => is<{ server: string; kind: string }>()(change))();

declare const sdk: { v1: ClientV1; v2: Client; Client: typeof Client };
declare const authProvider: AuthProvider | OAuthClientProvider;
const client: McpClient = new sdk.Client(
  { name: 'host', version: '1' },
  { capabilities: UI_CAPABILITIES },
);
const source: ClientSource = async () => client;
const clients: ClientAdapter = clientAdapter({ a: sdk.v1, b: sdk.v2, c: source });
is<McpAdapter>()(clients);
clients.notify({ server: 'a', kind: 'tools' });
clients.subscribe(() => {})();
await clients.listResources({ server: 'a' });
is<Promise<void>>()(clients.close());

const connectOptions: ConnectOptions = { id: 'a', headers: { a: 'b' }, authProvider };
is<ClientAdapter>()(connectAdapter('/mcp'));
is<ClientAdapter>()(connectAdapter(new URL('https://example.com/mcp'), connectOptions));

const fetchOptions: FetchAdapterOptions[] = [
  { fetch, headers: new Headers() },
  { fetch: (url: string, init: RequestInit) => fetch(url, { ...init, credentials: 'include' }) },
  { headers: () => [['a', 'b']] },
  { headers: async () => ({ a: 'b' }) },
];
is<McpAdapter>()(fetchAdapter('/api'));
is<McpAdapter>()(fetchAdapter(new URL('https://example.com/api'), fetchOptions[0]));

// The handler

export const actions: Action[] = [
  { type: 'servers' },
  { type: 'events' },
  { type: 'tools', server: 'a' },
  { type: 'resources', server: 'a' },
  { type: 'resource', server: 'a', uri: 'ui://t' },
  { type: 'tool-call', server: 'a', name: 't', arguments: {} },
];
const handlerOptions: HandlerOptions = {
  adapter: async (request) => (is<Request>()(request), adapter),
  async authorize(request, action) {
    is<Request>()(request);
    is<{ type: string; server?: string; name?: string; uri?: string; arguments?: Json }>()(action);
    return true;
  },
  allowedOrigins: ['https://example.com'] as const,
  maxBodyBytes: 1024,
  onError: (_: unknown, request) => is<Request>()(request),
};
is<(request: Request) => Promise<Response>>()(createHandler(handlerOptions));
is<Response>()(await createHandler({ adapter, authorize: () => true })(new Request('/api')));
createHandler({ adapter: () => adapter, authorize: () => false });

// The catalog for models

const builtins: readonly BuiltinTool[] = [
  { name: 'bare' },
  {
    name: 'now',
    title: 'Now',
    description: 'The time.',
    inputSchema: { type: 'object' },
    annotations: { readOnlyHint: true },
    execute(args, options) {
      is<Json>()(args);
      is<CallOptions>()(options);
      return 'noon';
    },
  },
];
const catalogOptions: CatalogOptions = {
  builtins,
  timeoutMs: 1000,
  instruction: 'Describe a tool first.',
  invocation: (tool, args) => (is<Json>()(args), tool.alias),
};
const catalog = new ToolCatalog(new ToolCatalog(adapter).adapter, catalogOptions);
is<Promise<void>>()(catalog.refresh());
is<Promise<void>>()(catalog.refresh('a'));
catalog.subscribe(() => {})();
catalog.close();
is<boolean>()(catalog.loaded);
is<McpUiError | undefined>()(catalog.error);
is<readonly CatalogServer[]>()(catalog.servers);
is<readonly CatalogTool[]>()(catalog.tools);
is<readonly CatalogTool[]>()(catalog.apps);
is<Tool[]>()(catalog.metaTools);
is<string>()(catalog.list());
is<string>()(catalog.list({ server: 'a', maxChars: 100 }));
is<string>()(catalog.prompt());
is<string>()(catalog.prompt({ maxChars: 100 }));
is<string>()(catalog.describe('t'));
is<string>()(catalog.invocation('t'));
is<CatalogTool[]>()(await catalog.search('words'));
is<CatalogTool[]>()(await catalog.search('words', { limit: 3, signal }));
is<string>()(await catalog.run('@tools list'));
for (const args of [undefined, 't', ['t'], { name: 't' }])
  await catalog.run({ cmd: 'describe', args });

const tool: CatalogTool = catalog.resolve('t');
is<{
  server: string | undefined;
  name: string;
  alias: string;
  summary: string;
  definition: Tool;
}>()(tool);
const server: CatalogServer = catalog.servers[0];
is<{
  id: string;
  title?: string;
  status: string;
  error?: McpUiError;
  tools: readonly CatalogTool[];
}>()(server);
is<[string | undefined, McpUiError | undefined]>()([server.title, server.error]);
export const statuses: CatalogServer['status'][] = ['loading', 'ready', 'stale', 'error'];

await catalog.call('t');
await catalog.call('t', '{"n":1}');
const outcome: CallOutcome = await catalog.call('t', { n: 1 }, callOptions);
is<{ tool: CatalogTool; result: CallToolResult }>()(outcome);
const app: AppReference = outcome.app!;
is<{ server: string; tool: string; resourceUri: string; maxHeight: number | undefined }>()(app);
await catalog.callMetaTool('list');
await catalog.callMetaTool('list', '{}');
const meta: MetaOutcome = await catalog.callMetaTool('list', {}, callOptions);
is<[CallToolResult, CatalogTool | undefined, AppReference | undefined]>()([
  meta.result,
  meta.tool,
  meta.app,
]);

// The frame

export const states: FrameState[] = ['idle', 'loading', 'ready', 'error', 'closed'];
const modes: DisplayMode[] = ['inline', 'fullscreen', 'pip'];
// The keys of the strings are not public.
const strings: Strings & CatalogStrings = {};
const hostContext: HostContext = {
  theme: 'dark',
  locale: 'fr',
  styles: { variables: { '--font-sans': 'serif' }, css: { fonts: '' } },
};

function approve(request: ApprovalRequest): boolean {
  is<string>()(request.server);
  if (request.kind === 'tool') is<{ name: string; arguments: Json; caller: Caller }>()(request);
  if (request.kind === 'link') is<string>()(request.url);
  if (request.kind === 'download') is<{ name: string; url?: string }[]>()(request.files);
  return true;
}

const handlers: FrameHandlers = {
  approve,
  message: ({ content }) => is<{ type: string }[]>()(content),
  updateModelContext: ({ structuredContent }) => is<Json | undefined>()(structuredContent),
  createMessage: ({ maxTokens }) => ({
    role: 'assistant',
    model: 'm',
    content: { type: 'text', text: maxTokens.toFixed() },
  }),
  saveViewState: (state) => is<Json | null>()(state),
  openLink: ({ url }) => is<string>()(url),
  download: ({ contents }) => is<{ type: string }[]>()(contents),
};
export const laterHandlers: FrameHandlers = {
  approve: async () => false,
  message: async () => ({ isError: true }),
  updateModelContext: async () => {},
  createMessage: async () => ({ role: 'assistant', model: 'm', content: [] }),
  saveViewState: async () => {},
  openLink: async () => ({ isError: true }),
  download: async () => ({ isError: true }),
};

const sharedProps = {
  adapter,
  apiUrl: '/api',
  mcpUrl: '/mcp',
  theme: 'auto',
  confirm: 'destructive',
  sandboxUrl: '/sandbox.html',
  strictCsp: true,
  allowDomains: 'https://example.com',
  allowPermissions: 'camera',
  handlers,
  strings,
} as const;
const frameProps = {
  ...sharedProps,
  server: 'a',
  tool: 't',
  resourceUri: 'ui://t',
  autoCall: true,
  maxHeight: 300,
  height: 200,
  displayMode: modes[0],
  loading: 'lazy',
  handshakeTimeout: 1000,
  hostContext,
  toolInput: { n: 1 },
  toolInputPartial: {},
  toolResult: result,
  toolCancelled: 'Stopped.',
  viewState: { tab: 1 },
} as const;
frameProps satisfies Pick<McpAppFrame, keyof typeof frameProps>;

const frame = document.createElement('mcp-app-frame');
is<McpAppFrame>()(frame);
is<HTMLElement>()(new McpAppFrame());
for (const theme of ['auto', 'light', 'dark'] as const) frame.theme = theme;
for (const confirm of ['destructive', 'always', 'never'] as const) frame.confirm = confirm;
frame.loading = 'eager';
frame.viewState = null;
frame.toolInput = frame.toolInputPartial = frame.toolResult = frame.toolCancelled = undefined;
is<FrameState>()(frame.state);
is<McpUiError | undefined>()(frame.error);
is<CallToolResult | undefined>()(frame.toolResult);
is<Json | undefined>()(frame.toolInput);
is<Json | null | undefined>()(frame.viewState);
is<CallToolResult>()(await frame.call());
is<CallToolResult>()(await frame.call({ n: 1 }));
is<Tool[]>()(await frame.listAppTools());
is<CallToolResult>()(await frame.callAppTool('t'));
is<CallToolResult>()(await frame.callAppTool('t', { n: 1 }));
is<Promise<void>>()(frame.close());
frame.cancel();
frame.reload();
is<Promise<void>>()(preloadApp(adapter, { tool: 't' }));
await preloadApp(adapter, { server: 'a', resourceUri: 'ui://t' });

type Sent = { server: string; name: string; arguments: Json; caller: Caller };
const listeners = {
  onMcpReady: (event: McpReadyEvent) => is<boolean>()(event.hasApp),
  onMcpResize: (event: McpResizeEvent) => is<number>()(event.height),
  onMcpDisplayMode: (event: McpDisplayModeEvent) => is<DisplayMode>()(event.mode),
  onMcpToolCall: (event: McpToolCallEvent) => is<Sent>()(event),
  onMcpToolResult: (event: McpToolResultEvent) => is<Sent & { result: CallToolResult }>()(event),
  onMcpLog: (event: McpLogEvent) =>
    is<[string, unknown, string | undefined]>()([event.level, event.data, event.logger]),
  onMcpBlocked: (event: McpBlockedEvent) => is<{ directive: string; uri: string }>()(event),
  onMcpTraffic: (event: McpTrafficEvent) => is<Event>()(event),
  onMcpError: (event: McpErrorEvent) => is<McpUiError>()(event.error),
  onMcpClose: (event: McpCloseEvent) => is<Event>()(event),
};
frame.addEventListener('mcp-ready', listeners.onMcpReady);
frame.addEventListener('mcp-resize', listeners.onMcpResize);
frame.addEventListener('mcp-display-mode', listeners.onMcpDisplayMode);
frame.addEventListener('mcp-tool-call', listeners.onMcpToolCall);
frame.addEventListener('mcp-tool-result', listeners.onMcpToolResult);
frame.addEventListener('mcp-log', listeners.onMcpLog);
frame.addEventListener('mcp-blocked', listeners.onMcpBlocked);
frame.addEventListener('mcp-traffic', (event) => is<McpTrafficEvent>()(event));
frame.addEventListener('mcp-close', (event) => is<McpCloseEvent>()(event));
document.addEventListener('mcp-error', listeners.onMcpError);

// The catalog element

const catalogProps = {
  ...sharedProps,
  catalog,
  selected: 'a/t',
  query: 'words',
  tryIt: true,
  deepLink: true,
  loadImages: true,
} as const;
catalogProps satisfies Pick<McpToolCatalog, keyof typeof catalogProps>;

const list = document.createElement('mcp-tool-catalog');
is<McpToolCatalog>()(list);
is<HTMLElement>()(new McpToolCatalog());
is<ToolCatalog | undefined>()(list.catalog);
list.catalog = undefined;
const onMcpSelect = (event: McpSelectEvent) =>
  is<{ tool: CatalogTool; server: string | undefined; name: string; selected: string }>()(event);
list.addEventListener('mcp-select', onMcpSelect);
list.addEventListener('mcp-error', (event: CatalogErrorEvent) => is<McpUiError>()(event.error));

// React and Vue

/** Needs every given prop to be a known one, which a spread would not. */
declare function takes<Props>(): <Given extends Props>(
  given: Given,
  ...unknown: keyof Given extends keyof Props ? [] : [never]
) => void;

const allFrameProps = { ...frameProps, ...listeners };
const allCatalogProps = { ...catalogProps, ...listeners, onMcpSelect };
const sharedAttributes = {
  'api-url': '/api',
  'mcp-url': '/mcp',
  'sandbox-url': '/sandbox.html',
  'strict-csp': true,
  'allow-domains': 'https://example.com',
  'allow-permissions': 'camera',
} as const;
const frameTag = {
  ...frameProps,
  ...sharedAttributes,
  'resource-uri': 'ui://t',
  'auto-call': true,
  'max-height': '300',
  'display-mode': 'pip',
  'handshake-timeout': 1000,
} as const;
const catalogTag = {
  ...catalogProps,
  ...sharedAttributes,
  'try-it': true,
  'deep-link': true,
  'load-images': true,
} as const;

takes<React.ComponentProps<typeof ReactKit.McpAppFrame>>()(allFrameProps);
takes<React.ComponentProps<typeof ReactKit.McpToolCatalog>>()(allCatalogProps);
takes<React.JSX.IntrinsicElements['mcp-app-frame']>()(frameTag);
takes<React.JSX.IntrinsicElements['mcp-tool-catalog']>()(catalogTag);
export const react = [
  <ReactKit.McpAppFrame
    ref={createRef<ReactKit.McpAppFrameElement>()}
    onMcpResize={(event) => is<McpResizeEvent>()(event)}
  >
    <p slot="loading">Wait</p>
  </ReactKit.McpAppFrame>,
  <ReactKit.McpToolCatalog
    ref={createRef<ReactKit.McpToolCatalogElement>()}
    onMcpSelect={(event) => is<McpSelectEvent>()(event)}
  />,
  <mcp-app-frame />,
  <mcp-tool-catalog />,
];

declare const vueFrame: InstanceType<typeof VueKit.McpAppFrame>;
declare const vueCatalog: InstanceType<typeof VueKit.McpToolCatalog>;
takes<typeof vueFrame.$props>()(allFrameProps);
takes<typeof vueCatalog.$props>()(allCatalogProps);
takes<InstanceType<GlobalComponents['mcp-app-frame']>['$props']>()({ ...frameTag, ...listeners });
takes<InstanceType<GlobalComponents['mcp-tool-catalog']>['$props']>()({
  ...catalogTag,
  onMcpSelect,
});
is<McpAppFrame>()(vueFrame.$el);
is<McpToolCatalog>()(vueCatalog.$el);
is<Pick<McpAppFrame, 'call' | 'cancel' | 'close' | 'reload' | 'listAppTools' | 'callAppTool'>>()(
  vueFrame,
);
export const vue = [
  h(VueKit.McpAppFrame, { onMcpResize: (event) => is<McpResizeEvent>()(event) }),
  h(VueKit.McpToolCatalog, { 'onUpdate:selected': (selected) => is<string>()(selected) }),
];
