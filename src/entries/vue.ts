export {
  McpAppFrame,
  McpServerList,
  McpToolCatalog,
  McpToolForm,
} from '../browser/wrappers/vue.js';
