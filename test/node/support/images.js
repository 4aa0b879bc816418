// Images with true headers, in base64.
import { crc32, deflateSync } from 'node:zlib';

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const framed = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  framed.writeUInt32BE(data.length);
  framed.writeUInt32BE(crc32(body), framed.length - 4);
  return framed;
}

/** A black PNG. `padding` adds that many bytes of a comment. */
export function png(width = 1, height = 1, padding = 0) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    chunk('tEXt', Buffer.from(`Comment\0${'x'.repeat(padding)}`)),
    chunk('IDAT', deflateSync(Buffer.alloc((width + 1) * height))),
    chunk('IEND', Buffer.alloc(0)),
  ]).toString('base64');
}

export const GIF = Buffer.from('GIF89a\x01\0\x01\0\0\0\0;', 'latin1').toString('base64');

export const imageBlock = (data = png(), mimeType = 'image/png') => ({
  type: 'image',
  data,
  mimeType,
});
