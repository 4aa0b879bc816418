/** The module, bundled into the text of one classic script. See `vite.config.ts`. */
declare module '*?script' {
  const source: string;
  export default source;
}
