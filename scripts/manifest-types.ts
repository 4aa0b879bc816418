import type {
  CustomElement,
  CustomElementDeclaration,
  Package,
} from 'custom-elements-manifest/schema';

/** Each of the kit's elements has all of these lists. */
export type ElementDeclaration = CustomElementDeclaration &
  Required<
    Pick<CustomElement, 'tagName' | 'members' | 'attributes' | 'events' | 'slots' | 'cssParts'>
  > &
  Pick<CustomElement, 'cssProperties'>;

/** Each module of the manifest declares one element. */
export const elementsOf = ({ modules }: Package): ElementDeclaration[] =>
  modules.map(({ declarations }) => declarations?.[0] as ElementDeclaration);
