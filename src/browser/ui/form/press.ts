// A field loses the focus at mousedown elsewhere. If its error were drawn then, the button under
// the pointer would move before the mouse came up, and the click would be lost.

let press: Promise<void> | undefined;

function onMouseDown({ view }: MouseEvent): void {
  if (!view) return;
  press ??= new Promise((resolve) => {
    // A menu that opens takes the mouseup for itself. The timer lets the click come first.
    for (const type of ['mouseup', 'keydown'])
      view.addEventListener(type, () => setTimeout(resolve), { once: true, capture: true });
  }).then(() => (press = undefined));
}

/** For `focusin`. A document keeps only one such listener, however often it is added. */
export const watchPresses = ({ target }: Event): void =>
  (target as Element).ownerDocument.addEventListener('mousedown', onMouseDown, true);

/** Runs at once, or after the click that is under way. */
export const afterPress = (run: () => void): void => (press ? void press.then(run) : run());
