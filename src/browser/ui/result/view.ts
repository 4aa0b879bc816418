// A tool's result without an app. It is drawn as text at once, so that it is there for `mcp-ready`
// and stays if a script fails to load. A table or rendered Markdown then replaces the text.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { html, nothing, type TemplateResult } from 'lit';
import { classMap } from 'lit/directives/class-map.js';
import { messageOf, toUiError, type McpUiError } from '../../../core/errors.js';
import {
  asArray,
  asRecord,
  asString,
  isRecord,
  sameJson,
  type JsonObject,
} from '../../../core/util/json.js';
import { onDemand } from '../../../core/util/on-demand.js';
import { bytesFromBase64, clip } from '../../../core/util/text.js';
import { errorView } from '../error-view.js';
import { fileNameOf, saveFile } from '../files.js';
import { safeUrl } from '../links.js';
import type { StringKey, Translate } from '../strings.js';
import type { MainTable, Rendition, ResultRendition } from './rendition.js';
import { isLong, kindOf, type TextKind } from './text-kind.js';
import { hasOwnData } from './wrapping.js';

const loadForResult = onDemand('resultRendition', () => import('./data.js'));
const loadForJson = onDemand('jsonRendition', () => import('./data.js'));
const loadForProse = onDemand('proseRendition', () => import('./prose.js'));
const loadSchemaCheck = onDemand('checkOutput', () => import('../../../core/schema/mismatch.js'));

const TEXT_PORTION = 20_000;
const BLOCK_PORTION = 50;
/** The most rich views for one result, so that fifty tables are not drawn at once. */
const MAX_RENDITIONS = 10;
const LABEL_CHARS = 500;
const TEXT_TYPE = /^text\/|[/+](json|xml|yaml)\s*(;|$)/i;

/** Reads a resource of the server that the result came from. */
export type ResourceReader = (uri: string) => Promise<unknown>;

/** The view's state for one result. It is reset when the result changes. */
interface Memory {
  /** For each text or block list, one more than the number of clicks on its "Show more". */
  portions: Map<unknown, number>;
  /** Blobs that turned out not to be base64, and are shown as they came. */
  broken: Set<unknown>;
  /** The text of each JSON value and each decoded blob. */
  texts: Map<unknown, string>;
  /** The `resource_link` blocks that the user has opened, with what was read. */
  opened: Map<unknown, 'loading' | McpUiError | JsonObject[]>;
  renditions: Map<unknown, 'loading' | Rendition | undefined>;
}

const newMemory = (): Memory => ({
  portions: new Map(),
  broken: new Set(),
  texts: new Map(),
  opened: new Map(),
  renditions: new Map(),
});

export interface ResultOptions {
  t: Translate;
  read?: ResourceReader;
  /** The tool's `outputSchema`. */
  schema?: unknown;
  mainTable?: MainTable;
}

export class ResultView {
  readonly #onChange: () => void;
  /** Receives warnings that are for the developer, not the user. */
  readonly #warn: (message: string) => void;
  #result: CallToolResult | undefined;
  #schema: unknown;
  #read: ResourceReader | undefined;
  /** The main table's settings, and the data view or text block that they apply to. */
  #main: { table?: MainTable; owner?: unknown } = {};
  #memory = newMemory();

  constructor(onChange: () => void, warn: (message: string) => void) {
    this.#onChange = onChange;
    this.#warn = warn;
  }

