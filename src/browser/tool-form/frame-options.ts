// The properties that the catalog passes through to its form, and a form to its frame.
import { ref } from 'lit/directives/ref.js';
import type { McpAppFrame } from '../app-frame/element.js';

const NAMES = [
  'confirm',
  'handlers',
  'hostInfo',
  'strings',
  'theme',
  'sandboxUrl',
  'strictCsp',
  'allowDomains',
  'allowPermissions',
] as const;

export type FrameOptions = Pick<McpAppFrame, (typeof NAMES)[number]>;

/** A Lit element directive that copies these properties onto its element at each render. */
export const passOn = (options: FrameOptions, changes: FrameOptions = {}): unknown =>
  ref((element) => {
    if (!element) return;
    for (const name of NAMES) Reflect.set(element, name, changes[name] ?? options[name]);
    // Vue 3 mutates objects in place, which Lit does not see as a change, so force an update.
    (element as McpAppFrame).requestUpdate();
  });
