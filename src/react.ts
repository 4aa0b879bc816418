'use client';

import { createComponent, type EventName } from '@lit/react';
import * as React from 'react';
import { McpAppFrame as FrameElement } from './app-frame/index.js';
import { sameJson } from './core/json.js';
import { McpServerList as ServerListElement } from './server-list/index.js';
import { McpToolCatalog as CatalogElement } from './tool-catalog/index.js';
import { McpToolForm as FormElement } from './tool-form/index.js';
import type { BareTagProps } from './ui/element-props.js';

const event = <Type extends keyof HTMLElementEventMap>(
  type: Type,
): EventName<HTMLElementEventMap[Type]> => type as string as EventName<HTMLElementEventMap[Type]>;

const frameEvents = {
  onMcpReady: event('mcp-ready'),
  onMcpResize: event('mcp-resize'),
  onMcpDisplayMode: event('mcp-display-mode'),
  onMcpToolCall: event('mcp-tool-call'),
  onMcpToolResult: event('mcp-tool-result'),
  onMcpRowSelect: event('mcp-row-select'),
  onMcpLog: event('mcp-log'),
  onMcpBlocked: event('mcp-blocked'),
  onMcpAppToolsChange: event('mcp-app-tools-change'),
  onMcpTraffic: event('mcp-traffic'),
  onMcpError: event('mcp-error'),
  onMcpClose: event('mcp-close'),
};

/** React 18 warns of a layout effect on the server. */
const useClientEffect = typeof document === 'undefined' ? React.useEffect : React.useLayoutEffect;

/**
 * `@lit/react` assigns every prop on every render, which would undo what the user has changed
 * and hand an old result to a new call.
 * These props are assigned only when their own value changes.
 */
function withSharedProps<Component extends React.ElementType>(
  Base: Component,
  names: string[],
  isSame: (a: unknown, b: unknown) => boolean = Object.is,
): Component {
  const Wrapper = React.forwardRef<object, Record<string, unknown>>((props, ref) => {
    const element = React.useRef<object>(null);
    const assigned = React.useRef<Record<string, unknown>>({});
    React.useImperativeHandle(ref, () => element.current!, []);
    useClientEffect(() => {
      for (const name of names) {
        if (isSame(props[name], assigned.current[name])) continue;
        Reflect.set(element.current!, name, (assigned.current[name] = props[name]));
      }
    });
    const rest = Object.entries(props).filter(([name]) => !names.includes(name));
    return React.createElement(Base, { ...Object.fromEntries(rest), ref: element });
  });
  Wrapper.displayName = (Base as React.FunctionComponent).displayName;
  return Wrapper as unknown as Component;
}

export const McpAppFrame = withSharedProps(
  createComponent({
    react: React,
    tagName: 'mcp-app-frame',
    displayName: 'McpAppFrame',
    elementClass: FrameElement,
    events: frameEvents,
  }),
  [
    'displayMode',
    'toolInput',
    'toolInputPartial',
    'toolResult',
    'toolCancelled',
    'toolError',
    'toolProgress',
    'viewState',
  ],
);

export const McpToolCatalog = withSharedProps(
  createComponent({
    react: React,
    tagName: 'mcp-tool-catalog',
    displayName: 'McpToolCatalog',
    elementClass: CatalogElement,
    events: { ...frameEvents, onMcpSelect: event('mcp-select'), onMcpOpen: event('mcp-open') },
  }),
  ['selected', 'query'],
);

export const McpServerList = createComponent({
  react: React,
  tagName: 'mcp-server-list',
  displayName: 'McpServerList',
  elementClass: ServerListElement,
  events: { onMcpServersChange: event('mcp-servers-change'), onMcpError: event('mcp-error') },
});

export const McpToolForm = withSharedProps(
  createComponent({
    react: React,
    tagName: 'mcp-tool-form',
    displayName: 'McpToolForm',
    elementClass: FormElement,
    events: { ...frameEvents, onMcpInput: event('mcp-input') },
  }),
  ['values'],
  // An object that is written in the JSX is a new one on each render.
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
