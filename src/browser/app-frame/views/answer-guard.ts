// Guards prompts against clickjacking: an app could move a button under the pointer, or replace the
// prompt just before a click. Buttons are "armed" only after the prompt has been still.
import { noChange, type ElementPart } from 'lit';
import { AsyncDirective, directive } from 'lit/async-directive.js';
import { windowOf } from '../../ui/window.js';
import { holdLayout } from '../app/layout-hold.js';

const STEADY_MS = 500;
/** The most that one animation frame adds to the wait, since a stalled page shows nothing. */
const MAX_FRAME_MS = 100;
const CORNER_INSET_PX = 3;
const ANSWER = '[data-answer]';

/** Watches one prompt, from when it is shown until the signal aborts. */
class Watch {
  readonly #container: Element;
  /** The prompt's position and visible corners at the last `#look`, as JSON to compare. */
  #picture = '';
  #steadyMs = 0;
  #lastFrameAt = Infinity;
  #armedAt = Infinity;
  #pressedAt: number | undefined;
  #hasTyped = false;
  /** The last press was Enter in one of the question's fields. */
  #isEnterInField = false;

  constructor(container: Element, signal: AbortSignal) {
    this.#container = container;
    const options = { capture: true, signal };
    for (const type of ['pointerdown', 'keydown']) {
      container.addEventListener(type, (event) => this.#onPress(event), options);
    }
    container.addEventListener('beforeinput', () => (this.#hasTyped = true), options);
    container.addEventListener('click', (event) => this.#onClick(event as MouseEvent), options);
    // Lit has yet to fill the container and put it in the page.
    queueMicrotask(() => {
      if (signal.aborted) return;
      const view = windowOf(container);
      const onFrame = (now: number): void => {
        if (signal.aborted) return;
        this.#onFrame(now);
        view.requestAnimationFrame(onFrame);
      };
      view.document.addEventListener('visibilitychange', () => this.#disarm(), options);
      view.requestAnimationFrame(onFrame);
      this.#look();
    });
  }

  #onFrame(now: number): void {
    this.#steadyMs += Math.max(0, Math.min(now - this.#lastFrameAt, MAX_FRAME_MS));
    this.#lastFrameAt = now;
    if (this.#steadyMs >= STEADY_MS) this.#armedAt = Math.min(this.#armedAt, now);
    this.#look();
  }

  #disarm(): void {
    this.#steadyMs = 0;
    this.#armedAt = this.#lastFrameAt = Infinity;
  }

  /** Starts the wait again if anything has moved, or been covered or uncovered. */
  #look(): void {
    const container = this.#container;
    const answers = [...container.querySelectorAll(ANSWER)];
    const corners = [container, ...answers].map((each) => visibleCorners(each, container));
    const picture = JSON.stringify([corners, answers.map(boxOf), placeOf(container)]);
    if (picture !== this.#picture) this.#disarm();
    this.#picture = picture;
    for (const [index, answer] of answers.entries()) {
      const isArmed = this.#armedAt < Infinity && corners[index + 1]!.includes(true);
      const disabled = isArmed ? null : 'true';
      if (answer.ariaDisabled !== disabled) answer.ariaDisabled = disabled;
      if (isArmed) container.toggleAttribute('data-settled', true);
    }
  }

  #onPress(event: Event): void {
    const { key, repeat } = event as Partial<KeyboardEvent>;
    this.#isEnterInField = key === 'Enter' && !repeat && !(event.target as Element).closest(ANSWER);
    if (key && key !== 'Enter' && key !== ' ') return;
    // An auto-repeating key may have gone down before the prompt appeared, so it does not count.
    this.#pressedAt = repeat ? -Infinity : event.timeStamp;
  }

  #onClick(event: MouseEvent): void {
    // Assistive technology can click with no `pointerdown` or `keydown` before it.
    const pressedAt = this.#pressedAt ?? event.timeStamp;
    this.#pressedAt = undefined;
    const answer = (event.target as Element).closest(ANSWER);
    if (!answer) return;
    this.#look();
    // Enter after typing in a field is deliberate, so it counts even if the button has moved.
    if (this.#isEnterInField && this.#hasTyped && !event.detail) return;
    // An untrusted click can come only from the host page's own script, so it is allowed.
    const isConsidered = !event.isTrusted || (!answer.ariaDisabled && pressedAt >= this.#armedAt);
    // The second click of a double click was aimed at whatever the first one hit.
    if (isConsidered && event.detail < 2) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (this.#isEnterInField) answer.scrollIntoView({ block: 'nearest' });
    // An early click restarts the wait, so that steady tapping, as in a game, never gives an answer.
    this.#disarm();
  }
}

const boxOf = (element: Element): number[] => {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return [left, top, right, bottom].map(Math.round);
};

/** Includes the same-origin iframes around the page, because an app can scroll those too. */
const placeOf = (element: Element | null): number[] =>
  element ? [...boxOf(element), ...placeOf(windowOf(element).frameElement)] : [];

/** Which corners are in the viewport with nothing over them, such as another app's pip. */
function visibleCorners(element: Element, container: Element): boolean[] {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return [left + CORNER_INSET_PX, right - CORNER_INSET_PX].flatMap((x) =>
    [top + CORNER_INSET_PX, bottom - CORNER_INSET_PX].map((y) => isOnTop(container, x, y)),
  );
}

/** Checks each enclosing root: a shadow root in Firefox 153 ignores what covers it from outside. */
function isOnTop(element: Element, x: number, y: number): boolean {
  const root = element.getRootNode() as Partial<ShadowRoot>;
  const hit = root.elementFromPoint?.(x, y) ?? null;
  return element.contains(hit) && (!root.host || isOnTop(root.host, x, y));
}

class AnswerGuard extends AsyncDirective {
  #container: Element | undefined;
  #question: object | undefined;
  #watching: AbortController | undefined;

  override update({ element }: ElementPart, [question]: [object]): typeof noChange {
    this.#container = element;
    return this.render(question);
  }

  render(question: object): typeof noChange {
    const isNew = question !== this.#question;
    this.#question = question;
    if (isNew && this.isConnected) this.reconnected();
    return noChange;
  }

  protected override reconnected(): void {
    this.disconnected();
    const { signal } = (this.#watching = new AbortController());
    new Watch(this.#container!, signal);
    holdLayout(this.#container!, signal);
  }

  protected override disconnected(): void {
    this.#watching?.abort();
  }
}

/**
 * Guards the buttons marked `data-answer` in a container: `<div ${answerGuard(question)}>`. They
 * carry `aria-disabled`, and ignore a click, until the container has been in view and at rest for a
 * moment with the same `question`. The container gets `data-settled` when that first happens.
 */
export const answerGuard = directive(AnswerGuard);
