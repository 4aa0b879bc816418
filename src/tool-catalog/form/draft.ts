import type { Tool } from '@modelcontextprotocol/client';
import { isRecord, sameJson, type JsonObject } from '../../core/json.js';
import { shapeOf } from '../../core/schema/shape.js';
import { schemaProblemOf } from '../../core/tool-meta.js';
import { entryFor, initialEntry, type Entry, type Slot } from './entry.js';
import { readEntry, readJson, type Reading } from './read.js';

function rootSlot(tool: Tool): Slot {
  const declared = schemaProblemOf(tool) ? undefined : shapeOf(tool.inputSchema);
  // `{}` is how many servers say "no parameters".
  const empty = declared?.kind === 'any' && !declared.fault;
  const shape = empty ? shapeOf({ type: 'object' }) : (declared ?? shapeOf(true));
  return { name: '', shape, required: true, depth: 0 };
}

/** One tool's unsent arguments, as fields or as JSON. Whichever is shown is what is sent. */
export class Draft {
  root!: Entry;
  /** Present in JSON mode. `root` then follows the text as far as it can be read. */
  json: string | undefined;
  /** The person has tried to go on, so every issue is shown. */
  submitted = false;

  #tool: Tool;

  constructor(tool: Tool) {
    this.#tool = tool;
    this.reset();
  }

  reset(): void {
    const slot = rootSlot(this.#tool);
    this.root = initialEntry(slot);
    if (!this.root.content) this.root = entryFor(slot, {});
    this.submitted = false;
    if (this.json !== undefined)
      this.json = JSON.stringify(readEntry(this.root).value ?? {}, null, 2);
  }

  /** Carries the values over to a changed schema. Text that cannot be read keeps the old fields. */
  follow(tool: Tool): void {
    if (tool === this.#tool) return;
    if (!sameJson(tool.inputSchema, this.#tool.inputSchema)) {
      const { value, unreadable } = readEntry(this.root);
      if (unreadable) return;
      this.root = entryFor(rootSlot(tool), value);
    }
    this.#tool = tool;
  }

  editJson(text: string): void {
    this.json = text;
    const json = readJson(text);
    if ('value' in json) this.root = entryFor(rootSlot(this.#tool), json.value);
  }

  read(): Reading {
    const json = this.json === undefined ? undefined : readJson(this.json);
    if (json && 'issue' in json) {
      return { value: undefined, issues: new Map([[this.root, json.issue]]), unreadable: true };
    }
    const reading = readEntry(this.root);
    if (reading.value !== undefined && !isRecord(reading.value)) {
      reading.issues.set(this.root, ['wrongType', { expected: 'object' }]);
    }
    return reading;
  }

  /** Switches, unless the other mode would lose something that was typed. */
  setMode(mode: 'form' | 'json'): boolean {
    if ((mode === 'json') === (this.json !== undefined)) return true;
    const { value, unreadable } = this.read();
    if (unreadable) this.submitted = true;
    else this.json = mode === 'json' ? JSON.stringify(value ?? {}, null, 2) : undefined;
    return !unreadable;
  }

  /** The arguments, if nothing is wrong with them. */
  submit(): JsonObject | undefined {
    const { value, issues } = this.read();
    this.submitted = issues.size > 0;
    return issues.size ? undefined : (value as JsonObject);
  }
}

/** Each entry's place in the arguments, for issues that have no field to stand beside. */
export function pathsOf(
  entry: Entry,
  path = '',
  paths = new Map<Entry, string>(),
): Map<Entry, string> {
  paths.set(entry, path);
  const { content } = entry;
  if (content?.kind === 'branch') pathsOf(content.entry, path, paths);
  if (content?.kind === 'list')
    content.items.forEach((item, i) => pathsOf(item, `${path}[${i}]`, paths));
  if (content?.kind === 'object') {
    for (const member of [...content.fields, ...content.extras]) {
      pathsOf(member, path ? `${path}.${member.name}` : member.name, paths);
    }
  }
  return paths;
}
