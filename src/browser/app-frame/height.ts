const DEFAULT_MAX_HEIGHT = 640;
/** Visible from the start, because a frame without area never gets to report its size. */
export const INITIAL_HEIGHT = 200;

/** A length in pixels from an attribute or property, if it is a usable one. */
export function pixels(value: unknown): number | undefined {
  const length = Number(String(value).replace(/px$/, ''));
  return length >= 1 && Number.isFinite(length) ? length : undefined;
}

/** The host's ceiling replaces the default, and bounds what a tool asks for. */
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
