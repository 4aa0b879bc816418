import {
  html,
  nothing,
  type ReactiveController,
  type ReactiveControllerHost,
  type TemplateResult,
} from 'lit';
import { createRef, ref } from 'lit/directives/ref.js';
import { repeat } from 'lit/directives/repeat.js';
import { isExample, isOffering, keyOf, type Entry, type Topic } from '../entry.js';
import { groupLabel, headerView, failureView, type HeaderOptions } from './group-view.js';
import type { Group } from './groups.js';
import {
  HEADER_EM,
  ROW_EM,
  layOut,
  rowsBetween,
  step,
  type Place,
  type Section,
} from './layout.js';
import { rowContent } from './row.js';

/** A list up to this height is not virtualized, so that the browser's Find sees every row. */
const WHOLE_LIST_EM = 250 * ROW_EM;
const OVERSCAN_EM = 6 * ROW_EM;
const TAB_STOP = '[tabindex="0"]:not(.about)';
const KEY_STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

export interface ListOptions extends HeaderOptions {
  groups: Group[];
  pattern: RegExp | undefined;
  retry(server: string): void;
}

const partOf = (entry: Entry): string =>
  !isOffering(entry) ? 'tool' : entry.kind === 'prompt' ? 'prompt' : 'resource';

/** An example has a row only in search results. Elsewhere its tool's row is the selected one. */
const rowOf = (topic: Topic | undefined): Entry | undefined =>
  topic && 'name' in topic ? (isExample(topic) ? topic.tool : topic) : undefined;

