/** A list that has held more than this is not used again. */
const MAX_REUSED_LENGTH = 16;

/** First in, first out, in constant time. It lets go of each item as it hands it over. */
export class Queue<Item> {
  /** The two lists swap places, since a chain of jobs would otherwise need a new one at each link. */
  private incoming: (Item | null)[] = [];
  private incomingCount = 0;
  private outgoing: (Item | null)[] = [];
  private outgoingCount = 0;
  private next = 0;

  get size(): number {
    return this.incomingCount + this.outgoingCount - this.next;
  }

  push(item: Item): void {
    if (this.incomingCount < this.incoming.length) this.incoming[this.incomingCount] = item;
    else this.incoming.push(item);
    this.incomingCount++;
  }

  /** The queue must not be empty. */
  peek(): Item {
    if (this.next === this.outgoingCount) {
      const spent = this.outgoing;
      this.outgoing = this.incoming;
      this.outgoingCount = this.incomingCount;
      this.incoming = spent.length > MAX_REUSED_LENGTH ? [] : spent;
      this.incomingCount = 0;
      this.next = 0;
    }
    return this.outgoing[this.next] as Item;
  }

  shift(): Item {
    const item = this.peek();
    this.outgoing[this.next++] = null;
    return item;
  }
}
