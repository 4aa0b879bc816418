import { CARD_VERSION, type Card, type CardEnding, type CardSubject } from '../core/call/card.js';
import { plainCopy, withoutNulls } from '../core/util/json.js';

export type CardListener = (card: Card) => unknown;

/** Sends each state of a card to a listener, in turn. A slow listener gets only the latest. */
export class CardFeed {
  readonly #start: Card;
  readonly #listener: CardListener | undefined;
  #latest: Card;
  #handed: Card | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #hasEnded = false;

  constructor(id: string, subject: CardSubject, listener: CardListener | undefined) {
    this.#start = this.#latest = plainCopy({ version: CARD_VERSION, id, ...subject });
    this.#listener = listener;
  }

  get isHeard(): boolean {
    return !!this.#listener;
  }

  /** Resolves once the listener has the change, and rejects if the listener has failed. */
  show(change: Partial<Card>): Promise<unknown> {
    if (this.#hasEnded) return this.#queue;
    this.#latest = withoutNulls({ ...this.#latest, ...change }) as unknown as Card;
    const hand = (): unknown =>
      this.#handed !== this.#latest && this.#listener?.((this.#handed = this.#latest));
    const handed = this.#queue.then(hand);
    this.#queue = handed.catch(() => {});
    return handed;
  }

  update(change: Partial<Card>): void {
    this.show(change).catch(console.error);
  }

  async end(ending: CardEnding): Promise<Card> {
    this.#latest = this.#start;
    const handed = this.show(ending);
    this.#hasEnded = true;
    await handed.catch(console.error);
    return this.#latest;
  }
}
