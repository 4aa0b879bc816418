import type { Plugin } from '@custom-elements-manifest/analyzer';
import type { ClassMember } from 'custom-elements-manifest/schema';
import { elementsOf, type ElementDeclaration } from './manifest-types.ts';

const BASE = 'src/browser/app-frame/client-element.ts';

const isPublic = ({ name, privacy, static: isStatic }: ClassMember): boolean =>
  !name.startsWith('#') && !privacy && !isStatic;

/** Lists what an element has from the base class first, as if it were its own. */
function flattened<Item extends { inheritedFrom?: unknown }>(items: Item[]): Item[] {
  const inherited = items.filter(({ inheritedFrom }) => inheritedFrom);
  const own = items.filter(({ inheritedFrom }) => !inheritedFrom);
  return [...inherited.map((item) => ({ ...item, inheritedFrom: undefined })), ...own];
}

const THEME = [
  ['--mcp-accent', 'Buttons, links, focus rings and the selected row.'],
  ['--mcp-accent-text', 'Text on the accent.'],
  ['--mcp-background', 'The main background.'],
  ['--mcp-surface', 'Headers, code and the form.'],
  ['--mcp-text', 'Text.'],
  ['--mcp-text-muted', 'Secondary text.'],
  ['--mcp-border', 'Hairlines.'],
  ['--mcp-danger', 'Errors and the destructive badge.'],
  ['--mcp-success', 'The mark of a call that is done.'],
  ['--mcp-warning', 'The bar beside a warning.'],
  ['--mcp-radius', 'Corner radius.'],
  ['--mcp-font', 'Font family.'],
  ['--mcp-font-mono', 'Font family of names, types and code.'],
  ['--mcp-font-size', 'Base size. Every other length scales with it.'],
].map(([name, description]) => ({ name: name!, description }));

/** Keeps the public API, adds what all elements share, and points at the built files. */
const publicApi: Plugin = {
  name: 'public-api',
  packageLinkPhase({ customElementsManifest: manifest }) {
    // The shared base class is not public. Each element has inherited its members by now.
    const modules = (manifest.modules = manifest.modules.filter(({ path }) => path !== BASE));
    modules.sort((a, b) => a.path.localeCompare(b.path));
    const elements = elementsOf(manifest);
    const byTag = (tag: string): ElementDeclaration =>
      elements.find(({ tagName }) => tagName === tag)!;
    // These pass on the events of the frame inside them.
    for (const { events } of ['mcp-tool-catalog', 'mcp-tool-form'].map(byTag)) {
      const own = new Set(events.map(({ name }) => name));
      events.push(...byTag('mcp-app-frame').events.filter(({ name }) => !own.has(name)));
    }
    // A catalog's rows cannot be picked.
    const catalog = byTag('mcp-tool-catalog');
    catalog.events = catalog.events.filter(({ name }) => name !== 'mcp-row-select');
    for (const [index, element] of elements.entries()) {
      const module = modules[index]!;
      module.path = module.path.replace(/^src\/browser\/(.*)\/element\.ts$/, 'dist/entries/$1.js');
      // The kit's own base class is not public.
      element.superclass = { name: 'LitElement', package: 'lit' };
      element.members = flattened(element.members.filter(isPublic));
      element.attributes = flattened(element.attributes);
      element.slots ??= [];
      // The analyzer also guesses events from `dispatchEvent`, by their first argument.
      element.events = element.events.filter(({ name }) => name?.startsWith('mcp-'));
      element.cssProperties = [...THEME, ...(element.cssProperties ?? [])];
      // The analyzer takes the local variables of private methods for the module's own.
      module.declarations = [element];
      const declaration = { name: element.name, module: module.path };
      module.exports = [
        { kind: 'js', name: element.name, declaration },
        { kind: 'custom-element-definition', name: element.tagName, declaration },
      ];
    }
  },
};

export default {
  globs: ['src/browser/*/element.ts', BASE],
  litelement: true,
  packagejson: false,
  plugins: [publicApi],
};
