// The properties that a catalog only hands to its form, and a form to its frame.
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

/** Inside a tag in a template, sets these properties on that element at each render. */
export const passOn = (options: FrameOptions, changes: FrameOptions = {}): unknown =>
  ref((element) => {
    if (!element) return;
    for (const name of NAMES) Reflect.set(element, name, changes[name] ?? options[name]);
    // Vue 3 changes an object in place, which looks unchanged to Lit.
    (element as McpAppFrame).requestUpdate();
  });
