// Makes apps wait with any change of size or display mode that could move a question to the user.
import { windowOf } from '../../ui/window.js';

const questions = new Set<Element>();

/** Keeps apps from resizing, and so from moving this element, until the signal aborts. */
export function holdLayout(question: Element, signal: AbortSignal): void {
  questions.add(question);
  signal.addEventListener('abort', () => questions.delete(question));
}

/**
 * A frame's own app waits for as long as the question is shown. Other apps wait only while the user
 * is at it, or one ignored question would freeze every app in a chat.
 */
export const isLayoutHeld = (iframe: Element): boolean =>
  [...questions].some(
    (question) =>
      question.getRootNode() === iframe.getRootNode() || question.matches(':hover, :focus-within'),
  );

/**
 * Runs in the first animation frame in which this app may move, and returns a function that cancels.
 * Frames come from the window that shows the app, since a hidden opener draws none.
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
