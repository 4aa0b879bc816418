/**
 * A click listener for the panel. The first click of a double click may add or remove a row, and
 * the second would then land on whatever has moved under the pointer.
 */
export function doubleClickGuard(): EventListenerObject & AddEventListenerOptions {
  let first: EventTarget | null = null;
  return {
    capture: true,
    handleEvent(event: MouseEvent) {
      if (event.detail === 1) first = event.target;
      // A label passes its click on to its field.
      const isSame =
        first === event.target ||
        (first as Element | null)?.closest('label')?.control === event.target;
      if (event.detail <= 1 || isSame) return;
      event.preventDefault();
      event.stopPropagation();
    },
  };
}
