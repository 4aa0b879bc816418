/** Resolves against the document's base URL. On a backend, a relative URL needs `fallback`. */
export const absoluteUrl = (url: string | URL, fallback?: string): URL =>
  new URL(url, globalThis.document?.baseURI ?? globalThis.location?.href ?? fallback);
