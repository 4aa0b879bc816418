// What the React and Vue components both need to know of the elements.
import type { LitElement } from 'lit';

type OwnKey<Element> = Exclude<keyof Element, keyof LitElement | 'state' | 'error'>;

/** The properties that a page may set on one of the elements. */
export type ElementProps<Element> = {
  [
    Key in OwnKey<Element> as Element[Key] extends (...args: never[]) => unknown ? never : Key
  ]?: Element[Key];
};

type Dashed<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `-${Lowercase<First>}`}${Dashed<Rest>}`
  : '';

/** The props of a plain tag: `ElementProps`, plus a dashed attribute for each non-object one. */
export type BareTagProps<Element> = ElementProps<Element> & {
  [
    Key in keyof ElementProps<Element> as NonNullable<ElementProps<Element>[Key]> extends object
      ? never
      : Dashed<Key>
  ]?:
    ElementProps<Element>[Key] | (number extends ElementProps<Element>[Key] ? `${number}` : never);
};

export const FRAME_EVENTS = [
  'mcp-ready',
  'mcp-resize',
  'mcp-display-mode',
  'mcp-tool-call',
  'mcp-tool-result',
  'mcp-row-select',
  'mcp-log',
  'mcp-blocked',
  'mcp-app-tools-change',
  'mcp-traffic',
  'mcp-error',
  'mcp-close',
] as const;
export const CATALOG_EVENTS = [...FRAME_EVENTS, 'mcp-select', 'mcp-open'] as const;
export const FORM_EVENTS = [...FRAME_EVENTS, 'mcp-input'] as const;
export const SERVER_LIST_EVENTS = ['mcp-servers-change', 'mcp-error'] as const;

export type EventType = keyof HTMLElementEventMap;

type Pascal<Name extends string> = Name extends `${infer Head}-${infer Tail}`
  ? `${Capitalize<Head>}${Pascal<Tail>}`
  : Capitalize<Name>;

/** `mcp-tool-call` becomes `McpToolCall`. */
export const pascal = (name: string): string =>
  name.replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase());

export type ListenerName<Type extends EventType> = `on${Pascal<Type>}`;
