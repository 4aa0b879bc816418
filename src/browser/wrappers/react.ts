import { createComponent, type EventName, type ReactWebComponent } from '@lit/react';
import * as React from 'react';
import { sameJson } from '../../core/util/json.js';
import { McpAppFrame as FrameElement } from '../app-frame/element.js';
import { McpServerList as ServerListElement } from '../server-list/element.js';
import { McpToolCatalog as CatalogElement } from '../tool-catalog/element.js';
import { McpToolForm as FormElement } from '../tool-form/element.js';
import { define } from '../ui/define.js';
import {
  CATALOG_EVENTS,
  FORM_EVENTS,
  FRAME_EVENTS,
  SERVER_LIST_EVENTS,
  pascal,
  type BareTagProps,
  type EventType,
  type ListenerName,
} from './element-props.js';

type Events<Type extends EventType> = {
  [Each in Type as ListenerName<Each>]: EventName<HTMLElementEventMap[Each]>;
};

/** React 18 warns of a layout effect on the server. */
const useClientEffect = typeof document === 'undefined' ? React.useEffect : React.useLayoutEffect;

/**
 * Each use of `wrap` is marked as pure, so that a bundler drops an unused component and its
 * element. `@lit/react` 1.0 assigns every prop on every render, which would undo the user's changes
 * and give an old result to a new tool call. So `sharedProps`, which the element also changes, are
 * assigned only when the prop changes.
 */
function wrap<Element extends HTMLElement, Type extends EventType>(
  tagName: string,
  elementClass: new () => Element,
  types: readonly Type[],
  sharedProps: string[] = [],
  isSame: (a: unknown, b: unknown) => boolean = Object.is,
): ReactWebComponent<Element, Events<Type>> {
  define(tagName, elementClass);
  const events = Object.fromEntries(types.map((type) => [`on${pascal(type)}`, type]));
  const Base: React.ElementType = createComponent({ react: React, tagName, elementClass, events });
  const Wrapper = React.forwardRef<object, Record<string, unknown>>((props, ref) => {
    const element = React.useRef<object>(null);
    const assigned = React.useRef<Record<string, unknown>>({});
    React.useImperativeHandle(ref, () => element.current!, []);
    useClientEffect(() => {
      for (const name of sharedProps) {
        if (isSame(props[name], assigned.current[name])) continue;
        Reflect.set(element.current!, name, (assigned.current[name] = props[name]));
      }
    });
    const rest = Object.entries(props).filter(([name]) => !sharedProps.includes(name));
    return React.createElement(Base, { ...Object.fromEntries(rest), ref: element });
  });
  Wrapper.displayName = pascal(tagName);
  return Wrapper as unknown as ReactWebComponent<Element, Events<Type>>;
}

export const McpAppFrame = /* @__PURE__ */ wrap('mcp-app-frame', FrameElement, FRAME_EVENTS, [
  'displayMode',
  'toolInput',
  'toolInputPartial',
  'toolResult',
  'toolCancelled',
  'toolError',
  'toolProgress',
  'viewState',
]);

export const McpToolCatalog = /* @__PURE__ */ wrap(
  'mcp-tool-catalog',
  CatalogElement,
  CATALOG_EVENTS,
  ['selected', 'query'],
);

export const McpServerList = /* @__PURE__ */ wrap(
  'mcp-server-list',
  ServerListElement,
  SERVER_LIST_EVENTS,
);

export const McpToolForm = /* @__PURE__ */ wrap(
  'mcp-tool-form',
  FormElement,
  FORM_EVENTS,
  ['values'],
  // Compare by value, since an object literal in JSX is a new object on each render.
  sameJson,
);

export type {
  ServerListElement as McpServerListElement,
  FormElement as McpToolFormElement,
  CatalogElement as McpToolCatalogElement,
  FrameElement as McpAppFrameElement,
};

type TagProps<Element> = React.DetailedHTMLProps<React.HTMLAttributes<Element>, Element> &
  BareTagProps<Element>;

declare module 'react' {
  // eslint-disable-next-line @typescript-eslint/no-namespace
  namespace JSX {
    interface IntrinsicElements {
      'mcp-app-frame': TagProps<FrameElement>;
      'mcp-server-list': TagProps<ServerListElement>;
      'mcp-tool-catalog': TagProps<CatalogElement>;
      'mcp-tool-form': TagProps<FormElement>;
    }
  }
}
