// The names that 01a3055 added to those of c5c8c74. Frozen: a later release may have more, but none fewer.

export const EXPORT_PATHS = ['./snapshot', './ai-sdk'];

export const ENTRIES = {
  'mcp-web-components': ['CLIENT_CAPABILITIES', 'resetCaches'],
  'mcp-web-components/tool-catalog': [
    'McpErrorEvent',
    'McpOpenEvent',
    'McpSelectEvent',
    'englishStrings',
  ],
  'mcp-web-components/app-frame': [
    'McpAppToolsChangeEvent',
    'McpBlockedEvent',
    'McpCloseEvent',
    'McpDisplayModeEvent',
    'McpErrorEvent',
    'McpLogEvent',
    'McpReadyEvent',
    'McpResizeEvent',
    'McpToolCallEvent',
    'McpToolResultEvent',
    'McpTrafficEvent',
    'englishStrings',
  ],
  'mcp-web-components/snapshot': ['snapshot', 'snapshotAdapter', 'toMarkdown'],
  'mcp-web-components/ai-sdk': ['contextMessages', 'frameProps', 'toMessageParts', 'toTools'],
};

export const BUNDLE_FILES = ['oauth-callback.html'];

export const BUNDLE_EXPORTS = [
  'CLIENT_CAPABILITIES',
  'McpAppToolsChangeEvent',
  'McpBlockedEvent',
  'McpCloseEvent',
  'McpDisplayModeEvent',
  'McpErrorEvent',
  'McpLogEvent',
  'McpOpenEvent',
  'McpReadyEvent',
  'McpResizeEvent',
  'McpSelectEvent',
  'McpToolCallEvent',
  'McpToolResultEvent',
  'McpTrafficEvent',
  'englishStrings',
  'resetCaches',
  'snapshotAdapter',
];

/** Each attribute is given with the property that it sets. */
export const ELEMENTS = {
  'mcp-app-frame': {
    className: 'McpAppFrame',
    attributes: {
      auth: 'auth',
      'oauth-client-id': 'oauthClientId',
      'oauth-redirect-url': 'oauthRedirectUrl',
      'initial-height': 'initialHeight',
      header: 'header',
      'approval-id': 'approvalId',
    },
    fields: [
      'auth',
      'oauthClientId',
      'oauthRedirectUrl',
      'hostInfo',
      'initialHeight',
      'header',
      'approvalId',
      'toolError',
      'toolProgress',
    ],
    methods: ['requestApproval', 'elicit'],
    events: ['mcp-app-tools-change'],
    slots: [],
    cssParts: ['header', 'question', 'accept', 'notice', 'sign-in', 'sign-out'],
    cssProperties: [],
  },
  'mcp-tool-catalog': {
    className: 'McpToolCatalog',
    attributes: {
      'snapshot-url': 'snapshotUrl',
      show: 'show',
      auth: 'auth',
      'oauth-client-id': 'oauthClientId',
      'oauth-redirect-url': 'oauthRedirectUrl',
    },
    fields: ['snapshotUrl', 'show', 'auth', 'oauthClientId', 'oauthRedirectUrl', 'hostInfo'],
    methods: [],
    events: ['mcp-open', 'mcp-app-tools-change'],
    slots: [],
    cssParts: ['resource', 'prompt', 'overview', 'question', 'accept', 'sign-in', 'sign-out'],
    cssProperties: ['--mcp-sticky-top'],
  },
};

/** Each reason, with the code that it explains. */
export const ERROR_REASONS = {
  'signed-out': 'denied',
  forbidden: 'denied',
  declined: 'denied',
  'popup-blocked': 'denied',
  'popup-closed': 'denied',
  'sign-in-failed': 'denied',
  unreachable: 'adapter-failed',
  cors: 'adapter-failed',
  'blocked-by-page': 'adapter-failed',
  'not-mcp': 'adapter-failed',
  'rate-limited': 'adapter-failed',
  timeout: 'adapter-failed',
  interrupted: 'adapter-failed',
  'server-error': 'adapter-failed',
  'needs-input': 'adapter-failed',
  'bad-question': 'adapter-failed',
  expired: 'adapter-failed',
  'bad-request': 'adapter-failed',
  'bad-property': 'adapter-failed',
  'script-failed': 'adapter-failed',
  'bad-snapshot': 'adapter-failed',
  'not-live': 'adapter-failed',
};

export const CLIENT_CAPABILITIES = {
  elicitation: { form: {}, url: {} },
  tasks: {},
  extensions: {
    'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] },
    'io.modelcontextprotocol/tasks': {},
  },
};

/** The flags of `npm start`, each with a value if it takes one. */
export const DEMO_FLAGS = [
  '--config=mcp.json',
  '--project=.',
  '--port=0',
  '--no-open',
  '--help',
  '-h',
];
