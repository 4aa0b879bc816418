// Delays apps' resizes and display mode changes while a consent prompt or elicitation is shown, so
// that an app cannot move the prompt's buttons under the pointer.
import { windowOf } from '../../ui/window.js';

const questions = new Set<Element>();

/** Keeps apps from resizing, and so from moving this element, until the signal aborts. */
export function holdLayout(question: Element, signal: AbortSignal): void {
  questions.add(question);
  signal.addEventListener('abort', () => questions.delete(question));
}

/**
 * A prompt holds its own frame's app for as long as it is shown. It holds other apps only while it
 * has hover or focus, or one ignored prompt would freeze every app in a chat.
 */
export const isLayoutHeld = (iframe: Element): boolean =>
  [...questions].some(
    (question) =>
      question.getRootNode() === iframe.getRootNode() || question.matches(':hover, :focus-within'),
  );

/**
 * Runs `run` in the first animation frame with no layout hold, and returns a function that cancels.
 * It uses the iframe's own window, because a pop-out's hidden opener gets no animation frames.
 */
export function nextFreeFrame(iframe: Element, run: () => void): () => void {
  const view = windowOf(iframe);
  const attempt = (): void => {
    if (isLayoutHeld(iframe)) id = view.requestAnimationFrame(attempt);
    else run();
  };
  let id = view.requestAnimationFrame(attempt);
  return () => view.cancelAnimationFrame(id);
}
