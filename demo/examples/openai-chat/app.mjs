import { Hono } from 'hono';
import { csrf } from 'hono/csrf';
import { streamText } from 'hono/streaming';
import { handler, reply } from './mcp.mjs';
import { authorize, chatOf, userOf } from './product.mjs';

export const app = new Hono()
  .all('/api/mcp/*', ({ req }) => handler(req.raw))
  .use('/api/chat', csrf(), (c, next) => (authorize(c.req.raw) ? next() : c.text('No.', 403)))
  .get('/api/chat', (c) => c.json(chatOf(userOf(c.req.raw)).entries))
  .post('/api/chat', async (c) => {
    const [user, text] = [userOf(c.req.raw), await c.req.text()];
    const { entries, put } = chatOf(user);
    return streamText(c, async (stream) => {
      const send = (entry) => stream.writeln(JSON.stringify(entry));
      const save = (change) => send(put(change));
      await save({ role: 'user', text });
      await reply(user, { entries, save }, c.req.raw.signal).catch((error) => {
        if (!c.req.raw.signal.aborted) console.error(error);
        return send({ role: 'error', text: 'The reply failed.' });
      });
    });
  });
