// Runs the examples, and reads the apps that show them.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { APP_MIME_TYPE, type McpAdapter } from '../../core/adapter.js';
import { AdapterCache } from '../../core/cache/adapter-cache.js';
import { callThrough } from '../../core/call/call-through.js';
import { READ_TIMEOUT_MS } from '../../core/limits.js';
import { findMismatch } from '../../core/schema/mismatch.js';
import { shapeOf } from '../../core/schema/shape.js';
import type { Recordings } from '../../core/snapshot/format.js';
import { withoutEscapes } from '../../core/snapshot/inert-markdown.js';
import { RECORDING_VERSION, callKeyOf } from '../../core/snapshot/recordings.js';
import { isVisibleTo, resourceUriOf } from '../../core/tool-meta.js';
import { withTimeout } from '../../core/util/async.js';
import { sha256 } from '../../core/util/ids.js';
import { asRecord, stringsIn } from '../../core/util/json.js';
import { oneLine, quote } from '../../core/util/text.js';
import { withCause } from '../terminal.js';
import type { ExampleCall } from './examples.js';

/** Returns the data as it may be published, or throws. `place` names it in that error. */
type Publishable = <T>(data: T, place: string) => T;

export class Recorder {
  /** The text of each recording, by its path. */
  readonly files = new Map<string, string>();
  readonly byServer = new Map<string, Recordings>();
  readonly warnings: string[] = [];

  readonly #adapter: McpAdapter;
  readonly #publishable: Publishable;
  /** The first recording for each tool and arguments. It is the one that the docs replay. */
  readonly #played = new Map<string, string>();

  constructor(adapter: McpAdapter, publishable: Publishable) {
    this.#adapter = adapter;
    this.#publishable = publishable;
  }

  async record(example: ExampleCall): Promise<void> {
    const { label, server, tool, title, arguments: args } = example;
    const recordings = this.byServer.get(server) ?? { calls: [], resources: [] };
    this.byServer.set(server, recordings);
    const failed = (cause: unknown): never => {
      throw new Error(`${label} failed: ${withCause(cause)}`, { cause });
    };
    const uri = resourceUriOf(tool);
    if (uri && !recordings.resources.some((each) => each.uri === uri)) {
      const app = await this.#readApp(server, uri).catch(failed);
      recordings.resources.push({ uri, file: await this.#store(app, `the app of ${label}`) });
    }
    const file = await this.#store(
      await this.#call(example).catch(failed),
      `the result of ${label}`,
    );
    await this.#warnIfUnplayable(example, file);
    recordings.calls.push({ tool: tool.name, title, arguments: args, file });
  }

  /** The docs find a recording by the form's arguments, so these must be valid and unique. */
  async #warnIfUnplayable(
    { label, server, tool, arguments: args }: ExampleCall,
    file: string,
  ): Promise<void> {
    const mismatch = await findMismatch(args, tool.inputSchema, 'arguments');
    if (mismatch) this.warnings.push(`${label} may not run in the form: ${mismatch}.`);
    const key = JSON.stringify([server, tool.name, callKeyOf(args, shapeOf(tool.inputSchema))]);
    if (!this.#played.has(key)) this.#played.set(key, file);
    if (this.#played.get(key) !== file)
      this.warnings.push(`${label} repeats an earlier call, so readers get that one's result.`);
  }

  async #call({ server, tool, arguments: args }: ExampleCall): Promise<CallToolResult> {
    const caller = isVisibleTo('model', tool) ? 'user' : 'app';
    const result = await callThrough(
      this.#adapter,
      { server, name: tool.name, arguments: args },
      { caller },
    );
    // An MCP task gets a new id each time, which would change the recording on every build.
    delete result._meta?.['io.modelcontextprotocol/related-task'];
    if (!result.isError) return result;
    const texts = result.content.flatMap((block) => (block.type === 'text' ? [block.text] : []));
    throw new Error(oneLine(withoutEscapes(texts.join(' '))) || 'The tool reported an error.');
  }

  /** Read as a frame reads it, so that a broken app fails here and not in front of a reader. */
  async #readApp(server: string, uri: string): Promise<unknown> {
    const { html, meta } = await withTimeout(
      READ_TIMEOUT_MS,
      `Server ${quote(server)}`,
      undefined,
      (signal) => AdapterCache.of(this.#adapter).app({ server, uri }, { signal }),
    );
    const domains = new Set(Object.values(asRecord(meta.csp)).flatMap(stringsIn));
    if (domains.size)
      this.warnings.push(
        `The app ${quote(uri)} asks for ${[...domains].map(quote).join(', ')}, which these docs block.`,
      );
    return { contents: [{ uri, mimeType: APP_MIME_TYPE, text: html, _meta: { ui: meta } }] };
  }

  /** A file is named by its contents, so a browser may keep it for good. */
  async #store(result: unknown, place: string): Promise<string> {
    const text = `${JSON.stringify({ version: RECORDING_VERSION, result: this.#publishable(result, place) })}\n`;
    const file = `recordings/${(await sha256(text)).slice(0, 16)}.json`;
    this.files.set(file, text);
    return file;
  }
}
