const hexOf = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

/** An id that nobody can guess. `randomUUID` would need a page on https. */
export const randomId = (): string => hexOf(crypto.getRandomValues(new Uint8Array(16)));

export async function sha256(value: unknown): Promise<string> {
  const bytes = new TextEncoder().encode(JSON.stringify(value));
  return hexOf(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)));
}
