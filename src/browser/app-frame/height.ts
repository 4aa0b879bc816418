const DEFAULT_MAX_HEIGHT = 640;
/** Not zero, because an app in an iframe with no area never gets to report its size. */
export const INITIAL_HEIGHT = 200;

export function pixels(value: unknown): number | undefined {
  const length = Number(String(value).replace(/px$/, ''));
  return length >= 1 && Number.isFinite(length) ? length : undefined;
}

/** The element's `max-height` replaces the default, and limits the tool's own `maxHeight`. */
export const heightCap = (tool: number | undefined, host: number | undefined): number =>
  tool === undefined ? (host ?? DEFAULT_MAX_HEIGHT) : Math.min(tool, host ?? Infinity);

/** The room that a frame keeps until its app reports a height. */
export const waitingHeight = ({
  height,
  initialHeight,
  maxHeight,
}: {
  height?: number;
  initialHeight?: number;
  maxHeight?: number;
}): number => height ?? Math.min(initialHeight ?? INITIAL_HEIGHT, maxHeight ?? Infinity);
