// Converters from an attribute's text to its property's value.

/** Reads a boolean attribute. "false" turns it off, since that is what Svelte 5 writes for `false`. */
export const flag = (value: string | null): boolean => value !== null && value !== 'false';

/** Reads an attribute as JSON. Other text is kept, so that the property's reader can report it. */
export function jsonAttribute(text: string | null): unknown {
  try {
    return JSON.parse(text!) ?? undefined;
  } catch {
    return text;
  }
}
