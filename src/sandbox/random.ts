/** Seeded numbers in [0, 1), by Chris Doty-Humphrey's small fast counter generator. */
export class SeededRandom {
  private readonly state: Int32Array;

  /** With no seed it takes one that reveals nothing. A few of the host's own `Math.random` would foretell all the rest. */
  constructor(seed: number | null) {
    if (seed === null) {
      this.state = crypto.getRandomValues(new Int32Array(4));
      return;
    }
    const halves = new Int32Array(Float64Array.of(seed).buffer);
    this.state = Int32Array.of(0x2545f491, halves[0], halves[1], 1);
    // Seeds that differ in one bit need some rounds to part.
    for (let round = 0; round < 16; round++) this.nextWord();
  }

  next(): number {
    return ((this.nextWord() >>> 5) * 2 ** 26 + (this.nextWord() >>> 6)) / 2 ** 53;
  }

  private nextWord(): number {
    const { state } = this;
    const word = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + word;
    return word;
  }
}
