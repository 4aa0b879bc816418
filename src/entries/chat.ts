export { forModel, type ModelResult } from '../chat/for-model.js';
export type { ModelBlock } from '../chat/model-blocks.js';
export {
  modelTools,
  type ModelCall,
  type ModelTools,
  type ModelToolsOptions,
  type RunOptions,
} from '../chat/model-tools.js';
export type { ToolDefinition } from '../chat/toolbox.js';
export type { Card } from '../core/call/card.js';
