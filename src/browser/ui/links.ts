/** The normalised URL, if it is absolute and has one of these protocols. */
export function safeUrl(url: unknown, protocols = ['http:', 'https:']): string | undefined {
  if (typeof url !== 'string' || !URL.canParse(url)) return undefined;
  const { protocol, href } = new URL(url);
  return protocols.includes(protocol) ? href : undefined;
}
