// The thirteen routes of 01a3055, recorded from its two ends. Frozen: either end may be the older one.
// The rows are as in c5c8c74/exchanges.js, with one more field:
//
//   isCombined  the route does the work of several, in any order. Each action must be asked about
//
// `authorize` also answers 'signed-out' for the server "members".
import { EXCHANGES as FIRST } from '../c5c8c74/exchanges.js';

/** A call now has a `callId`. The other rows hold, unless one below has their name. */
const UNCHANGED = Object.entries(FIRST).filter(
  ([, { request }]) => !request.includes('/tool-call'),
);

export const EXCHANGES = {
  ...Object.fromEntries(UNCHANGED),
  'the servers': {
    client: (adapter) => adapter.listServers(),
    request: 'GET /api/mcp/servers',
    authorize: [
      { type: 'servers' },
      { type: 'servers', server: 'shop' },
      { type: 'servers', server: 'private' },
    ],
    upstream: ['listServers'],
    response: `
      200
      content-type: application/json

      [{"id":"shop","title":"The shop","name":"shop-server","version":"2","description":"Sells tea.","instructions":"Fill the cart first.","websiteUrl":"https://shop.example/","icons":[{"src":"https://shop.example/icon.png"}]}]`,
  },
  'resource templates': {
    client: (adapter) => adapter.listResourceTemplates({ server: 'shop' }),
    request: 'GET /api/mcp/resource-templates?server=shop',
    authorize: [{ type: 'resource-templates', server: 'shop' }],
    upstream: ['listResourceTemplates', { server: 'shop' }],
    response: `
      200
      content-type: application/json

      {"resourceTemplates":[{"uriTemplate":"shop://orders/{id}","name":"order"}]}`,
  },
  'a first page of prompts': {
    client: (adapter) => adapter.listPrompts({ server: 'shop' }),
    request: 'GET /api/mcp/prompts?server=shop',
    authorize: [{ type: 'prompts', server: 'shop' }],
    upstream: ['listPrompts', { server: 'shop' }],
    response: `
      200
      content-type: application/json

      {"prompts":[{"name":"review","arguments":[{"name":"item"}]}],"nextCursor":"2"}`,
  },
  'a later page of prompts': {
    client: (adapter) => adapter.listPrompts({ server: 'shop', cursor: '2' }),
    request: 'GET /api/mcp/prompts?server=shop&cursor=2',
    authorize: [{ type: 'prompts', server: 'shop' }],
    upstream: ['listPrompts', { server: 'shop', cursor: '2' }],
    response: `
      200
      content-type: application/json

      {"prompts":[{"name":"thank"}]}`,
  },
  'the prompts of an adapter that lists none': {
    without: 'listPrompts',
    request: 'GET /api/mcp/prompts?server=shop',
    authorize: [{ type: 'prompts', server: 'shop' }],
    response: `
      200
      content-type: application/json

      {"prompts":[]}`,
  },
  'a list that fails with a reason': {
    client: (adapter) => adapter.listPrompts({ server: 'busy' }),
    request: 'GET /api/mcp/prompts?server=busy',
    authorize: [{ type: 'prompts', server: 'busy' }],
    upstream: ['listPrompts', { server: 'busy' }],
    response: `
      502
      content-type: application/json

      {"error":{"code":"adapter-failed","reason":"rate-limited","message":"Too many requests."}}`,
  },
  'a list for a user who is signed out': {
    client: (adapter) => adapter.listTools({ server: 'members' }),
    request: 'GET /api/mcp/tools?server=members',
    authorize: [{ type: 'tools', server: 'members' }],
    response: `
      401
      content-type: application/json

      {"error":{"code":"denied","reason":"signed-out","message":"You are signed out. Sign in, then retry."}}`,
  },
  'a prompt': {
    client: (adapter) =>
      adapter.getPrompt({ server: 'shop', name: 'review', arguments: { item: 'thé' } }),
    request: `
      POST /api/mcp/prompt
      content-type: application/json

      {"server":"shop","name":"review","arguments":{"item":"thé"}}`,
    authorize: [{ type: 'prompt', server: 'shop', name: 'review', arguments: { item: 'thé' } }],
    upstream: ['getPrompt', { server: 'shop', name: 'review', arguments: { item: 'thé' } }],
    response: `
      200
      content-type: application/json

      {"messages":[{"role":"user","content":{"type":"text","text":"Review thé"}}]}`,
  },
  "completions of a prompt's argument": {
    client: (adapter) =>
      adapter.complete({
        server: 'shop',
        ref: { type: 'ref/prompt', name: 'review' },
        argument: { name: 'item', value: 'th' },
        context: { arguments: { tone: 'kind' } },
      }),
    request: `
      POST /api/mcp/complete
      content-type: application/json

      {"server":"shop","ref":{"type":"ref/prompt","name":"review"},"argument":{"name":"item","value":"th"},"context":{"arguments":{"tone":"kind"}}}`,
    authorize: [{ type: 'complete', name: 'review', server: 'shop' }],
    upstream: [
      'complete',
      {
        server: 'shop',
        ref: { type: 'ref/prompt', name: 'review' },
        argument: { name: 'item', value: 'th' },
        context: { arguments: { tone: 'kind' } },
      },
    ],
    response: `
      200
      content-type: application/json

      {"completion":{"values":["thé"]}}`,
  },
  "completions of a template's variable": {
    client: (adapter) =>
      adapter.complete({
        server: 'shop',
        ref: { type: 'ref/resource', uri: 'shop://orders/{id}' },
        argument: { name: 'id', value: '' },
      }),
    request: `
      POST /api/mcp/complete
      content-type: application/json

      {"server":"shop","ref":{"type":"ref/resource","uri":"shop://orders/{id}"},"argument":{"name":"id","value":""}}`,
    authorize: [{ type: 'complete', uri: 'shop://orders/{id}', server: 'shop' }],
    upstream: [
      'complete',
      {
        server: 'shop',
        ref: { type: 'ref/resource', uri: 'shop://orders/{id}' },
        argument: { name: 'id', value: '' },
      },
    ],
    response: `
      200
      content-type: application/json

      {"completion":{"values":["é"]}}`,
  },
  'a call with progress': {
    client: (adapter, { onProgress }) =>
      adapter.callTool(
        { server: 'shop', name: 'cart', arguments: { item: 'thé' } },
        { caller: 'model', onProgress },
      ),
    request: `
      POST /api/mcp/tool-call
      accept: text/event-stream
      content-type: application/json

      {"server":"shop","name":"cart","arguments":{"item":"thé"},"caller":"model","callId":"ac8678c0b8ec1b115317f68b8c8b62ca"}`,
    authorize: [{ type: 'tool-call', server: 'shop', name: 'cart', arguments: { item: 'thé' } }],
    upstream: ['callTool', { server: 'shop', name: 'cart', arguments: { item: 'thé' } }, 'model'],
    response: `
      200
      content-type: text/event-stream

      : heartbeat 10000

      event: progress
      data: {"progress":1,"total":2}

      event: result
      data: {"content":[{"type":"text","text":"Added\\nthé"}],"structuredContent":{"items":1}}`,
  },
  'a call without arguments, whose tool reports an error': {
    client: (adapter) => adapter.callTool({ server: 'shop', name: 'pay' }),
    request: `
      POST /api/mcp/tool-call
      accept: text/event-stream
      content-type: application/json

      {"server":"shop","name":"pay","arguments":{},"callId":"163e2f9c344c386bdd264d91c8f7ca28"}`,
    authorize: [{ type: 'tool-call', server: 'shop', name: 'pay', arguments: {} }],
    upstream: ['callTool', { server: 'shop', name: 'pay', arguments: {} }, undefined],
    response: `
      200
      content-type: text/event-stream

      : heartbeat 10000

      event: result
      data: {"content":[],"isError":true}`,
  },
  "a call with an app's metadata": {
    client: (adapter) =>
      adapter.callTool({ server: 'shop', name: 'pay', _meta: { view: 1 } }, { caller: 'app' }),
    request: `
      POST /api/mcp/tool-call
      accept: text/event-stream
      content-type: application/json

      {"server":"shop","name":"pay","arguments":{},"_meta":{"view":1},"caller":"app","callId":"0de89be383eabae2c5916f83291963dd"}`,
    authorize: [
      { type: 'tool-call', server: 'shop', name: 'pay', arguments: {}, _meta: { view: 1 } },
    ],
    upstream: [
      'callTool',
      { server: 'shop', name: 'pay', arguments: {}, _meta: { view: 1 } },
      'app',
    ],
    response: `
      200
      content-type: text/event-stream

      : heartbeat 10000

      event: result
      data: {"content":[],"isError":true}`,
  },
  'a call that fails': {
    client: (adapter) => adapter.callTool({ server: 'shop', name: 'refund' }, { caller: 'app' }),
    request: `
      POST /api/mcp/tool-call
      accept: text/event-stream
      content-type: application/json

      {"server":"shop","name":"refund","arguments":{},"caller":"app","callId":"b86d957dcef39c53b9d3129a51d1387d"}`,
    authorize: [{ type: 'tool-call', server: 'shop', name: 'refund', arguments: {} }],
    upstream: ['callTool', { server: 'shop', name: 'refund', arguments: {} }, 'app'],
    response: `
      200
      content-type: text/event-stream

      : heartbeat 10000

      event: error
      data: {"error":{"code":"adapter-failed","message":"No such tool.","rpcCode":-32602}}`,
  },
  'a call that is refused': {
    client: (adapter) => adapter.callTool({ server: 'private', name: 'pay' }, { caller: 'user' }),
    request: `
      POST /api/mcp/tool-call
      accept: text/event-stream
      content-type: application/json

      {"server":"private","name":"pay","arguments":{},"caller":"user","callId":"ee7ac81b53ffa4ea1464e8b53ab2b94a"}`,
    authorize: [{ type: 'tool-call', server: 'private', name: 'pay', arguments: {} }],
    response: `
      403
      content-type: application/json

      {"error":{"code":"denied","reason":"forbidden","message":"You are not allowed to do this. The tool did not run. Ask for access, or sign in as another user."}}`,
  },
  'a call that asks a question': {
    client: (adapter) =>
      adapter.callTool({ server: 'shop', name: 'ship' }, { accepts: ['elicitation'] }),
    request: `
      POST /api/mcp/tool-call
      accept: text/event-stream
      content-type: application/json

      {"server":"shop","name":"ship","arguments":{},"accepts":["elicitation"],"callId":"d5874cc76f40c857bf7e851fd84e1a82"}`,
    authorize: [{ type: 'tool-call', server: 'shop', name: 'ship', arguments: {} }],
    upstream: ['callTool', { server: 'shop', name: 'ship', arguments: {} }, undefined],
    response: `
      200
      content-type: text/event-stream

      : heartbeat 10000

      event: result
      data: {"resultType":"input_required","inputRequests":{"address":{"method":"elicitation/create","params":{"message":"Where to?","requestedSchema":{"type":"object","properties":{"town":{"type":"string"}}}}}},"requestState":"s"}`,
  },
  'the answer to a question': {
    client: (adapter) =>
      adapter.callTool(
        {
          server: 'shop',
          name: 'ship',
          requestState: 's',
          inputResponses: { address: { action: 'accept', content: { town: 'Oslo' } } },
        },
        { accepts: ['elicitation'] },
      ),
    request: `
      POST /api/mcp/tool-call
      accept: text/event-stream
      content-type: application/json

      {"server":"shop","name":"ship","arguments":{},"inputResponses":{"address":{"action":"accept","content":{"town":"Oslo"}}},"requestState":"s","accepts":["elicitation"],"callId":"79ba2ce77242605c8813098f51fa39d3"}`,
    authorize: [{ type: 'tool-call', server: 'shop', name: 'ship', arguments: {} }],
    upstream: [
      'callTool',
      {
        server: 'shop',
        name: 'ship',
        arguments: {},
        inputResponses: { address: { action: 'accept', content: { town: 'Oslo' } } },
        requestState: 's',
      },
      undefined,
    ],
    response: `
      200
      content-type: text/event-stream

      : heartbeat 10000

      event: result
      data: {"content":[{"type":"text","text":"Sent to Oslo"}]}`,
  },
  'a question that nobody can answer': {
    client: (adapter) => adapter.callTool({ server: 'shop', name: 'ship' }),
    request: `
      POST /api/mcp/tool-call
      accept: text/event-stream
      content-type: application/json

      {"server":"shop","name":"ship","arguments":{},"callId":"85ea6d554a513e4dae1acf0f7bc96d5e"}`,
    authorize: [{ type: 'tool-call', server: 'shop', name: 'ship', arguments: {} }],
    upstream: ['callTool', { server: 'shop', name: 'ship', arguments: {} }, undefined],
    response: `
      200
      content-type: text/event-stream

      : heartbeat 10000

      event: error
      data: {"error":{"code":"adapter-failed","reason":"needs-input","message":"Nobody can answer."}}`,
  },
  'a cancel of a call that has ended': {
    request: `
      POST /api/mcp/cancel
      content-type: application/json

      {"callId":"0123456789abcdef"}`,
    authorize: [],
    response: `
      200
      content-type: application/json

      {}`,
  },
  'change notices': {
    client: (adapter, { notices }) => notices(adapter, 1),
    request: `
      GET /api/mcp/events
      accept: text/event-stream`,
    authorize: [
      { type: 'events' },
      { type: 'events', server: 'private' },
      { type: 'events', server: 'shop' },
    ],
    upstream: ['subscribe'],
    response: `
      200
      content-type: text/event-stream

      : heartbeat 10000

      event: change
      data: {"server":"shop","kind":"prompts"}`,
  },
  "every server's tools in one request": {
    isCombined: true,
    request: `
      GET /api/mcp/lists?kinds=tools
      accept: text/event-stream`,
    authorize: [
      { type: 'servers' },
      { type: 'servers', server: 'shop' },
      { type: 'servers', server: 'private' },
      { type: 'tools', server: 'shop' },
    ],
    response: `
      200
      content-type: text/event-stream

      : heartbeat 10000

      event: list
      data: {"kind":"tools","server":"shop","result":{"tools":[{"name":"cart","inputSchema":{"type":"object"},"_meta":{"ui":{"resourceUri":"ui://cart"}}},{"name":"pay","inputSchema":{"type":"object"}}]}}`,
  },
  "one server's tools in a combined request": {
    isCombined: true,
    request: `
      GET /api/mcp/lists?kinds=tools&servers=%5B%22shop%22%5D
      accept: text/event-stream`,
    authorize: [{ type: 'tools', server: 'shop' }],
    response: `
      200
      content-type: text/event-stream

      : heartbeat 10000

      event: list
      data: {"kind":"tools","server":"shop","result":{"tools":[{"name":"cart","inputSchema":{"type":"object"},"_meta":{"ui":{"resourceUri":"ui://cart"}}},{"name":"pay","inputSchema":{"type":"object"}}]}}`,
  },
  'the other kinds of list in one request': {
    isCombined: true,
    request: `
      GET /api/mcp/lists?kinds=resources%2Cresource-templates%2Cprompts
      accept: text/event-stream`,
    authorize: [
      { type: 'servers' },
      { type: 'servers', server: 'shop' },
      { type: 'servers', server: 'private' },
      { type: 'resources', server: 'shop' },
      { type: 'resource-templates', server: 'shop' },
      { type: 'prompts', server: 'shop' },
    ],
    response: `
      200
      content-type: text/event-stream

      : heartbeat 10000

      event: list
      data: {"kind":"resource-templates","server":"shop","result":{"resourceTemplates":[{"uriTemplate":"shop://orders/{id}","name":"order"}]}}

      event: list
      data: {"kind":"resources","server":"shop","result":{"resources":[{"uri":"ui://cart","name":"cart"}]}}

      event: list
      data: {"kind":"prompts","server":"shop","result":{"prompts":[{"name":"review","arguments":[{"name":"item"}]},{"name":"thank"}]}}`,
  },
  'lists of named servers, of which two fail': {
    isCombined: true,
    request: `
      GET /api/mcp/lists?kinds=prompts&servers=%5B%22shop%22%2C%22busy%22%2C%22private%22%5D
      accept: text/event-stream`,
    authorize: [
      { type: 'prompts', server: 'shop' },
      { type: 'prompts', server: 'busy' },
      { type: 'prompts', server: 'private' },
    ],
    response: `
      200
      content-type: text/event-stream

      : heartbeat 10000

      event: list
      data: {"kind":"prompts","server":"private","error":{"code":"denied","reason":"forbidden","message":"You are not allowed to do this. Ask for access, or sign in as another user."}}

      event: list
      data: {"kind":"prompts","server":"busy","error":{"code":"adapter-failed","reason":"rate-limited","message":"Too many requests."}}

      event: list
      data: {"kind":"prompts","server":"shop","result":{"prompts":[{"name":"review","arguments":[{"name":"item"}]},{"name":"thank"}]}}`,
  },
  "a tool's app on the only server": {
    isCombined: true,
    request: 'GET /api/mcp/app?tool=cart',
    authorize: [
      { type: 'servers' },
      { type: 'servers', server: 'shop' },
      { type: 'servers', server: 'private' },
      { type: 'tools', server: 'shop' },
      { type: 'resource', server: 'shop', uri: 'ui://cart' },
      { type: 'resources', server: 'shop' },
    ],
    response: `
      200
      content-type: application/json

      {"server":"shop","uri":"ui://cart","result":{"contents":[{"uri":"ui://cart","mimeType":"text/html;profile=mcp-app","text":"<p>Cart","_meta":{"ui":{}}}]}}`,
  },
  'an app by its URI': {
    isCombined: true,
    request: 'GET /api/mcp/app?server=shop&uri=ui%3A%2F%2Fcart',
    authorize: [
      { type: 'resource', server: 'shop', uri: 'ui://cart' },
      { type: 'resources', server: 'shop' },
    ],
    response: `
      200
      content-type: application/json

      {"server":"shop","uri":"ui://cart","result":{"contents":[{"uri":"ui://cart","mimeType":"text/html;profile=mcp-app","text":"<p>Cart","_meta":{"ui":{}}}]}}`,
  },
  'the app of a tool that has none': {
    isCombined: true,
    request: 'GET /api/mcp/app?server=shop&tool=pay',
    authorize: [{ type: 'tools', server: 'shop' }],
    response: `
      200
      content-type: application/json

      {"server":"shop"}`,
  },
  'an app that is refused': {
    isCombined: true,
    request: 'GET /api/mcp/app?server=private&tool=cart',
    authorize: [{ type: 'tools', server: 'private' }],
    response: `
      403
      content-type: application/json

      {"error":{"code":"denied","reason":"forbidden","message":"You are not allowed to do this. Ask for access, or sign in as another user."}}`,
  },
};
