import { EventSourceParserStream, type EventSourceMessage } from 'eventsource-parser/stream';
import { failOnSilence } from './silence.js';

export const EVENT_STREAM = 'text/event-stream';

export const isEventStream = (response: Response): boolean =>
  response.headers.get('content-type')?.toLowerCase().startsWith(EVENT_STREAM) ?? false;

export async function* eventsOf({ body }: Response): AsyncGenerator<EventSourceMessage> {
  if (!body) return;
  const reader = failOnSilence(body)
    .pipeThrough(new TextDecoderStream() as TransformStream<Uint8Array, string>)
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}
