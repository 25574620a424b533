/** First in, first out, in constant time. It lets go of each item as it hands it over. */
export class Queue<Item> {
  private incoming: (Item | null)[] = [];
  private outgoing: (Item | null)[] = [];
  private next = 0;

  get size(): number {
    return this.incoming.length + this.outgoing.length - this.next;
  }

  push(item: Item): void {
    this.incoming.push(item);
  }

  /** The queue must not be empty. */
  peek(): Item {
    if (this.next === this.outgoing.length) {
      this.outgoing = this.incoming;
      this.incoming = [];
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
