// The six routes of c5c8c74, as they pass over the wire. Frozen: either end may be the older one.
//
//   client     what a page calls. Without it, the row binds only the handler
//   request    what the released client sends
//   authorize  the actions that the handler asks about. Without it, the row binds only the client
//   upstream   the method that the handler calls on its adapter, with its params and caller
//   response   what the released handler answers
//
// The adapter behind the handler is in backend.js. `authorize` refuses the server "private".

const CALL = `
  POST /api/mcp/tool-call
  accept: text/event-stream
  content-type: application/json
`;

export const EXCHANGES = {
  'the servers': {
    client: (adapter) => adapter.listServers(),
    request: 'GET /api/mcp/servers',
    authorize: [
      { type: 'servers', server: undefined },
      { type: 'servers', server: 'shop' },
      { type: 'servers', server: 'private' },
    ],
    upstream: ['listServers'],
    response: `
      200
      content-type: application/json

      [{"id":"shop","title":"The shop"}]`,
  },
  'a first page of tools': {
    client: (adapter) => adapter.listTools({ server: 'shop' }),
    request: 'GET /api/mcp/tools?server=shop',
    authorize: [{ type: 'tools', server: 'shop' }],
    upstream: ['listTools', { server: 'shop', cursor: undefined }],
    response: `
      200
      content-type: application/json

      {"tools":[{"name":"cart","inputSchema":{"type":"object"},"_meta":{"ui":{"resourceUri":"ui://cart"}}}],"nextCursor":"a b&c"}`,
  },
  'a later page of tools': {
    client: (adapter) => adapter.listTools({ server: 'shop', cursor: 'a b&c' }),
    request: 'GET /api/mcp/tools?server=shop&cursor=a+b%26c',
    authorize: [{ type: 'tools', server: 'shop', cursor: undefined }],
    upstream: ['listTools', { server: 'shop', cursor: 'a b&c' }],
    response: `
      200
      content-type: application/json

      {"tools":[{"name":"pay","inputSchema":{"type":"object"}}]}`,
  },
  'the tools of an unknown server': {
    client: (adapter) => adapter.listTools({ server: 'gone' }),
    request: 'GET /api/mcp/tools?server=gone',
    authorize: [{ type: 'tools', server: 'gone' }],
    upstream: ['listTools', { server: 'gone' }],
    response: `
      404
      content-type: application/json

      {"error":{"code":"unknown-tool","message":"No such server."}}`,
  },
  'a first page of resources': {
    client: (adapter) => adapter.listResources({ server: 'shop' }),
    request: 'GET /api/mcp/resources?server=shop',
    authorize: [{ type: 'resources', server: 'shop' }],
    upstream: ['listResources', { server: 'shop', cursor: undefined }],
    response: `
      200
      content-type: application/json

      {"resources":[{"uri":"ui://cart","name":"cart"}],"nextCursor":"2"}`,
  },
  'a later page of resources': {
    client: (adapter) => adapter.listResources({ server: 'shop', cursor: '2' }),
    request: 'GET /api/mcp/resources?server=shop&cursor=2',
    authorize: [{ type: 'resources', server: 'shop', cursor: undefined }],
    upstream: ['listResources', { server: 'shop', cursor: '2' }],
    response: `
      200
      content-type: application/json

      {"resources":[]}`,
  },
  'a resource': {
    client: (adapter) => adapter.readResource({ server: 'shop', uri: 'ui://cart' }),
    request: 'GET /api/mcp/resource?server=shop&uri=ui%3A%2F%2Fcart',
    authorize: [{ type: 'resource', server: 'shop', uri: 'ui://cart' }],
    upstream: ['readResource', { server: 'shop', uri: 'ui://cart' }],
    response: `
      200
      content-type: application/json

      {"contents":[{"uri":"ui://cart","mimeType":"text/html;profile=mcp-app","text":"<p>Cart"}]}`,
  },
  'a resource that the server lacks': {
    client: (adapter) => adapter.readResource({ server: 'shop', uri: 'ui://none' }),
    request: 'GET /api/mcp/resource?server=shop&uri=ui%3A%2F%2Fnone',
    authorize: [{ type: 'resource', server: 'shop', uri: 'ui://none' }],
    upstream: ['readResource', { server: 'shop', uri: 'ui://none' }],
    response: `
      502
      content-type: application/json

      {"error":{"code":"adapter-failed","message":"No such resource.","rpcCode":-32002}}`,
  },
  'a call with progress': {
    client: (adapter, { onProgress }) =>
      adapter.callTool(
        { server: 'shop', name: 'cart', arguments: { item: 'thé' } },
        { caller: 'model', onProgress },
      ),
    request: `${CALL}
      {"server":"shop","name":"cart","arguments":{"item":"thé"},"caller":"model"}`,
    authorize: [
      {
        type: 'tool-call',
        server: 'shop',
        name: 'cart',
        arguments: { item: 'thé' },
        caller: undefined,
      },
    ],
    upstream: ['callTool', { server: 'shop', name: 'cart', arguments: { item: 'thé' } }, 'model'],
    response: `
      200
      content-type: text/event-stream

      :

      event: progress
      data: {"progress":1,"total":2}

      event: result
      data: {"content":[{"type":"text","text":"Added\\nthé"}],"structuredContent":{"items":1}}`,
  },
  'a call without arguments, whose tool reports an error': {
    client: (adapter) => adapter.callTool({ server: 'shop', name: 'pay' }),
    request: `${CALL}
      {"server":"shop","name":"pay"}`,
    authorize: [{ type: 'tool-call', server: 'shop', name: 'pay', arguments: {} }],
    upstream: ['callTool', { server: 'shop', name: 'pay', arguments: {} }, undefined],
    response: `
      200
      content-type: text/event-stream

      :

      event: result
      data: {"content":[],"isError":true}`,
  },
  'a call that fails': {
    client: (adapter) => adapter.callTool({ server: 'shop', name: 'refund' }, { caller: 'app' }),
    request: `${CALL}
      {"server":"shop","name":"refund","caller":"app"}`,
    authorize: [{ type: 'tool-call', server: 'shop', name: 'refund' }],
    upstream: ['callTool', { server: 'shop', name: 'refund' }, 'app'],
    response: `
      200
      content-type: text/event-stream

      :

      event: error
      data: {"error":{"code":"adapter-failed","message":"No such tool.","rpcCode":-32602}}`,
  },
  'a call that is refused': {
    client: (adapter) => adapter.callTool({ server: 'private', name: 'pay' }, { caller: 'user' }),
    request: `${CALL}
      {"server":"private","name":"pay","caller":"user"}`,
    authorize: [{ type: 'tool-call', server: 'private', name: 'pay' }],
    response: `
      403
      content-type: application/json

      {"error":{"code":"denied","message":"You are not allowed to do this."}}`,
  },
  'a call from a client that takes no stream': {
    request: `
      POST /api/mcp/tool-call
      content-type: application/json

      {"server":"shop","name":"pay"}`,
    authorize: [{ type: 'tool-call', server: 'shop', name: 'pay', arguments: {} }],
    upstream: ['callTool', { server: 'shop', name: 'pay', arguments: {} }, undefined],
    response: `
      200
      content-type: application/json

      {"content":[],"isError":true}`,
  },
  'a call to a backend that gives no stream': {
    client: (adapter) => adapter.callTool({ server: 'plain', name: 'pay' }),
    request: `${CALL}
      {"server":"plain","name":"pay"}`,
    response: `
      200
      content-type: application/json

      {"content":[{"type":"text","text":"Paid"}]}`,
  },
  'a call to an unknown server of such a backend': {
    client: (adapter) => adapter.callTool({ server: 'gone', name: 'pay' }),
    request: `${CALL}
      {"server":"gone","name":"pay"}`,
    response: `
      404
      content-type: application/json

      {"error":{"code":"unknown-tool","message":"No such server."}}`,
  },
  'change notices': {
    client: (adapter, { notices }) => notices(adapter, 2),
    request: `
      GET /api/mcp/events
      accept: text/event-stream`,
    authorize: [
      { type: 'events', server: undefined },
      { type: 'events', server: 'private' },
      { type: 'events', server: 'shop' },
      { type: 'events', server: 'shop' },
    ],
    upstream: ['subscribe'],
    response: `
      200
      content-type: text/event-stream

      :

      event: change
      data: {"server":"shop","kind":"tools"}

      event: change
      data: {"server":"shop","kind":"resources"}`,
  },
  'change notices of an adapter that has none': {
    without: 'subscribe',
    request: `
      GET /api/mcp/events
      accept: text/event-stream`,
    authorize: [{ type: 'events' }],
    response: '204',
  },
  'the resources of an adapter that lists none': {
    without: 'listResources',
    request: 'GET /api/mcp/resources?server=shop',
    authorize: [{ type: 'resources', server: 'shop' }],
    response: `
      200
      content-type: application/json

      {"resources":[]}`,
  },
  'a request that lacks a parameter': {
    request: 'GET /api/mcp/tools',
    authorize: [],
    response: `
      400
      content-type: application/json

      {"error":{"code":"adapter-failed","message":"\\"server\\" is required, and must be a string."}}`,
  },
  'any other route': {
    request: 'GET /api/mcp/no-such-route',
    authorize: [],
    response: `
      404
      content-type: application/json

      {"error":{"code":"adapter-failed","message":"No such route. The routes are servers, tools, resources, resource, tool-call, events."}}`,
  },
};
