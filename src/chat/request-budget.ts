// A provider refuses a whole request that is too large or has one unsupported image. Kept in the
// transcript, that content would fail every later turn. docs/limits.md has each limit's source.
import { imageDimensionsFromData } from 'image-dimensions';
import { KB, MB } from '../core/limits.js';
import { bytesFromBase64, clip } from '../core/util/text.js';
import { IMAGE_TYPE, textBlock, type ModelBlock } from './model-blocks.js';
import { wellFormed } from './provider-text.js';

const REQUEST = { chars: 300_000, images: 20, imageChars: 15 * MB };
const MAX_RESULT_CHARS = 200_000;
/** However full a request is, a result keeps its start, which tells the model what it was. */
const MIN_RESULT_CHARS = 300;

const MAX_IMAGE_PIXELS = 8_000;
/** How much of an image to decode for its dimensions. A JPEG has them after its metadata. */
const IMAGE_HEADER_CHARS = 512 * KB;

const TEXT_CUT = '[The rest of this is too long for the chat, and is left out.]';
const IMAGES_CUT = '[An image is left out, because the chat has too many.]';
const IMAGE_REFUSED = `[An image is left out, because it is damaged or over ${MAX_IMAGE_PIXELS} pixels a side.]`;

/** The MIME type found in an image's bytes, or `undefined` if a provider would refuse it. */
function acceptedType(data: string): string | undefined {
  const image = imageDimensionsFromData(bytesFromBase64(data.slice(0, IMAGE_HEADER_CHARS)));
  if (!image) return undefined;
  const type = `image/${image.type}`;
  const fits = [image.width, image.height].every((side) => side > 0 && side <= MAX_IMAGE_PIXELS);
  return fits && IMAGE_TYPE.test(type) ? type : undefined;
}

/** Maps from the last item to the first, and returns the results in the items' order. */
export const newestFirst = <T, U>(items: readonly T[], map: (item: T) => U): U[] =>
  [...items].reverse().map(map).reverse();

/** The space left in one model request. Fit the newest result first, so the oldest get cut. */
export class RequestBudget {
  #chars: number;
  #images: number;
  #imageChars: number;

  /** A `share` below 1 leaves room for results that are yet to come. */
  constructor(share = 1) {
    this.#chars = Math.round(REQUEST.chars * share);
    this.#images = Math.round(REQUEST.images * share);
    this.#imageChars = REQUEST.imageChars * share;
  }

  /** Counts what is in the request already. */
  spend(block: ModelBlock): void {
    if (block.type === 'text') this.#chars -= block.text.length;
    else {
      this.#images--;
      this.#imageChars -= block.data.length;
    }
  }

  /** As much of one result as there is room for, with a note in place of the rest. */
  fit(blocks: ModelBlock[], costOf = (text: string): number => text.length): ModelBlock[] {
    const kept: ModelBlock[] = [];
    const notes = new Set<string>();
    let room = Math.max(Math.min(this.#chars, MAX_RESULT_CHARS), MIN_RESULT_CHARS);
    for (const block of blocks) {
      if (block.type === 'text') {
        const cost = costOf(block.text);
        if (cost > room) notes.add(TEXT_CUT);
        if (room <= 0) continue;
        let text = clip(block.text, room);
        while (text.length > 1 && costOf(text) > room)
          text = clip(text, Math.ceil(text.length / 2));
        kept.push(textBlock(wellFormed(text)));
        this.#chars -= costOf(text);
        room -= cost;
      } else if (this.#images < 1 || this.#imageChars < block.data.length) notes.add(IMAGES_CUT);
      else {
        const mimeType = acceptedType(block.data);
        if (mimeType) {
          kept.push({ ...block, mimeType });
          this.spend(block);
        } else notes.add(IMAGE_REFUSED);
      }
    }
    return [...kept, ...[...notes].map(textBlock)];
  }
}
