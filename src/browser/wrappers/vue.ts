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
  type ElementProps,
  type EventType,
  type ListenerName,
} from './element-props.js';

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
/** The props that `v-model` can bind. An event with a field of that name carries the new value. */
const MODELS = ['selected', 'values'];
/** The elements compare these by identity, so they must get the raw object, not Vue's proxy. */
const BY_IDENTITY = ['adapter', 'catalog', 'handlers'];

type Listeners<Types extends readonly EventType[]> = {
  [Type in Types[number] as ListenerName<Type>]?: (event: HTMLElementEventMap[Type]) => void;
};
type FrameListeners = Listeners<typeof FRAME_EVENTS>;
type CatalogListeners = Listeners<typeof CATALOG_EVENTS>;
type ServerListListeners = Listeners<typeof SERVER_LIST_EVENTS>;
type FormListeners = Listeners<typeof FORM_EVENTS>;

type Wrapper<Element, Props, Exposed = unknown> = new () => {
  $props: ElementProps<Element> & Props & PublicProps;
  /** The custom element. */
  $el: Element;
} & Exposed;

/** Each use of `wrap` is marked as pure, so a bundler drops an unused component and its element. */
function wrap(
  tag: string,
  elementClass: typeof LitElement,
  events: readonly string[],
  methods: readonly string[],
): unknown {
  define(tag, elementClass);
  // Reading `observedAttributes` makes Lit fill in `elementProperties`.
  void elementClass.observedAttributes;
  const declared = [...elementClass.elementProperties].map(([name, { type }]) => [
    name,
    { type: type === Boolean ? Boolean : null, default: undefined },
  ]);
  return defineComponent({
    name: pascal(tag),
    props: Object.fromEntries(declared) as Record<string, null>,
    emits: [...events, ...MODELS.map((name) => `update:${name}`)],
    setup(props, { emit, expose, slots }) {
      const element = shallowRef<LitElement>();
      // Props are assigned after mounting, not rendered, so that SSR and client markup match.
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

export const McpAppFrame = /* @__PURE__ */ wrap(
  'mcp-app-frame',
  FrameElement,
  FRAME_EVENTS,
  FRAME_METHODS,
) as Wrapper<FrameElement, FrameListeners, Pick<FrameElement, (typeof FRAME_METHODS)[number]>>;

export const McpToolCatalog = /* @__PURE__ */ wrap(
  'mcp-tool-catalog',
  CatalogElement,
  CATALOG_EVENTS,
  [],
) as Wrapper<
  CatalogElement,
  CatalogListeners & { 'onUpdate:selected'?: (selected: string) => void }
>;

export const McpServerList = /* @__PURE__ */ wrap(
  'mcp-server-list',
  ServerListElement,
  SERVER_LIST_EVENTS,
  [],
) as Wrapper<ServerListElement, ServerListListeners>;

export const McpToolForm = /* @__PURE__ */ wrap(
  'mcp-tool-form',
  FormElement,
  FORM_EVENTS,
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
