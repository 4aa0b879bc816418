/** Reads an attribute as JSON. Other text is kept, so that the property's reader can report it. */
export function jsonAttribute(text: string | null): unknown {
  try {
    return JSON.parse(text!) ?? undefined;
  } catch {
    return text;
  }
}
