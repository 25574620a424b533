import type { Census } from "../../runtime/census.ts";
import { isCallable, type JSObject } from "../../runtime/values.ts";

const HOLDING_BYTES = 400;
const MIN_SWEEP_LENGTH = 64;

interface Holding {
  readonly value: JSObject;
  /** Lives as long as the host's object does, and leads nowhere. */
  readonly token: object;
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
  }
}
