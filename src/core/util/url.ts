/** Resolves a URL as the page would. On a backend, it must be absolute or have a `fallback` base. */
export const absoluteUrl = (url: string | URL, fallback?: string): URL =>
  new URL(url, globalThis.document?.baseURI ?? globalThis.location?.href ?? fallback);
