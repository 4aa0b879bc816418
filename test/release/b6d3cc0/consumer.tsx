// A program written against b6d3cc0, with the types and options that it added. Frozen, and never run.
// It builds what the kit takes and reads what the kit gives. Unions of names may grow.
import type { CallToolResult, Client } from '@modelcontextprotocol/client';
import type { AbstractChat, ModelMessage, ToolSet, UIMessage } from 'ai';
import {
  McpUiError,
  type CallEffect,
  type CallOptions,
  type McpAdapter,
  type McpUiErrorReason,
  type ToolCatalog,
} from 'mcp-web-components';
import {
  appTextOf,
  cardProps,
  toModelMessages,
  toTools,
  type CardChat,
  type ToModelMessagesOptions,
  type ToToolsOptions,
} from 'mcp-web-components/ai-sdk';
import type { FrameHandlers, McpAppFrame } from 'mcp-web-components/app-frame';
import { clientAdapter, connectAdapter, type SharingOptions } from 'mcp-web-components/client';
import {
  createConnections,
  fileStore,
  type Connections,
  type ConnectionsOptions,
  type NewServer,
  type OfferedServer,
  type ServerChange,
  type ServerRecord,
  type UserServers,
} from 'mcp-web-components/connections';
import * as ReactKit from 'mcp-web-components/react';
import {
  createHandler,
  redisStore,
  type Action,
  type RecordStore,
} from 'mcp-web-components/server';
import {
  McpServersChangeEvent,
  serverListStrings,
  type McpServerList,
  type ServerListStrings,
} from 'mcp-web-components/server-list';
import type { McpToolCatalog } from 'mcp-web-components/tool-catalog';
import {
  McpInputEvent,
  englishStrings,
  type McpToolForm,
  type Strings,
} from 'mcp-web-components/tool-form';
import * as VueKit from 'mcp-web-components/vue';
import type { GlobalComponents } from 'vue';

/** `is<T>()(value)` needs a value of that type. `any`, which a broken declaration gives, fails. */
declare function is<Expected>(): <Actual extends Expected>(
  value: Actual,
  ...notAny: 0 extends 1 & Actual ? [never] : []
) => void;
/** Needs every given prop to be a known one, which a spread would not. */
declare function takes<Props>(): <Given extends Props>(
  given: Given,
  ...unknown: keyof Given extends keyof Props ? [] : [never]
) => void;
type Json = Record<string, unknown>;

declare const adapter: McpAdapter;
declare const handlers: FrameHandlers;
declare const event: Event;

// Errors and adapters

export const reasons: McpUiErrorReason[] = ['address-refused', 'bad-address', 'store-failed'];
export const effects: CallEffect[] = ['not-sent', 'may-have-run', 'ended', 'cancelled'];
is<CallEffect | undefined>()(new McpUiError('denied', 'No.', { effect: 'not-sent' }).effect);

declare const callOptions: CallOptions;
is<string | undefined>()(callOptions.user);
callOptions.onCancel?.(Promise.resolve('cancelled'));

declare const client: Client;
const sharing: SharingOptions = { singleUser: true };
is<McpAdapter>()(clientAdapter({ shop: client }, sharing));
is<McpAdapter>()(connectAdapter('/mcp', { ...sharing, auth: 'oauth', oauthScope: 'read' }));

// Each user's own servers

const store: RecordStore = fileStore('.data/mcp');
declare const sendCommand: (command: string[]) => Promise<unknown>;
is<RecordStore>()(redisStore((command) => sendCommand(command)));

const offered: OfferedServer = {
  id: 'shop',
  url: 'https://shop.example/mcp',
  title: 'The shop',
  oauthClientId: 'id',
  oauthClientSecret: 'secret',
  oauthScope: 'read',
};
const options: ConnectionsOptions = {
  store,
  secret: ['new', 'old'],
  redirectUrl: '/oauth-callback.html',
  offered: [offered],
  allowUrl: async (url) => (url.protocol === 'https:' ? undefined : false),
  idleMs: 1000,
  clientInfo: { name: 'product', version: '1' },
};
const connections: Connections = createConnections(options);
const servers: UserServers = connections.of('ada');
const added: NewServer = { url: new URL(offered.url), title: 'Shop', token: 'token' };
const change: ServerChange = { enabled: false, disabledTools: ['delete_*'] };
const record: ServerRecord = await servers.add(added);
is<{ id: string; url: string; title: string; enabled: boolean; disabledTools: string[] }>()(record);
is<{ status: string; error?: McpUiError }>()(record);
is<ServerRecord[]>()(await servers.list());
is<{ adapter: McpAdapter; catalog: ToolCatalog }>()(servers);
await servers.update(record.id, change);
await servers.remove(record.id);
await connections.close();

