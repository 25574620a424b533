/** The host keeps a typed array of this length in its own heap, where it is cheap to make. */
const FIRST_CAPACITY = 16;
const SECOND_CAPACITY = 256;

/** A growing list of int32s. An array would take twice the room, and the host would scan it at each collection. */
export class WordList {
  items = new Int32Array(FIRST_CAPACITY);
  length = 0;

  /** Gives `items`, with room for `count` more. */
  roomFor(count: number): Int32Array {
    if (this.length + count > this.items.length) this.grow(count);
    return this.items;
  }

  push(word: number): void {
    this.roomFor(1)[this.length++] = word;
  }

  toArray(): Int32Array {
    return this.items.slice(0, this.length);
  }

  private grow(count: number): void {
    const items = new Int32Array(Math.max(SECOND_CAPACITY, 2 * (this.length + count)));
    items.set(this.items);
    this.items = items;
  }
}