/** The grouped list. It draws only what is near the viewport, and is one tab stop. */
export class ToolList implements ReactiveController {
  readonly #host: ReactiveControllerHost;
  readonly #element = createRef<HTMLElement>();
  readonly #collapsed = new Set<string>();
  #sections: Section[] = [];
  #scrollEm = 0;
  #emPx = 12;
  /** The list's one tab stop. It is drawn even off screen, so that scrolling keeps the focus. */
  #active: { group: string; entry?: Entry } | undefined;
  #place: Place | undefined;
  #revealed: { key?: string; loading: number } = { loading: 0 };
  #pending: 'focus' | 'keep-focus' | 'reveal' | undefined;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController(this);
  }

  focusFirst(): void {
    const section = this.#sections.find(({ rows }) => rows) ?? this.#sections[0];
    if (section) this.#goTo({ section, row: section.rows ? 0 : -1 });
  }

  scrollToTop(): void {
    this.#scrollEm = 0;
    this.#active = undefined;
    this.#scroller?.scrollTo({ top: 0 });
  }

  hostConnected(): void {
    // The browser forgets a scroll position when an element is moved.
    this.#scrollEm = 0;
  }

  render(options: ListOptions): TemplateResult {
    this.#followSelection(options);
    const sections = (this.#sections = layOut(options.groups, this.#collapsed));
    const place = (this.#place = this.#locate());
    if (this.#scroller?.querySelector(`${TAB_STOP}:focus`)) this.#pending ??= 'keep-focus';

    const total = sections.reduce((sum, { height }) => sum + height, 0);
    // The screen's height is an upper bound for the list's, so a resize needs no new render.
    const view = Math.max(screen.height, innerHeight) / this.#emPx;
    const top = Math.min(this.#scrollEm, Math.max(0, total - view / 4));
    const [from, to] =
      total <= WHOLE_LIST_EM ? [0, total] : [top - OVERSCAN_EM, top + view + OVERSCAN_EM];
    const drawn = sections.filter(
      (section) =>
        section === place?.section || (section.top < to && section.top + section.height > from),
    );
    return html`<div
      ${ref(this.#element)}
      class="list"
      ?hidden=${!total}
      @scroll=${this.#onScroll}
      @keydown=${this.#onKey}
    >
      <div class="canvas" .style=${`height:${total}em`}>
        ${repeat(
          drawn,
          ({ group }) => group.key,
          (section) => this.#section(section, rowsBetween(section, from, to), options),
        )}
      </div>
    </div>`;
  }

  hostUpdated(): void {
    const pending = this.#pending;
    this.#pending = undefined;
    const [scroller, place] = [this.#scroller, this.#place];
    if (!pending || !scroller || !place) return;
    const stop = scroller.querySelector<HTMLElement>(TAB_STOP);
    if (pending !== 'reveal') stop?.focus({ preventScroll: true });
    if (pending === 'keep-focus') return;
    this.#measure();
    // Scroll the row clear of the sticky header. Only the user's input also scrolls the web page.
    const { section, row } = place;
    const start = row < 0 ? section.top : section.top + section.lead + row * ROW_EM - HEADER_EM;
    const end = start + HEADER_EM + (row < 0 ? 0 : ROW_EM);
    const earliest = end * this.#emPx - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, earliest), start * this.#emPx);
    if (pending === 'focus') stop?.scrollIntoView({ block: 'nearest' });
  }

  get #scroller(): HTMLElement | undefined {
    return this.#element.value;
  }

  #measure(): void {
    if (!this.#scroller) return;
    this.#emPx = parseFloat(getComputedStyle(this.#scroller).fontSize) || this.#emPx;
    this.#scrollEm = this.#scroller.scrollTop / this.#emPx;
  }

  readonly #onScroll = (): void => {
    this.#measure();
    const last = this.#sections.at(-1);
    if (last && last.top + last.height > WHOLE_LIST_EM) this.#host.requestUpdate();
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    const place = this.#place;
    if (!place || event.altKey || event.ctrlKey || event.metaKey) return;
    const { section, row } = place;
    const rtl = getComputedStyle(event.currentTarget as Element).direction === 'rtl';
    const by = KEY_STEPS[event.key];
    if (by) this.#goTo(step(this.#sections, place, by));
    else if (event.key === (rtl ? 'ArrowRight' : 'ArrowLeft')) {
      if (row < 0) this.#collapsed.add(section.group.key);
      this.#goTo({ section, row: -1 });
    } else if (event.key === (rtl ? 'ArrowLeft' : 'ArrowRight')) {
      this.#collapsed.delete(section.group.key);
      this.#goTo({ section, row: row < 0 && section.rows ? 0 : row });
    } else return;
    event.preventDefault();
  };

  #goTo({ section, row }: Place): void {
    this.#active = { group: section.group.key, entry: section.group.entries[row] };
    this.#place = { section, row };
    this.#pending = 'focus';
    this.#host.requestUpdate();
  }

  /** Scrolls the selected entry into view, and again when a list that loads late moves it. */
  #followSelection({ selected, groups }: ListOptions): void {
    const entry = rowOf(selected);
    const key = entry && keyOf(entry);
    const loading = groups.filter(({ status }) => status === 'loading').length;
    const last = this.#revealed;
    this.#revealed = { key, loading };
    const mayHaveMoved = loading < last.loading && !this.#scroller?.matches(':focus-within');
    if (key === last.key && !mayHaveMoved) return;
    const group = entry && groups.find(({ entries }) => entries.includes(entry));
    if (!group) return;
    for (const each of [group.key, group.parent ?? '']) this.#collapsed.delete(each);
    this.#active = { group: group.key, entry };
    this.#pending ??= 'reveal';
  }

  #locate(): Place | undefined {
    const { group, entry } = this.#active ?? {};
    const [first] = this.#sections;
    // Search subgroups too: a server's tools move into one when its resources or prompts arrive.
    const family = this.#sections.filter(({ group: { key, parent } }) =>
      [key, parent ?? key].includes(group as string),
    );
    if (!family[0]) return first && { section: first, row: first.rows ? 0 : -1 };
    const same = (each: Entry): boolean =>
      each.name === entry?.name && keyOf(each) === keyOf(entry);
    for (const section of entry ? family : []) {
      const row = section.open ? section.group.entries.findIndex(same) : -1;
      if (row >= 0) return { section, row };
    }
    return { section: family[0], row: -1 };
  }

  #section(section: Section, rows: number[], options: ListOptions): TemplateResult {
    const { group, open, top, height, lead } = section;
    const { entries } = group;
    const active = this.#place?.section === section ? this.#place.row : undefined;
    if (active !== undefined && active >= 0 && !rows.includes(active)) {
      rows = [...rows, active].sort((a, b) => a - b);
    }
    const activate = (entry?: Entry): void => {
      this.#active = { group: group.key, entry };
      this.#host.requestUpdate();
    };
    const toggle = (): void => {
      if (!this.#collapsed.delete(group.key)) this.#collapsed.add(group.key);
      activate();
      this.#pending = 'focus';
    };
    const retry = (server: string): void => {
      this.#goTo({ section, row: -1 });
      options.retry(server);
    };
    const rowOptions = { ...options, isMixed: group.kind === 'bestMatches' };
    const current = rowOptions.isMixed ? options.selected : rowOf(options.selected);
    const row = (index: number): TemplateResult => {
      const entry = entries[index]!;
      return html`<div
        class="row"
        role="listitem"
        aria-posinset=${index + 1}
        aria-setsize=${entries.length}
        .style=${`top:${lead + index * ROW_EM}em`}
      >
        <button
          part=${partOf(entry)}
          tabindex=${index === active ? 0 : -1}
          aria-current=${entry === current ? 'true' : nothing}
          @focus=${() => activate(entry)}
          @click=${() => options.choose(entry)}
        >
          ${rowContent(entry, rowOptions)}
        </button>
      </div>`;
    };

    return html`<div
      part="group"
      class=${group.parent ? 'group kind' : 'group'}
      role="group"
      aria-label=${groupLabel(group, options.t)}
      .style=${`top:${top}em;height:${height}em`}
    >
      ${headerView(group, { open, isActive: active === -1, toggle, activate }, options)}
      ${open ? failureView(group, retry, options) : nothing}
      ${rows.length ? html`<div role="list">${repeat(rows, (index) => keyOf(entries[index]!), row)}</div>` : nothing}
    </div>`;
  }
}
