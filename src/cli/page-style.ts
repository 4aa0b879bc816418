/** The look that the pages of `dev` and `build` share. It matches the elements' own. */
export const PAGE_STYLE = `
:root {
  color-scheme: light dark;
  --line: 1px solid light-dark(#e1e3e8, #2f323a);
  --muted: light-dark(#5a606c, #a0a5b1);
  background: light-dark(#fff, #141518);
  color: light-dark(#1b1d22, #e9eaee);
  font-family: system-ui, sans-serif;
}
* { box-sizing: border-box; }
body { margin: 0; font-size: 0.875rem; line-height: 1.5; }
a { color: light-dark(#2f56d3, #8fabff); }
code, pre { font-family: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
pre { font-size: 0.75rem; overflow: auto; }
header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.4rem 1.25rem; }
header h1 { margin: 0; font-size: 1.15rem; overflow-wrap: anywhere; }
`;
