// A program written against 01a3055, with every type and option that it added. Frozen, and never run.
// It builds what the kit takes and reads what the kit gives. Unions of names may grow.
import type {
  CallToolResult,
  CompleteResult,
  ElicitRequest,
  ElicitResult,
  GetPromptResult,
  Progress,
  Tool,
} from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/client';
import type { ModelMessage, ToolSet, UIMessage } from 'ai';
import {
  CLIENT_CAPABILITIES,
  McpUiError,
  ToolCatalog,
  resetCaches,
  withPolicy,
  type CallOptions,
  type CallParams,
  type CatalogCallOptions,
  type CatalogTool,
  type ChangeNotice,
  type CompleteParams,
  type InputKind,
  type McpAdapter,
  type McpUiErrorReason,
  type ProgramInfo,
  type PromptParams,
  type Retriever,
  type ServerInfo,
} from 'mcp-web-components';
import {
  contextMessages,
  frameProps,
  toMessageParts,
  toTools,
  type AppContext,
  type FrameProps,
  type ToToolsOptions,
} from 'mcp-web-components/ai-sdk';
import {
  McpAppToolsChangeEvent,
  McpErrorEvent,
  McpToolCallEvent,
  englishStrings,
  type FrameHandlers,
  type McpAppFrame,
  type Strings,
} from 'mcp-web-components/app-frame';
import {
  clientAdapter,
  connectAdapter,
  type ConnectAdapter,
  type ConnectOptions,
} from 'mcp-web-components/client';
import * as ReactKit from 'mcp-web-components/react';
import { createHandler, type Action, type CallStore } from 'mcp-web-components/server';
import {
  snapshot,
  snapshotAdapter,
  toMarkdown,
  type Snapshot,
  type SnapshotAdapterOptions,
  type SnapshotServer,
} from 'mcp-web-components/snapshot';
import { McpOpenEvent, type McpToolCatalog } from 'mcp-web-components/tool-catalog';
import * as VueKit from 'mcp-web-components/vue';
import type { GlobalComponents } from 'vue';

/** `is<T>()(value)` needs a value of that type. `any`, which a broken declaration gives, fails. */
declare function is<Expected>(): <Actual extends Expected>(
  value: Actual,
  ...notAny: 0 extends 1 & Actual ? [never] : []
) => void;
type Json = Record<string, unknown>;

declare const signal: AbortSignal;
declare const result: CallToolResult;
declare const question: ElicitRequest['params'];

// Errors

export const reasons: McpUiErrorReason[] = [
  'signed-out',
  'forbidden',
  'declined',
  'popup-blocked',
  'popup-closed',
  'sign-in-failed',
  'unreachable',
  'cors',
  'blocked-by-page',
  'not-mcp',
  'rate-limited',
  'timeout',
  'interrupted',
  'server-error',
  'needs-input',
  'bad-question',
  'expired',
  'bad-request',
  'bad-property',
  'script-failed',
  'bad-snapshot',
  'not-live',
];
is<McpUiErrorReason | undefined>()(new McpUiError('denied', 'No.', { reason: 'forbidden' }).reason);

// Adapters

const info: ServerInfo = {
  id: 'a',
  name: 'a',
  version: '1',
  description: 'A server.',
  instructions: 'Read first.',
  websiteUrl: 'https://example.com',
  icons: [{ src: 'https://example.com/icon.png' }],
};
const program: ProgramInfo = { name: 'host', version: '1', title: 'Host' };
const notice: ChangeNotice = { server: 'a', kind: 'prompts' };
const accepts: readonly InputKind[] = ['elicitation', 'sampling'];
const callOptions: CallOptions = { accepts, sender: { id: 'ann', isExact: true } };
const callParams: CallParams = {
  server: 'a',
  name: 't',
  _meta: {},
  inputResponses: {},
  requestState: 's',
};
const promptParams: PromptParams = { server: 'a', name: 'p', arguments: { topic: 'tea' } };
const completeParams: CompleteParams = {
  server: 'a',
  ref: { type: 'ref/prompt', name: 'p' },
  argument: { name: 'topic', value: 't' },
  context: { arguments: {} },
};

const own: McpAdapter = {
  listServers: async () => [info],
  listTools: async () => ({ tools: [] }),
  async callTool(params, options) {
    is<[Json | undefined, Json | undefined]>()([params._meta, params.inputResponses]);
    is<string | undefined>()(params.requestState);
    is<{ id: string; isExact: boolean } | undefined>()(options?.sender);
    is<readonly string[] | undefined>()(options?.accepts);
    return result;
  },
  readResource: async () => ({ contents: [] }),
  listResourceTemplates: async ({ cursor }) => ({ resourceTemplates: [], nextCursor: cursor }),
  listPrompts: async ({ cursor }) => ({ prompts: [], nextCursor: cursor }),
  getPrompt: async ({ name }) => ({ description: name, messages: [] }),
  complete: async ({ argument }) => ({ completion: { values: [argument.value] } }),
};
const adapter = withPolicy(own, {
  servers: { a: { enabledPrompts: ['p*'] as const, disabledPrompts: ['private'] } },
});
await adapter.callTool(callParams, callOptions);
resetCaches();
for (const source of [adapter, '/api', new URL('https://example.com/api')]) resetCaches(source);

