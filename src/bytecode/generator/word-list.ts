/** The host keeps a typed array of this length in its own heap, where it is cheap to make. */
const FIRST_CAPACITY = 16;
const SECOND_CAPACITY = 1024;

/** Lists of the second capacity that are done with, since each new one is a call to the host's allocator. */
const spareItems: Int32Array<ArrayBuffer>[] = [];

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

  /** The list must not be used again. */
  finish(): Int32Array {
    if (this.items.length === SECOND_CAPACITY) spareItems.push(this.items);
    return this.items.slice(0, this.length);
  }

  private grow(count: number): void {
    const needed = this.length + count;
    const items =
      needed > SECOND_CAPACITY ? new Int32Array(2 * needed) : (spareItems.pop() ?? new Int32Array(SECOND_CAPACITY));
    items.set(this.items);
    this.items = items;
  }
}
