const FOLDER = '../bundle/';

/** The built scripts, beside this file's folder in `dist`. Vite would take a literal here for an asset. */
export const BUNDLE = new URL(FOLDER, import.meta.url);
