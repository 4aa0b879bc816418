// Tells a server's messages from what it prints to stdout by mistake. The SDK's reader drops such
// text in silence, and with it the next message if the text has no line break of its own.
import type { Readable } from 'node:stream';
import { deserializeMessage, type JSONRPCMessage } from '@modelcontextprotocol/client';
import { MB } from '../../core/limits.js';

/** An app's HTML is one message, and may be larger than the SDK's default of 10 MB. */
export const MAX_MESSAGE_BYTES = 64 * MB;
const MESSAGE_START = /\{\s*"(jsonrpc|id|method|params|result|error)"/g;
/** Each place where a message may start costs a parse of the rest of the line. */
const MAX_TRIES = 10;

function splitLine(line: string): [text: string, message?: JSONRPCMessage] {
  let tries = 0;
  for (const { index } of line.matchAll(MESSAGE_START)) {
    try {
      return [line.slice(0, index), deserializeMessage(line.slice(index))];
    } catch {
      if (++tries === MAX_TRIES) break;
    }
  }
  return [line];
}

/** Not `readline`, which has no limit on a line's length. Past the limit, the stream fails. */
export function readStdout(
  stdout: Readable,
  onLine: (text: string, message?: JSONRPCMessage) => void,
): void {
  let line = '';
  let bytes = 0;
  stdout.setEncoding('utf8').on('data', (chunk: string) => {
    for (const [index, piece] of chunk.split('\n').entries()) {
      if (index) {
        onLine(...splitLine(line));
        [line, bytes] = ['', 0];
      }
      line += piece;
      bytes += Buffer.byteLength(piece);
    }
    if (bytes > MAX_MESSAGE_BYTES)
      stdout.destroy(
        new Error(`The server was stopped for a message over ${MAX_MESSAGE_BYTES / MB} MB.`),
      );
  });
}
