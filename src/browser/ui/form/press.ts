// A field loses the focus at mousedown elsewhere. If its error were drawn then, the button under
// the pointer would move before the mouse came up, and the click would be lost.

let press: Promise<void> | undefined;

function onMouseDown({ view }: MouseEvent): void {
  if (!view) return;
  press ??= new Promise((resolve) => {
    // An opening `<select>` swallows the mouseup, hence keydown. The timer lets `click` fire first.
    for (const type of ['mouseup', 'keydown'])
      view.addEventListener(type, () => setTimeout(resolve), { once: true, capture: true });
  }).then(() => (press = undefined));
}

/** A `focusin` handler. Repeats are harmless, since the DOM ignores a duplicate listener. */
export const watchPresses = ({ target }: Event): void =>
  (target as Element).ownerDocument.addEventListener('mousedown', onMouseDown, true);

/** Runs at once, or after the click that is under way. */
export const afterPress = (run: () => void): void => (press ? void press.then(run) : run());
