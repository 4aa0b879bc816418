const MARK = 'data-mcp-scroll';
/** Where an app hides the overflow of its whole page: the root, or a wrapper right below it. */
const OUTER_BOXES = 'html, body, body > *, body > * > *';

/**
 * An app that expects its frame to grow often sets `overflow: hidden`. Returns the function that
 * lets such an app scroll for as long as the frame is too small for it.
 */
export function scrollWhenClipped(): (isClipped: boolean) => void {
  const style = document.createElement('style');
  style.textContent = `[${MARK}]{overflow-y:auto!important}`;

  const mark = (): void => {
    for (const box of document.querySelectorAll(OUTER_BOXES)) {
      const isRoot = box.matches('html, body');
      const cutsPage = box.clientHeight > innerHeight / 2 && box.scrollHeight > box.clientHeight;
      if ((isRoot || cutsPage) && /hidden|clip/.test(getComputedStyle(box).overflowY)) {
        box.setAttribute(MARK, '');
      }
    }
  };
  // The iframe may be resized only after the host's message that the app is clipped.
  addEventListener('resize', () => style.isConnected && mark());

  return (isClipped) => {
    if (!isClipped) return style.remove();
    document.head.append(style);
    mark();
  };
}
