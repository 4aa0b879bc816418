// Follows an app's size reports without a feedback loop.
//
// An app sized in `vh` answers each resize with a new report, an "echo", and would grow for ever.
// So a run of reports that mirror our own resizes is held back. If more follow while we stand
// still, the app is really animating. If none do, we nudge the height the other way: an echo
// follows the nudge, and a real height does not.
import { INITIAL_HEIGHT } from '../height.js';
import { nextFreeFrame } from './layout-hold.js';

const ECHO_WINDOW_MS = 500;
const QUIET_MS = 60;
const PROBE_MS = 200;
const NUDGE_PX = 4;
/** Reported change ÷ our resize. A ratio in this range is an echo, as from `30vh` to `400vh`. */
const MIN_GAIN = 0.3;
const MAX_GAIN = 4;

export interface SizerClock {
  now(): number;
  /** Both return a function that cancels. */
  nextFrame(run: () => void): () => void;
  after(ms: number, run: () => void): () => void;
}

export class Sizer {
  height: number;

  readonly #clock: SizerClock;
  readonly #write: (height: number) => void;
  /** The height before the first report. */
  readonly #first: number;
  #cap: number;
  #reported: number | undefined;
  #lastWrite: { delta: number; at: number } | undefined;
  #suspects = 0;
  #probing = false;
  /** For an app known to echo, its reported height minus the iframe's height. */
  #offset: number | undefined;
  #cancelFrame: (() => void) | undefined;
  #cancelTimer: (() => void) | undefined;

  constructor(
    cap: number,
    clock: SizerClock,
    write: (height: number) => void,
    first = INITIAL_HEIGHT,
  ) {
    this.#first = first;
    this.#cap = cap;
    this.#clock = clock;
    this.#write = write;
    this.height = Math.min(first, cap);
  }

  set cap(cap: number) {
    if (cap === this.#cap) return;
    this.#cap = cap;
    this.stop();
    if (this.#offset === undefined) this.#move(this.#reported ?? this.#first);
    else if (cap < this.height) this.#probe(cap);
  }

  report(value: unknown): void {
    // Zero is what an app reports before it has drawn, or while it is hidden.
    if (typeof value !== 'number' || !(value > 0) || !Number.isFinite(value)) return;
    const reported = Math.ceil(value);
    const change = reported - (this.#reported ?? NaN);
    if (change === 0) return;
    this.#reported = reported;

    const write = this.#lastWrite;
    const gain = write && this.#clock.now() - write.at <= ECHO_WINDOW_MS ? change / write.delta : 0;
    const mirrors = gain >= MIN_GAIN && gain <= MAX_GAIN;
    const wasProbing = this.#probing;
    this.#lastWrite = undefined;
    this.stop();

    if (mirrors && wasProbing) {
      this.#offset = reported - this.height;
      this.#suspects = 0;
    } else if (this.#offset !== undefined) {
      // The content of an echoing app has changed. Follow it by as much, and expect one echo.
      this.#probe(reported - this.#offset);
    } else if (mirrors && ++this.#suspects > 1) {
      if (this.#clamp(reported) === this.height) return;
      const nudged = this.height - Math.sign(change) * NUDGE_PX;
      this.#cancelTimer = this.#clock.after(QUIET_MS, () => this.#probe(nudged));
    } else {
      if (!mirrors) this.#suspects = Number(this.#suspects > 1);
      this.#move(reported);
    }
  }

  stop(): void {
    this.#cancelFrame?.();
    this.#cancelTimer?.();
    this.#cancelFrame = this.#cancelTimer = undefined;
    this.#probing = false;
  }

  /** Tries a height. If the app echoes, that height stays. If not, its last report is applied. */
  #probe(height: number): void {
    this.#probing = true;
    this.#move(height, () => {
      this.#cancelTimer = this.#clock.after(PROBE_MS, () => {
        this.#probing = false;
        this.#offset = undefined;
        this.#suspects = 1;
        this.#move(this.#reported ?? this.height);
      });
    });
  }

  #move(target: number, then?: () => void): void {
    this.#cancelFrame = this.#clock.nextFrame(() => {
      const height = this.#clamp(target);
      if (height !== this.height) {
        this.#lastWrite = { delta: height - this.height, at: this.#clock.now() };
        this.#write((this.height = height));
      }
      then?.();
    });
  }

  #clamp(height: number): number {
    return Math.max(1, Math.min(height, this.#cap));
  }
}

export const clockOf = (iframe: Element): SizerClock => ({
  now: () => performance.now(),
  nextFrame: (run) => nextFreeFrame(iframe, run),
  after(ms, run) {
    const id = setTimeout(run, ms);
    return () => clearTimeout(id);
  },
});
