export { CLIENT_CAPABILITIES, UI_CAPABILITIES } from '../core/adapter.js';
export type {
  CallOptions,
  CallParams,
  Caller,
  ChangeNotice,
  CompleteParams,
  InputKind,
  ListParams,
  McpAdapter,
  ProgramInfo,
  PromptParams,
  ReadParams,
  RequestOptions,
  ServerInfo,
} from '../core/adapter.js';
export { ToolCatalog } from '../core/catalog/tool-catalog.js';
export type {
  AppReference,
  BuiltinTool,
  CallOutcome,
  CatalogCallOptions,
  CatalogOptions,
  CatalogServer,
  CatalogTool,
  MetaOutcome,
  Retriever,
} from '../core/catalog/types.js';
export {
  McpUiError,
  type CallEffect,
  type McpUiErrorCode,
  type McpUiErrorReason,
} from '../core/errors.js';
export { withPolicy, type Policy, type ServerPolicy } from '../core/policy.js';
export { resetCaches } from '../core/user-scope.js';
