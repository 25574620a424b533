import type { Census } from "../../runtime/census.ts";
import { isCallable, type JSObject } from "../../runtime/values.ts";

const HOLDING_BYTES = 400;
const MIN_SWEEP_LENGTH = 64;
/** With fewer holdings than this, the room that dead ones take is not worth giving back. */
const MIN_WATCHED_LENGTH = 1024;

interface Holding {
  readonly value: JSObject;
  /** Lives as long as the host's object does, and leads nowhere. */
  readonly token: object;
}

/** V8 keeps a weak table at its greatest size as entries die, until a deletion leaves it with 16 or more. */
export function shrink<Entry>(table: WeakMap<object, Entry>): void {
  const keys = Array.from({ length: 17 }, () => ({}));
  for (const key of keys) table.set(key, undefined as Entry);
  for (const key of keys) table.delete(key);
}

/**
 * The guest objects that the host can still bring back, which a census must count. A `WeakRef` keeps its target until
 * the host's current job ends, so it points at an empty token: a loop that drops sandboxes then keeps none of them.
 */
export class Holdings {
  /** By the host's object, and by its token. */
  private readonly holdings = new WeakMap<object, Holding>();
  private tokens: WeakRef<object>[] = [];
  private sweepLength = MIN_SWEEP_LENGTH;
  /** Set while it waits for the host's next full collection, which is when holdings die, by the thousand. */
  private watcher: FinalizationRegistry<null> | null = null;
  private readonly owner: { shrinkTables(): void };

  /** `owner` has tables of its own whose entries die with the holdings. */
  constructor(owner: Holdings["owner"]) {
    this.owner = owner;
  }

  /** Gives the bytes to count. */
  add(holder: object, value: JSObject): number {
    if (this.tokens.length >= this.sweepLength) this.sweep();
    const holding = { value, token: {} };
    this.holdings.set(holder, holding).set(holding.token, holding);
    this.tokens.push(new WeakRef(holding.token));
    return HOLDING_BYTES;
  }

  find(holder: unknown): JSObject | undefined {
    return this.holdings.get(holder as object)?.value;
  }

  hasFunction(): boolean {
    return this.tokens.some((token) => isCallable(this.find(token.deref())));
  }

  trace(census: Census): void {
    this.sweep();
    census.add(this.tokens.length * HOLDING_BYTES);
    for (const token of this.tokens) census.visit(this.find(token.deref()));
  }

  private sweep(): void {
    this.tokens = this.tokens.filter((token) => token.deref() !== undefined);
    this.sweepLength = Math.max(MIN_SWEEP_LENGTH, 2 * this.tokens.length);
    if (this.watcher !== null || this.tokens.length < MIN_WATCHED_LENGTH) return;
    this.watcher = new FinalizationRegistry(() => this.afterCollection());
    this.watcher.register({}, null);
  }

  private afterCollection(): void {
    this.watcher = null;
    this.sweep();
    shrink(this.holdings);
    this.owner.shrinkTables();
  }
}
