const FOLDER = '../bundle/';

/** `dist/bundle/`. The path is in a constant, since Vite would treat a literal here as an asset. */
export const BUNDLE = new URL(FOLDER, import.meta.url);
