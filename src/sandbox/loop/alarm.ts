/** Hosts take a longer delay for 1 ms. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** The one host timer of an entry. */
export class Alarm {
  private readonly ring: () => void;
  private time = Infinity;
  private cancelTimer: (() => void) | null = null;

  constructor(onRing: () => void) {
    this.ring = () => {
      this.time = Infinity;
      this.cancelTimer = null;
      onRing();
    };
  }

  /** Rings at `time` or sooner, on the clock of `performance.now()`. A time in the past waits for the host's next task. */
  ringBy(time: number, now: number): void {
    if (time >= this.time) return;
    this.cancel();
    this.time = time;
    // Where it exists, `setImmediate` spares the millisecond or more that the shortest timer takes.
    if (time <= now && typeof setImmediate === "function") {
      const immediate = setImmediate(this.ring);
      this.cancelTimer = () => clearImmediate(immediate);
    } else {
      const timer = setTimeout(this.ring, Math.max(0, Math.min(Math.ceil(time - now), MAX_DELAY_MS)));
      this.cancelTimer = () => clearTimeout(timer);
    }
  }

  cancel(): void {
    this.cancelTimer?.();
    this.cancelTimer = null;
    this.time = Infinity;
  }
}
