// What the demo shares with the command. It is not an entry of the package.
export { messageOf } from '../core/errors.js';
export { loadConfig } from './config/read.js';
export type { Config, ServerEntry } from './config/types.js';
export { readPort, shouldOpen } from './flags.js';
export { listen, openBrowser } from './listen.js';
export { localHost, sendFile } from './local-host.js';
export { startServers } from './servers/start.js';
export { withCause, fail } from './terminal.js';
