const MARGIN = '200px';

const waiting = new WeakMap<Element, () => void>();
let observer: IntersectionObserver | undefined;

/** Calls back once, when the element comes near the viewport. Returns a function that cancels. */
export function whenNear(element: Element, onNear: () => void): () => void {
  // One observer serves a whole transcript.
  observer ??= new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) if (isIntersecting) waiting.get(target)?.();
    },
    { rootMargin: MARGIN, scrollMargin: MARGIN } as IntersectionObserverInit,
  );
  const cancel = (): void => {
    waiting.delete(element);
    observer?.unobserve(element);
  };
  waiting.set(element, () => {
    cancel();
    onNear();
  });
  observer.observe(element);
  return cancel;
}
