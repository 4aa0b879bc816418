// The page's side of every browser test: the kit, waiting, real input, and cleaning up.
import { expect } from '@open-wc/testing';
import { executeServerCommand } from '@web/test-runner-commands';

// The module bundle, or the library build when the runner has KIT_BUILD=library.
export * as kit from '/fixtures/mcp-web-components.js';

export const OTHER = await (await fetch('/fixtures/other')).json();

const mounted = [];
const uncaught = [];
addEventListener('unhandledrejection', ({ reason }) => uncaught.push(String(reason)));

afterEach(() => {
  for (const node of mounted.splice(0)) node.remove();
  scrollTo(0, 0);
  expect(uncaught.splice(0), 'uncaught errors').to.eql([]);
});

export function attach(node, parent = document.body) {
  mounted.push(node);
  parent.append(node);
  return node;
}

export const box = (style = '', parent) =>
  attach(Object.assign(document.createElement('div'), { style }), parent);

/** Resolves with the condition's first truthy value. */
export async function until(condition, timeoutMs = 15_000) {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (performance.now() > deadline) throw new Error(`Never came true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

export async function animationFrames(count) {
  for (let i = 0; i < count; i++) await new Promise(requestAnimationFrame);
}

export const rejection = (promise) =>
  promise.then(
    () => expect.fail('expected a rejection'),
    (error) => error,
  );

export function deferred() {
  const handle = {};
  handle.promise = new Promise((resolve, reject) => Object.assign(handle, { resolve, reject }));
  return handle;
}

const EVENTS =
  'ready resize display-mode tool-call tool-result log blocked traffic error close select';

/** Makes an element that records its events in `seen`, by name without the prefix. */
export function create(tag, properties, owner = document) {
  const element = Object.assign(owner.createElement(tag), properties, { seen: {} });
  for (const name of EVENTS.split(' ')) {
    element.seen[name] = [];
    element.addEventListener(`mcp-${name}`, (event) => element.seen[name].push(event));
  }
  return element;
}

/** What an element draws. A catalog's "Try it" is an element of its own inside it. */
export const $$ = (element, selector) =>
  [element, ...element.shadowRoot.querySelectorAll('mcp-tool-form')].flatMap(({ shadowRoot }) => [
    ...(shadowRoot?.querySelectorAll(selector) ?? []),
  ]);
export const $ = (element, selector) => $$(element, selector)[0] ?? null;
export const part = (element, name) => $(element, `[part~="${name}"]`);
export const textOf = (node) => node?.textContent.replace(/\s+/g, ' ').trim() ?? '';
export const button = (element, name) =>
  $$(element, 'button').find((each) => (each.getAttribute('aria-label') ?? textOf(each)) === name);

export const press = (key) => executeServerCommand('press', key);
export const type = (text) => executeServerCommand('type', text);

/** A real click, near the element's top left corner. */
export async function click(element) {
  element.scrollIntoView({ block: 'nearest' });
  await animationFrames(3);
  const { x, y } = element.getBoundingClientRect();
  await executeServerCommand('click', { x: Math.round(x + 12), y: Math.round(y + 12) });
}

export const fixtureUrl = (origin, path, query) =>
  `${origin}/fixtures/${path}?${new URLSearchParams(query)}`;

/** A same-origin page that is served with these headers and has loaded the kit. */
export async function servedPage(
  headers,
  script = '<script type="module" src="/fixtures/mcp-web-components.js"></script>',
) {
  // Ahead of the kit, which can break the policy while it loads.
  const html = `<!doctype html><script src="/fixtures/violations.js"></script><body>${script}`;
  const src = fixtureUrl(location.origin, 'page', { html, headers: JSON.stringify(headers) });
  const iframe = attach(
    Object.assign(document.createElement('iframe'), { src, width: 1000, height: 700 }),
  );
  await new Promise((resolve) => iframe.addEventListener('load', resolve));
  const page = iframe.contentWindow;
  await page.customElements.whenDefined('mcp-app-frame');
  return page;
}

export async function expectAccessible(element) {
  await import('axe-core/axe.min.js');
  const { violations } = await window.axe.run(element, { iframes: false });
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`),
  );
  expect(found).to.eql([]);
}
