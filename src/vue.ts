import type { LitElement } from 'lit';
import {
  defineComponent,
  h,
  onMounted,
  shallowRef,
  toRaw,
  watch,
  type DefineComponent,
  type HTMLAttributes,
  type PublicProps,
} from 'vue';
import { McpAppFrame as FrameElement } from './app-frame/index.js';
import { sameJson } from './core/json.js';
import { McpServerList as ServerListElement } from './server-list/index.js';
import { McpToolCatalog as CatalogElement } from './tool-catalog/index.js';
import { McpToolForm as FormElement } from './tool-form/index.js';
import type { BareTagProps, ElementProps } from './ui/element-props.js';

const FRAME_EVENTS = [
  'mcp-ready',
  'mcp-resize',
  'mcp-display-mode',
  'mcp-tool-call',
  'mcp-tool-result',
  'mcp-row-select',
  'mcp-log',
  'mcp-blocked',
  'mcp-app-tools-change',
  'mcp-traffic',
  'mcp-error',
  'mcp-close',
] as const;
/** Both have `selected`. */
const SELECTION_EVENTS = ['mcp-select', 'mcp-open'] as const;
const SERVER_LIST_EVENTS = ['mcp-servers-change', 'mcp-error'] as const;
const FRAME_METHODS = [
  'call',
  'cancel',
  'close',
  'reload',
  'elicit',
  'requestApproval',
  'listAppTools',
  'callAppTool',
] as const;
const FORM_METHODS = ['submit', 'reset'] as const;
/** The props that `v-model` can bind. An event that has one of them reports its new value. */
const MODELS = ['selected', 'values'];
/** Compared by identity, so the element must get the object and not its proxy. */
const BY_IDENTITY = ['adapter', 'catalog', 'handlers'];

type Camel<Name> = Name extends `${infer Head}-${infer Tail}`
  ? `${Capitalize<Head>}${Camel<Tail>}`
  : Capitalize<Name & string>;

type Listeners<Type extends keyof HTMLElementEventMap> = {
  [Key in Type as `on${Camel<Key>}`]?: (event: HTMLElementEventMap[Key]) => void;
};
type FrameListeners = Listeners<(typeof FRAME_EVENTS)[number]>;
type CatalogListeners = FrameListeners & Listeners<(typeof SELECTION_EVENTS)[number]>;
type ServerListListeners = Listeners<(typeof SERVER_LIST_EVENTS)[number]>;
type FormListeners = FrameListeners & Listeners<'mcp-input'>;

type Wrapper<Element, Props, Exposed = unknown> = new () => {
  $props: ElementProps<Element> & Props & PublicProps;
  /** The custom element. */
  $el: Element;
} & Exposed;

function wrap(
  tag: string,
  elementClass: typeof LitElement,
  events: readonly string[],
  methods: readonly string[],
): unknown {
  // Reading the attributes makes Lit finish its list of properties.
  void elementClass.observedAttributes;
  const declared = [...elementClass.elementProperties].map(([name, { type }]) => [
    name,
    { type: type === Boolean ? Boolean : null, default: undefined },
  ]);
  return defineComponent({
    name: tag.replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase()),
    props: Object.fromEntries(declared) as Record<string, null>,
    emits: [...events, ...MODELS.map((name) => `update:${name}`)],
    setup(props, { emit, expose, slots }) {
      const element = shallowRef<LitElement>();
      // Props are assigned and not rendered, so the server's markup and the client's are the same.
      onMounted(() => {
        const target = element.value!;
        for (const name of Object.keys(props)) {
          const deep = !BY_IDENTITY.includes(name);
          const assign = (value: unknown, last?: unknown): void => {
            // An object that is written in a template is a new one on each render.
            if (name === 'values' && value !== last && sameJson(value, last)) return;
            Reflect.set(target, name, deep ? value : toRaw(value));
            // An object that was changed in place looks unchanged to Lit.
            target.requestUpdate();
          };
          if (props[name] !== undefined) assign(props[name]);
          watch(() => props[name], assign, { deep });
        }
        for (const type of events) {
          target.addEventListener(type, (event) => {
            for (const name of MODELS)
              if (name in event) emit(`update:${name}`, Reflect.get(event, name));
            emit(type, event);
          });
        }
      });
      const forward =
        (name: string) =>
        (...args: unknown[]): unknown =>
          Reflect.apply(Reflect.get(element.value!, name) as () => unknown, element.value, args);
      expose(Object.fromEntries(methods.map((name) => [name, forward(name)])));
      return () =>
        h(
          tag,
          { ref: element },
          Object.entries(slots).map(([name, slot]) =>
            name === 'default' ? slot?.() : h('div', { slot: name }, slot?.()),
          ),
        );
    },
  });
}

export const McpAppFrame = wrap(
  'mcp-app-frame',
  FrameElement,
  FRAME_EVENTS,
  FRAME_METHODS,
) as Wrapper<FrameElement, FrameListeners, Pick<FrameElement, (typeof FRAME_METHODS)[number]>>;

export const McpToolCatalog = wrap(
  'mcp-tool-catalog',
  CatalogElement,
  [...FRAME_EVENTS, ...SELECTION_EVENTS],
  [],
) as Wrapper<
  CatalogElement,
  CatalogListeners & { 'onUpdate:selected'?: (selected: string) => void }
>;

export const McpServerList = wrap(
  'mcp-server-list',
  ServerListElement,
  SERVER_LIST_EVENTS,
  [],
) as Wrapper<ServerListElement, ServerListListeners>;

export const McpToolForm = wrap(
  'mcp-tool-form',
  FormElement,
  [...FRAME_EVENTS, 'mcp-input'],
  FORM_METHODS,
) as Wrapper<
  FormElement,
  FormListeners & { 'onUpdate:values'?: (values: Record<string, unknown>) => void },
  Pick<FormElement, (typeof FORM_METHODS)[number]>
>;

declare module 'vue' {
  interface GlobalComponents {
    'mcp-app-frame': DefineComponent<BareTagProps<FrameElement> & FrameListeners & HTMLAttributes>;
    'mcp-server-list': DefineComponent<
      BareTagProps<ServerListElement> & ServerListListeners & HTMLAttributes
    >;
    'mcp-tool-form': DefineComponent<BareTagProps<FormElement> & FormListeners & HTMLAttributes>;
    'mcp-tool-catalog': DefineComponent<
      BareTagProps<CatalogElement> & CatalogListeners & HTMLAttributes
    >;
  }
}
