import type { Governor } from "./governor.ts";

/** What one instance holds against the memory limit: its memories, tables, GC objects and files. */
export class Account {
  bytes = 0;
  /** Releases what has become garbage. Set where the instance can make any. */
  reclaim: (() => void) | null = null;
  private readonly governor: Governor;

  constructor(governor: Governor) {
    this.governor = governor;
  }

  get room(): number {
    return this.governor.limits.memoryBytes - this.bytes;
  }

  /** For growth that the standard allows to fail. */
  tryCharge(bytes: number): boolean {
    if (bytes > this.room) this.reclaim?.();
    if (bytes > this.room && bytes > 0) return false;
    this.add(bytes);
    return true;
  }

  charge(bytes: number): void {
    if (!this.tryCharge(bytes)) this.governor.runOutOfMemory();
  }

  /** Unchecked, and negative to release. */
  add(bytes: number): void {
    this.bytes += bytes;
    this.governor.peakMemoryBytes = Math.max(this.governor.peakMemoryBytes, this.bytes);
  }
}

/** A memory or a table. One that the host made has an account of its own until an instance imports it. */
export abstract class Growable {
  account: Account;
  private adopted: boolean;

  constructor(account: Account, adopted: boolean) {
    this.account = account;
    this.adopted = adopted;
  }

  abstract get byteLength(): number;

  adopt(account: Account): void {
    if (this.adopted) return;
    account.charge(this.byteLength);
    this.account = account;
    this.adopted = true;
  }
}
