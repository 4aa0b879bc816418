// Converters from an attribute's text to its property's value.

/** Reads a boolean attribute. "false" turns it off, since Svelte 5 writes that for `false`. */
export const flag = (value: string | null): boolean => value !== null && value !== 'false';

/** Parses an attribute as JSON. Invalid JSON stays a string, for later validation to report. */
export function jsonAttribute(text: string | null): unknown {
  try {
    return JSON.parse(text!) ?? undefined;
  } catch {
    return text;
  }
}