const clients = clientAdapter({ a: new Client(program, { capabilities: CLIENT_CAPABILITIES }) });
clients.notify(notice);
is<{ prompts: { name: string }[] }>()(await clients.listPrompts({ server: 'a' }, { signal }));
is<{ resourceTemplates: { uriTemplate: string }[] }>()(
  await clients.listResourceTemplates({ server: 'a' }),
);
is<GetPromptResult>()(await clients.getPrompt(promptParams, { signal }));
is<CompleteResult>()(await clients.complete(completeParams, { signal }));

const signInProps = { auth: 'oauth', oauthClientId: 'id', oauthRedirectUrl: '/callback' } as const;
const connectOptions: ConnectOptions = { ...signInProps, clientInfo: program, canSample: true };
connectAdapter('/mcp', { auth: 'bearer' });
const connected: ConnectAdapter = connectAdapter('/mcp', connectOptions);
is<Promise<void>>()(connected.signIn());
await connected.signIn('token');
is<Promise<void>>()(connected.finishAuth('?code=1'));
await connected.finishAuth(new URLSearchParams());
connected.signOut();

// The handler

export const actions: Action[] = [
  { type: 'resource-templates', server: 'a' },
  { type: 'prompts', server: 'a' },
  { type: 'prompt', server: 'a', name: 'p', arguments: {} },
  { type: 'complete', server: 'a', uri: 'file:///{path}' },
  { type: 'tool-call', server: 'a', name: 't', _meta: {} },
];
const stores: CallStore[] = [
  { add: () => true, set() {}, get: () => undefined },
  {
    add: async (key, value, ttlMs) => (is<[string, string, number]>()([key, value, ttlMs]), true),
    set: async (key, value, ttlMs) => (is<[string, string, number]>()([key, value, ttlMs]), 'OK'),
    get: async (key) => (key ? 'value' : null),
  },
];
createHandler({ adapter, authorize: () => 'signed-out', userOf: () => 'ann' });
createHandler({
  adapter,
  authorize: async (_, { _meta }) => (is<Json | undefined>()(_meta), 'signed-out' as const),
  userOf: async (request) => (is<Request>()(request), 'ann'),
  callStore: stores[0],
  heartbeatMs: 1000,
});

// Snapshots

const taken: Snapshot = await snapshot(adapter, { signal });
const stored: SnapshotServer = {
  ...info,
  tools: [],
  resources: [],
  resourceTemplates: [],
  prompts: [],
};
is<{ id: string; tools: Tool[] }[]>()(taken.servers);
const snapshotOptions: SnapshotAdapterOptions = { live: adapter };
is<McpAdapter>()(snapshotAdapter({ version: 1, servers: [stored] } satisfies Snapshot));
is<McpAdapter>()(snapshotAdapter(await snapshot(adapter), snapshotOptions));
is<string>()(toMarkdown(taken as unknown));

// The catalog for models

const retriever: Retriever = async (query, { tools, limit, signal }) => {
  is<[string, readonly CatalogTool[], AbortSignal]>()([query, tools, signal]);
  return tools.slice(0, limit);
};
new ToolCatalog(adapter, { retriever: (_, { tools }) => tools });
const catalog = new ToolCatalog(adapter, { retriever });
is<string>()(catalog.prompt({ serverInstructions: true }));
is<string | undefined>()(catalog.servers[0].instructions);
const sample = { role: 'assistant', model: 'm', content: { type: 'text', text: '' } } as const;
const catalogCallOptions: CatalogCallOptions = {
  onElicit: ({ message }, { signal }) => (
    is<[string, AbortSignal]>()([message, signal]),
    { action: 'decline' }
  ),
  onSample: async ({ maxTokens }, { signal }) => (
    is<[number, AbortSignal]>()([maxTokens, signal]),
    sample
  ),
};
await catalog.call('t', {}, catalogCallOptions);
await catalog.callMetaTool('call_tool', {}, catalogCallOptions);

// The AI SDK

const toolOptions: ToToolsOptions = {
  deferred: true,
  async onElicit({ message }, { signal, toolCallId }) {
    is<[string, AbortSignal, string]>()([message, signal, toolCallId]);
    return { action: 'cancel' };
  },
};
is<ToolSet>()(toTools(catalog));
is<ToolSet>()(toTools(catalog, toolOptions));
const context: AppContext = { content: result.content, structuredContent: {} };
for (const contexts of [[context], { card: context }, undefined])
  is<ModelMessage[]>()(contextMessages(contexts));