export const actions: Action[] = [
  { type: 'answer' },
  { type: 'connections' },
  { type: 'connection', server: 'shop' },
  { type: 'connection-add', url: offered.url },
  { type: 'connection-update', server: 'shop' },
  { type: 'connection-remove', server: 'shop' },
  { type: 'connection-token', server: 'shop' },
  { type: 'connection-sign-in', server: 'shop' },
  { type: 'connection-callback', server: 'shop' },
  { type: 'connection-sign-out', server: 'shop' },
];
is<(request: Request) => Promise<Response>>()(
  createHandler({
    connections,
    callStore: store,
    userOf: async () => 'ada',
    authorize: () => true,
  }),
);

// The AI SDK

const toolOptions: ToToolsOptions = { user: 'ada', store, deferred: false };
const tools: ToolSet = toTools(servers.catalog, toolOptions);
const messageOptions: ToModelMessagesOptions = { tools, contexts: [], secret: 'secret' };
declare const chat: AbstractChat<UIMessage>;
is<CardChat>()(chat);
is<ModelMessage[]>()(await toModelMessages(chat.messages, messageOptions));
declare const part: UIMessage['parts'][number];
is<string | undefined>()(appTextOf(part));
const card = cardProps(part, chat, handlers)!;

// The elements

const newFrameProps = { oauthScope: 'read', toolTitle: 'Pay', toolEffect: 'not-sent' } as const;
newFrameProps satisfies Pick<McpAppFrame, keyof typeof newFrameProps>;
is<string | undefined>()(document.createElement('mcp-app-frame').effect);

const newCatalogProps = { oauthScope: 'read', samples: 'curl' };
newCatalogProps satisfies Pick<McpToolCatalog, keyof typeof newCatalogProps>;

const listStrings: ServerListStrings = { ...serverListStrings };
const listProps = { adapter, apiUrl: '/api/mcp', theme: 'dark', strings: listStrings } as const;
listProps satisfies Pick<McpServerList, keyof typeof listProps>;
const onMcpServersChange = (event: McpServersChangeEvent) =>
  is<{ server: string; change: string }>()(event);
document
  .createElement('mcp-server-list')
  .addEventListener('mcp-servers-change', onMcpServersChange);
if (event instanceof McpServersChangeEvent) onMcpServersChange(event);

const formStrings: Strings = { ...englishStrings };
const formProps = {
  adapter,
  apiUrl: '/api/mcp',
  mcpUrl: '/mcp',
  server: 'shop',
  tool: 'pay',
  values: { amount: 1 },
  fixed: { tenant: 'a' },
  submitLabel: 'Pay',
  auth: 'oauth',
  oauthClientId: 'id',
  oauthRedirectUrl: '/callback',
  oauthScope: 'read',
  hostInfo: { name: 'product', version: '1' },
  theme: 'light',
  confirm: 'always',
  sandboxUrl: '/sandbox.html',
  strictCsp: true,
  allowDomains: 'example.com',
  allowPermissions: 'camera',
  handlers,
  strings: formStrings,
} as const;
formProps satisfies Pick<McpToolForm, keyof typeof formProps>;
const form = document.createElement('mcp-tool-form');
is<Promise<CallToolResult | undefined>>()(form.submit());
form.reset();
const onMcpInput = (event: McpInputEvent) => is<Json>()(event.values);
form.addEventListener('mcp-input', onMcpInput);
if (event instanceof McpInputEvent) onMcpInput(event);

// React and Vue

const allListProps = { ...listProps, onMcpServersChange };
const allFormProps = { ...formProps, onMcpInput };
const listTag = { 'api-url': '/api/mcp' };
const formTag = { ...listTag, tool: 'pay', 'submit-label': 'Pay' };

takes<React.ComponentProps<typeof ReactKit.McpAppFrame>>()({ ...card, ...newFrameProps });
takes<React.ComponentProps<typeof ReactKit.McpServerList>>()(allListProps);
takes<React.ComponentProps<typeof ReactKit.McpToolForm>>()(allFormProps);
takes<React.JSX.IntrinsicElements['mcp-server-list']>()(listTag);
takes<React.JSX.IntrinsicElements['mcp-tool-form']>()(formTag);
is<ReactKit.McpToolFormElement>()(form);
is<ReactKit.McpServerListElement>()(document.createElement('mcp-server-list'));

export declare const vueList: InstanceType<typeof VueKit.McpServerList>;
declare const vueForm: InstanceType<typeof VueKit.McpToolForm>;
takes<typeof vueList.$props>()(allListProps);
takes<typeof vueForm.$props>()({
  ...allFormProps,
  'onUpdate:values': (values: Json) => void values,
});
takes<InstanceType<GlobalComponents['mcp-server-list']>['$props']>()({
  ...listTag,
  onMcpServersChange,
});
takes<InstanceType<GlobalComponents['mcp-tool-form']>['$props']>()({ ...formTag, onMcpInput });
is<Pick<McpToolForm, 'submit' | 'reset'>>()(vueForm);
