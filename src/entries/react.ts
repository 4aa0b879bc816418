'use client';

export {
  McpAppFrame,
  McpServerList,
  McpToolCatalog,
  McpToolForm,
  type McpAppFrameElement,
  type McpServerListElement,
  type McpToolCatalogElement,
  type McpToolFormElement,
} from '../browser/wrappers/react.js';
