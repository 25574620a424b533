/** Hosts take a longer delay for 1 ms. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** The one host timer of an entry. */
export class Alarm {
  private readonly onRing: () => void;
  private time = Infinity;
  private timer: ReturnType<typeof setTimeout> | null = null;
  private immediate: ReturnType<typeof setImmediate> | null = null;

  constructor(onRing: () => void) {
    this.onRing = onRing;
  }

  /** Rings at `time` or sooner, on the clock of `readClock()`. A time in the past waits for the host's next task. */
  ringBy(time: number, now: number): void {
    if (time >= this.time) return;
    this.cancel();
    this.time = time;
    const ring = (): void => {
      this.cancel();
      this.onRing();
    };
    // Where it exists, `setImmediate` spares the millisecond or more that the shortest timer takes.
    if (time <= now && typeof setImmediate === "function") this.immediate = setImmediate(ring);
    else this.timer = setTimeout(ring, Math.max(0, Math.min(Math.ceil(time - now), MAX_DELAY_MS)));
  }

  cancel(): void {
    if (this.timer !== null) clearTimeout(this.timer);
    if (this.immediate !== null) clearImmediate(this.immediate);
    this.timer = this.immediate = null;
    this.time = Infinity;
  }
}
