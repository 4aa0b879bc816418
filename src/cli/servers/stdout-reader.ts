// Tells a server's messages from what it prints to stdout by mistake. The SDK's reader drops such
// text in silence, and with it the next message if the text has no line break of its own.
import { deserializeMessage, type JSONRPCMessage } from '@modelcontextprotocol/client';
import { MB } from '../../core/limits.js';

/** An app's HTML is one message, and may be larger than the SDK's default of 10 MB. */
export const MAX_MESSAGE_BYTES = 64 * MB;
const MESSAGE_START = /\{\s*"(jsonrpc|id|method|params|result|error)"/g;
/** Each try parses the rest of the line. */
const MAX_TRIES = 10;

export class StdoutReader {
  readonly #onMessage: (message: JSONRPCMessage) => void;
  readonly #onText: (text: string) => void;
  /** The line so far. */
  #parts: Buffer[] = [];
  #bytes = 0;

  constructor(onMessage: (message: JSONRPCMessage) => void, onText: (text: string) => void) {
    this.#onMessage = onMessage;
    this.#onText = onText;
  }

  read(chunk: Buffer): void {
    let rest = chunk;
    for (let end; (end = rest.indexOf('\n')) >= 0; rest = rest.subarray(end + 1)) {
      const line = Buffer.concat([...this.#parts.splice(0), rest.subarray(0, end)]);
      this.#bytes = 0;
      this.#readLine(line.toString());
    }
    this.#parts.push(rest);
    this.#bytes += rest.length;
    if (this.#bytes > MAX_MESSAGE_BYTES)
      throw new Error(`The server was stopped for a message over ${MAX_MESSAGE_BYTES / MB} MB.`);
  }

  #readLine(line: string): void {
    const { start = line.length, message } = messageIn(line) ?? {};
    const text = line.slice(0, start).trimEnd();
    if (text) this.#onText(text);
    if (message) this.#onMessage(message);
  }
}

function messageIn(line: string): { start: number; message: JSONRPCMessage } | undefined {
  let tries = 0;
  for (const { index: start } of line.matchAll(MESSAGE_START)) {
    try {
      return { start, message: deserializeMessage(line.slice(start)) };
    } catch {
      if (++tries === MAX_TRIES) break;
    }
  }
  return undefined;
}
