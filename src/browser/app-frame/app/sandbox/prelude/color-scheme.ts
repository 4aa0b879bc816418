/**
 * Gives an app that declares no colour scheme the host's, which keeps it transparent and its
 * default text readable. Returns the function that changes it.
 */
export function followScheme(initial: string): (scheme: string) => void {
  const meta = document.createElement('meta');
  meta.name = 'color-scheme';
  let current = (meta.content = initial);
  document.head.append(meta);

  const apply = (scheme = current): void => {
    meta.content = current = scheme;
    if (document.readyState === 'loading') return;
    if (document.querySelectorAll('meta[name="color-scheme"]').length > 1) return meta.remove();
    // An app with its own light background expects dark default text.
    if (scheme === 'dark' && [document.documentElement, document.body].some(isPaintedLight)) {
      meta.content = 'light';
    }
  };
  addEventListener('DOMContentLoaded', () => apply());
  return apply;
}

function isPaintedLight(element: Element | null): boolean {
  const color = element ? getComputedStyle(element).backgroundColor : '';
  const channels = /^rgb\((\d+), (\d+), (\d+)\)/.exec(color)?.slice(1) ?? [];
  return channels.reduce((sum, channel) => sum + Number(channel), 0) > 460;
}
