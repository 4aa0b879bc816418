import { SRCDOC_BASE, type Problem } from '../messages.js';

type Report = (kind: Problem['kind'], subject?: string) => void;

/** Long enough for a framework to take down what it has drawn. */
const SETTLE_MS = 200;

/** Reports the things that fail in a sandbox without an error, or with one that misleads. */
export function watchForProblems(report: Report, appOrigin: string): void {
  const dialogs = { alert: undefined, print: undefined, confirm: false, prompt: null };
  for (const [name, answer] of Object.entries(dialogs)) {
    Reflect.set(window, name, () => {
      report('dialog', name);
      return answer;
    });
  }

  // A script's `error` event does not bubble, so listen in the capture phase.
  addEventListener(
    'error',
    ({ target }) => {
      if (!(target instanceof HTMLScriptElement)) return;
      const needsCors = target.type === 'module' || target.crossOrigin;
      report(needsCors ? 'module' : 'script', target.getAttribute('src') ?? '');
    },
    true,
  );

  if (location.protocol === 'about:') watchUrls(report, appOrigin);
}

const isBlank = (): boolean =>
  !document.body?.innerText.trim() &&
  !document.querySelector('canvas, svg, img, video, iframe, input');

/** No path can be resolved against `about:srcdoc`, so `new URL()` throws where it normally works. */
function watchUrls(report: Report, appOrigin: string): void {
  let thrown: Error | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const onUncaught = (error: unknown): void => {
    // In an opaque origin, WebKitGTK 2.50 does not say which error it was.
    if (!thrown || (error && error !== thrown)) return;
    clearTimeout(timer);
    timer = setTimeout(() => report(isBlank() ? 'blank' : 'url'), SETTLE_MS);
  };
  addEventListener('error', ({ error }) => onUncaught(error));
  addEventListener('unhandledrejection', ({ reason }) => onUncaught(reason));

  window.URL = new Proxy(URL, {
    construct(target, [url, base], newTarget): URL {
      const against = (other: unknown): URL => Reflect.construct(target, [url, other], newTarget);
      try {
        return against(base);
      } catch (cause) {
        if (!/^(about:|null$)/.test(String(base))) throw cause;
        if (appOrigin !== 'null') return against(appOrigin);
        // Bundled code resolves assets against `import.meta.url` at startup, which must not throw.
        if (String(base) === SRCDOC_BASE) return against('https://app.invalid');
        setTimeout(() => (thrown = undefined), SETTLE_MS);
        throw (thrown = new TypeError('This app has no URL. Its host must set sandbox-url.', {
          cause,
        }));
      }
    },
  });
}