  render(result: CallToolResult | undefined, options: ResultOptions): unknown {
    const { t, read, schema, mainTable } = options;
    this.#read = read;
    if (result !== this.#result || !sameJson(schema, this.#schema)) {
      [this.#result, this.#schema, this.#memory] = [result, schema, newMemory()];
      if (result && schema && !result.isError) void this.#check(result, schema);
    }
    if (!result) return nothing;
    const { content, isError } = result;
    const isStructured = hasOwnData(result);
    const whole =
      isStructured || (content.length > 1 && content.slice(0, 2).every(isJsonText))
        ? this.#rendition(result, async () =>
            (await loadForResult())(result, schema, this.#onChange),
          )
        : undefined;
    const data = whole === 'loading' ? undefined : whole;
    const owner = data ?? content.map(contentsOf).find(isJsonText);
    this.#main = { table: isError ? undefined : mainTable, owner };
    const blocks = data ? content.filter((block) => !data.repeats.has(block)) : content;
    const shown = blocks.slice(0, this.#count(content) * BLOCK_PORTION);
    return html`<div part="result" class=${isError ? 'result failure' : 'result'}>
      ${isError ? html`<strong>${t('toolError')}</strong>` : nothing}
      ${shown.map((block) => this.#block(block, t))}
      ${shown.length < blocks.length ? this.#more(content, t) : nothing}
      ${this.#data(result, whole, t)}
      ${content.length || isStructured ? nothing : html`<p class="muted">${t('emptyResult')}</p>`}
    </div>`;
  }

  async #check({ structuredContent }: CallToolResult, schema: unknown): Promise<void> {
    try {
      const note = await (await loadSchemaCheck())(structuredContent, schema);
      if (note) this.#warn(note);
    } catch (error) {
      this.#warn(`The result was not checked against the outputSchema. ${messageOf(error)}`);
    }
  }

  #data(
    result: CallToolResult,
    data: ResultRendition | 'loading' | undefined,
    t: Translate,
  ): unknown {
    if (typeof data === 'object')
      return this.#withSource(
        data,
        data,
        'rawJson',
        this.#verbatim(data, data.json, 'result.json', t),
        t,
      );
    // Stringifying large data is slow, so skip it while the data view loads and there is text.
    if (!hasOwnData(result) || (data === 'loading' && result.content.length)) return nothing;
    return html`<details class="original" ?open=${!result.content.length}>
      <summary class="muted">${t('rawJson')}</summary>
      ${this.#jsonView(result.structuredContent, t)}
    </details>`;
  }

  /** Runs `make` once for each key, and caches its view. With `undefined`, the plain text stays. */
  #rendition<Made extends Rendition>(
    key: unknown,
    make: () => Promise<Made | undefined>,
  ): Made | 'loading' | undefined {
    const { renditions } = this.#memory;
    if (!renditions.has(key) && renditions.size < MAX_RENDITIONS) {
      renditions.set(key, 'loading');
      void make()
        .catch((error) => void this.#warn(`The result is shown as text. ${messageOf(error)}`))
        .then((made) => {
          renditions.set(key, made);
          this.#onChange();
        });
    }
    return renditions.get(key) as Made | 'loading' | undefined;
  }

  #withSource(
    owner: unknown,
    view: Rendition,
    label: StringKey,
    source: unknown,
    t: Translate,
  ): TemplateResult {
    return html`${view.render(t, owner === this.#main.owner ? this.#main.table : undefined)}
      <details class="original">
        <summary class="muted">${t(label)}</summary>
        ${source}
      </details>`;
  }

  #block(block: JsonObject, t: Translate): unknown {
    const { type, text, data, mimeType } = block;
    if (type === 'text' && typeof text === 'string')
      return this.#text(block, text, 'result.txt', t);
    if (type === 'image' || type === 'audio')
      return media(mimeType, data, t) ?? this.#jsonView(block, t);
    if (type === 'resource_link') return linkView(block, this.#linked(block, t));
    if (type !== 'resource') return this.#jsonView(block, t);
    const resource = asRecord(block.resource);
    return html`<div class="attachment">
      <code class="muted">${label(resource.uri)} ${label(resource.mimeType)}</code>
      ${this.#contents(resource, t)}
    </div>`;
  }

  #contents(resource: JsonObject, t: Translate): unknown {
    const { uri, text, blob } = resource;
    const mimeType = asString(resource.mimeType) ?? '';
    const { broken, texts } = this.#memory;
    const name = fileNameOf(asString(uri) ?? '', mimeType);
    if (typeof text === 'string') return this.#text(resource, text, name, t);
    if (broken.has(resource)) return this.#jsonView(resource, t);
    const withBytes = <T>(use: (bytes: Uint8Array<ArrayBuffer>) => T): T | undefined => {
      try {
        return use(bytesFromBase64(asString(blob) ?? ''));
      } catch {
        broken.add(resource);
        this.#onChange();
        return undefined;
      }
    };
    if (TEXT_TYPE.test(mimeType) && !texts.has(resource)) {
      const [, charset] = /charset="?([\w-]+)/i.exec(mimeType) ?? [];
      withBytes((bytes) => texts.set(resource, new TextDecoder(charset).decode(bytes)));
    }
    const decoded = texts.get(resource);
    const save = (event: Event): void =>
      withBytes((bytes) => saveFile(name, bytes, documentOf(event)));
    return (
      media(mimeType, blob, t) ??
      html`${decoded === undefined ? nothing : this.#text(resource, decoded, undefined, t)}<button
          class="button"
          @click=${save}
        >
          ${t('download')}
        </button>`
    );
  }

  /** A link that a browser cannot open, such as `file://`, gets a button for `resources/read`. */
  #linked(link: JsonObject, t: Translate): unknown {
    const { uri } = link;
    const { opened } = this.#memory;
    const read = this.#read;
    if (
      !read ||
      typeof uri !== 'string' ||
      safeUrl(uri, ['http:', 'https:', 'javascript:', 'data:'])
    )
      return nothing;
    const open = async (): Promise<void> => {
      opened.set(link, 'loading');
      this.#onChange();
      const contents = await read(uri).then(
        (result) => asArray(asRecord(result).contents).filter(isRecord),
        toUiError,
      );
      opened.set(link, contents);
      this.#onChange();
    };
    const state = opened.get(link);
    if (!state) return html`<button class="button" @click=${open}>${t('openResource')}</button>`;
    if (state === 'loading')
      return html`<span class="spinner" role="img" aria-label=${t('loadingApp')}></span>`;
    if (!Array.isArray(state)) return errorView(state, t, open);
    return state.length
      ? state.slice(0, BLOCK_PORTION).map((each) => this.#contents(each, t))
      : html`<p class="muted">${t('emptyResource')}</p>`;
  }

  #jsonView(value: unknown, t: Translate): TemplateResult {
    const { texts } = this.#memory;
    if (!texts.has(value)) texts.set(value, JSON.stringify(value, null, 2));
    return this.#verbatim(value, texts.get(value)!, 'result.json', t);
  }

  #text(owner: JsonObject, text: string, fileName: string | undefined, t: Translate): unknown {
    const kind = kindOf(text, asString(owner.mimeType));
    const isJson = kind === 'json';
    const make = async (): Promise<Rendition | undefined> =>
      isJson ? (await loadForJson())(text, this.#onChange) : (await loadForProse())(text);
    // Wait for the view of the whole result, which hides this text if it only repeats the data.
    const isUndecided = this.#memory.renditions.get(this.#result) === 'loading';
    const mayImprove = isJson || kind === 'markdown';
    const view = mayImprove && (isUndecided ? 'loading' : this.#rendition(owner, make));
    const look = view === 'loading' ? 'pending' : kind;
    const source = this.#verbatim(owner, text, fileName, t, look);
    return view && view !== 'loading'
      ? this.#withSource(owner, view, isJson ? 'rawJson' : 'rawText', source, t)
      : source;
  }

  #verbatim(
    key: unknown,
    text: string,
    fileName: string | undefined,
    t: Translate,
    look: TextKind | 'pending' = 'code',
  ): TemplateResult {
    // All text blocks share one character budget, so that fifty long ones draw as fast as a few.
    const portion = Math.max(2_000, Math.ceil(TEXT_PORTION / (this.#result?.content.length || 1)));
    const limit = portion + (this.#count(key) - 1) * TEXT_PORTION * 5;
    // Short prose flows inline. Any other text is in a box that scrolls.
    const isBoxed = look !== 'prose' || isLong(text);
    const classes = classMap({ [look]: true, boxed: isBoxed });
    return html`<pre class=${classes} tabindex=${isBoxed ? 0 : nothing}>${clip(text, limit)}</pre>
      ${
        text.length > limit
          ? html`<div class="actions">
              ${this.#more(key, t)}
              ${fileName ? html`<button class="button" @click=${(event: Event) => saveFile(fileName, text, documentOf(event))}>${t('download')}</button>` : nothing}
            </div>`
          : nothing
      }`;
  }

  #count(key: unknown): number {
    return this.#memory.portions.get(key) ?? 1;
  }

  #more(key: unknown, t: Translate): TemplateResult {
    const grow = (): void => {
      this.#memory.portions.set(key, this.#count(key) + 1);
      this.#onChange();
    };
    return html`<button class="button" @click=${grow}>${t('showMore')}</button>`;
  }
}

const contentsOf = (block: JsonObject): JsonObject => asRecord(block.resource ?? block);

const isJsonText = ({ text }: JsonObject): boolean => kindOf(asString(text) ?? '') === 'json';

const documentOf = ({ target }: Event): Document => (target as Element).ownerDocument;

const label = (value: unknown): string => clip(asString(value) ?? '', LABEL_CHARS);

function media(mimeType: unknown, data: unknown, t: Translate): TemplateResult | undefined {
  const [type, kind] = /^(image|audio)\/[\w.+-]+/i.exec(asString(mimeType) ?? '') ?? [];
  if (!type || !data || typeof data !== 'string') return undefined;
  const src = `data:${type};base64,${data}`;
  return kind?.toLowerCase() === 'image'
    ? html`<img src=${src} alt=${t('image')} decoding="async" />`
    : html`<audio src=${src} controls aria-label=${t('audio')}></audio>`;
}

function linkView(
  { uri, name, title, description }: JsonObject,
  contents: unknown,
): TemplateResult {
  const href = safeUrl(uri);
  const text = label(title) || label(name) || label(uri);
  return html`<div class="attachment">
    ${
      href
        ? html`<a href=${href} target="_blank" rel="noopener noreferrer">${text}</a>`
        : html`<span>${text}</span>`
    }
    <code class="muted">${label(uri)}</code>
    ${description ? html`<p class="muted">${label(description)}</p>` : nothing} ${contents}
  </div>`;
}
