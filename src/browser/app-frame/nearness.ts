import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { windowOf } from '../ui/window.js';

/**
 * A frame loads inside the first margin and unloads outside the second, so it cannot flap.
 * A browser that has `scrollMargin` adds it to `rootMargin` at the viewport, which doubles both.
 */
const MARGINS = { near: '200px', kept: '800px' };

type Zone = keyof typeof MARGINS;
export type Loading = 'eager' | 'lazy' | 'auto';

const watchers = new WeakMap<Element, (zone: Zone, isInside: boolean) => void>();
/** All frames in a window share two observers, since a long chat has hundreds of frames. */
const observers = new WeakMap<Window, IntersectionObserver[]>();

function observersFor(element: Element): IntersectionObserver[] {
  const view = windowOf(element);
  if (!observers.has(view)) {
    const create = (zone: Zone): IntersectionObserver =>
      new view.IntersectionObserver(
        (entries) => {
          for (const { target, isIntersecting } of entries)
            watchers.get(target)?.(zone, isIntersecting);
        },
        { rootMargin: MARGINS[zone], scrollMargin: MARGINS[zone] } as IntersectionObserverInit,
      );
    observers.set(view, [create('near'), create('kept')]);
  }
  return observers.get(view)!;
}

/** Tracks whether a frame is near the viewport. With `loading="lazy"`, once near is always near. */
export class Nearness implements ReactiveController {
  readonly #host: ReactiveControllerHost & Element;
  #distance: 'unseen' | 'near' | 'far' = 'unseen';
  #observers: IntersectionObserver[] = [];

  constructor(host: ReactiveControllerHost & Element) {
    this.#host = host;
    host.addController(this);
  }

  isNear(loading: Loading | undefined): boolean {
    if (loading === 'auto') return this.#distance === 'near';
    return loading !== 'lazy' || this.#distance !== 'unseen';
  }

  watch(loading: Loading | undefined): void {
    if (!this.#host.isConnected) return;
    if (loading !== 'auto' && this.isNear(loading)) {
      this.#distance = 'near';
      return this.hostDisconnected();
    }
    if (this.#observers.length) return;
    watchers.set(this.#host, (zone, isInside) => {
      if (zone === 'near' && isInside) this.#moveTo('near');
      if (zone === 'kept' && !isInside && this.#distance === 'near') this.#moveTo('far');
    });
    this.#observers = observersFor(this.#host);
    for (const observer of this.#observers) observer.observe(this.#host);
  }

  hostDisconnected(): void {
    for (const observer of this.#observers) observer.unobserve(this.#host);
    this.#observers = [];
  }

  #moveTo(distance: 'near' | 'far'): void {
    this.#distance = distance;
    this.#host.requestUpdate();
  }
}
