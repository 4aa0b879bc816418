/**
 * The window that shows a node. In a pop-out window or a same-origin iframe, that is not the
 * global `window`, which is the one that loaded the kit.
 */
export const windowOf = (node: Node): Window & typeof globalThis =>
  (node.ownerDocument ?? (node as Document)).defaultView ?? window;