const parts: UIMessage['parts'] = toMessageParts(result.content);
is<FrameProps | undefined>()(frameProps(parts[0]));
const card = frameProps(parts[0], { stopped: true })!;
is<{
  server: string | undefined;
  tool: string;
  resourceUri: string | undefined;
  toolInputPartial: Json | undefined;
  toolInput: Json | undefined;
  approvalId: string | undefined;
  toolProgress: Progress | undefined;
  toolResult: CallToolResult | undefined;
  toolError: string | Error | undefined;
  toolCancelled: string | undefined;
}>()(card);

// The frame

const handlers: FrameHandlers = {
  approve: (_, { signal }) => (is<AbortSignal>()(signal), true),
  elicit: ({ message }, { server, signal }) => (
    is<[string, string | undefined, AbortSignal]>()([message, server, signal]),
    { action: 'decline' }
  ),
  createMessage: (_, options) => (
    is<{ server: string; signal: AbortSignal } | undefined>()(options),
    sample
  ),
  signIn: ({ server }) => is<string | undefined>()(server),
  answerApproval: (answer) => is<{ id: string; approved: boolean }>()(answer),
  retry() {},
  async cancel() {},
};
const strings: Strings = englishStrings;
const sharedProps = { ...signInProps, hostInfo: program, handlers, strings };
const newFrameProps = {
  ...sharedProps,
  initialHeight: 200,
  loading: 'auto',
  header: true,
  approvalId: 'id',
  toolError: new Error('No.'),
  toolProgress: { progress: 1, total: 2, message: 'Half' },
} as const;
newFrameProps satisfies Pick<McpAppFrame, keyof typeof newFrameProps>;

const frame = document.createElement('mcp-app-frame');
frame.toolError = 'No.';
frame.toolError = frame.toolProgress = undefined;
is<Promise<boolean>>()(frame.requestApproval());
await frame.requestApproval({ signal });
is<Promise<ElicitResult>>()(frame.elicit(question));
await frame.elicit(question, { signal });

const onMcpAppToolsChange = (event: McpAppToolsChangeEvent) => is<Event>()(event);
frame.addEventListener('mcp-app-tools-change', onMcpAppToolsChange);
declare const event: Event;
if (event instanceof McpToolCallEvent) is<Json | undefined>()(event._meta);
if (event instanceof McpErrorEvent) is<McpUiErrorReason | undefined>()(event.error.reason);

// The catalog element

const newCatalogProps = { ...sharedProps, snapshotUrl: '/tools.json', show: 'tools prompts' };
newCatalogProps satisfies Pick<McpToolCatalog, keyof typeof newCatalogProps>;

export const kinds: McpOpenEvent['kind'][] = ['server', 'resource', 'template', 'prompt'];
const onMcpOpen = (event: McpOpenEvent) =>
  is<{ kind: string; server: string; selected: string }>()(event);
document.createElement('mcp-tool-catalog').addEventListener('mcp-open', onMcpOpen);

// React and Vue

/** Needs every given prop to be a known one, which a spread would not. */
declare function takes<Props>(): <Given extends Props>(
  given: Given,
  ...unknown: keyof Given extends keyof Props ? [] : [never]
) => void;

const allFrameProps = { ...newFrameProps, onMcpAppToolsChange };
const allCatalogProps = { ...newCatalogProps, onMcpAppToolsChange, onMcpOpen };
const signInAttributes = { 'oauth-client-id': 'id', 'oauth-redirect-url': '/callback' };
const frameTag = {
  ...newFrameProps,
  ...signInAttributes,
  'initial-height': '200',
  'approval-id': 'id',
} as const;
const catalogTag = { ...newCatalogProps, ...signInAttributes, 'snapshot-url': '/tools.json' };

takes<React.ComponentProps<typeof ReactKit.McpAppFrame>>()(allFrameProps);
takes<React.ComponentProps<typeof ReactKit.McpAppFrame>>()(card);
takes<React.ComponentProps<typeof ReactKit.McpToolCatalog>>()(allCatalogProps);
takes<React.JSX.IntrinsicElements['mcp-app-frame']>()(frameTag);
takes<React.JSX.IntrinsicElements['mcp-tool-catalog']>()(catalogTag);

declare const vueFrame: InstanceType<typeof VueKit.McpAppFrame>;
export declare const vueCatalog: InstanceType<typeof VueKit.McpToolCatalog>;
takes<typeof vueFrame.$props>()(allFrameProps);
takes<typeof vueFrame.$props>()(card);
takes<typeof vueCatalog.$props>()(allCatalogProps);
takes<InstanceType<GlobalComponents['mcp-app-frame']>['$props']>()({
  ...frameTag,
  onMcpAppToolsChange,
});
takes<InstanceType<GlobalComponents['mcp-tool-catalog']>['$props']>()({ ...catalogTag, onMcpOpen });
is<Pick<McpAppFrame, 'elicit' | 'requestApproval'>>()(vueFrame);
