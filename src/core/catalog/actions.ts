export { callTool } from './call.js';
export { runCommand } from './commands.js';
export { callMetaTool } from './meta-tools.js';
