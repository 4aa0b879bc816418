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

/** Those properties, and the attributes of the ones that have any. */
export type BareTagProps<Element> = ElementProps<Element> & {
  [
    Key in keyof ElementProps<Element> as NonNullable<ElementProps<Element>[Key]> extends object
      ? never
      : Dashed<Key>
  ]?:
    ElementProps<Element>[Key] | (number extends ElementProps<Element>[Key] ? `${number}` : never);
};
