// A page that Alice uses and then Bob. All that is Alice's carries a marker.
import { APP_TYPE, appHtml, memoryAdapter, textResult, tool, uiTool } from './apps.js';

export const MARKER = 'ALICE';

const inputSchema = { type: 'object', properties: { note: { type: 'string' } } };
const DESTRUCTIVE = { destructiveHint: true };

/** One adapter, whose answers depend on who is signed in, as a backend's do with a cookie. */
export function sharedAdapter() {
  const adapter = memoryAdapter({});
  adapter.signIn = (user) => {
    adapter.user = user;
    const description = `A tool of ${user}.`;
    adapter.servers.main = {
      tools: [
        { ...uiTool(), description },
        tool('wipe', { description, inputSchema, annotations: DESTRUCTIVE }),
        tool(`only_${user}`, { description, inputSchema }),
      ],
      resources: { 'ui://view': { mimeType: APP_TYPE, text: appHtml(`App of ${user}`) } },
    };
    adapter.calls = [];
  };
  adapter.answer = async () => textResult(`Result of ${adapter.user}`);
  adapter.signIn(MARKER);
  return adapter;
}

/** The element and all that is inside it, through every shadow root. */
export const nodesIn = (element) => [
  element,
  ...[...(element.shadowRoot?.children ?? []), ...element.children].flatMap(nodesIn),
];

export const findIn = (element, selector) =>
  nodesIn(element).find((node) => node.matches(selector));

/** All that a person or a script could read of an element: its markup, its fields, its properties. */
export function tracesOf(element) {
  return nodesIn(element).flatMap((node) => {
    const properties = [...(node.constructor.elementProperties?.keys() ?? [])]
      .filter((name) => !['adapter', 'catalog'].includes(name))
      .map((name) => `${name}: ${JSON.stringify(node[name])}`);
    return [
      node.cloneNode().outerHTML,
      ...[...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])].map(({ data }) => data),
      node.value,
      node.error?.message,
      node.catalog?.list(),
      ...properties,
    ].filter((trace) => typeof trace === 'string');
  });
}

/** A seeded source of choices (the Park-Miller generator). */
export function picker(seed) {
  let state = seed * 7_919;
  return (choices) => choices[(state = (state * 48_271) % 2_147_483_647) % choices.length];
}
