export { snapshotAdapter, type SnapshotAdapterOptions } from '../core/snapshot/adapter.js';
export type { Snapshot, SnapshotServer } from '../core/snapshot/format.js';
export { toMarkdown } from '../core/snapshot/markdown.js';
export { snapshot } from '../core/snapshot/take.js';
