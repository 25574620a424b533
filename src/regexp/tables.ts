// The tables of one program, each of which answers for the next character with a single load.
import type { Meter } from "../limits/meter.ts";
import type { CharSet } from "./char-set.ts";
import { PatternError } from "./pattern-error.ts";
import { Branch, Table } from "./program.ts";
import type { Outlook } from "./tree.ts";

const MAX_TABLES = 1 << 16;
/** A larger set is only known by its identity. */
const MAX_COMPARED_BOUNDS = 64;
const HASH_MASK = 2 ** 30 - 1;
const HASH_PRIME = 1_073_741_789n;

/** Takes an outlook apart with fewer BigInts than shifting and masking would make. */
const OUTLOOK_BYTES = new DataView(new ArrayBuffer(24));

function addBits(tables: Uint8Array, start: number, members: Outlook, value: number): void {
  if (members === 0n) return;
  OUTLOOK_BYTES.setBigUint64(0, members, true);
  OUTLOOK_BYTES.setBigUint64(8, members >> 64n, true);
  OUTLOOK_BYTES.setBigUint64(16, (members >> 128n) & 3n, true);
  for (let base = 0; base < Table.Size; base += 32) {
    for (let bits = OUTLOOK_BYTES.getInt32(base >> 3, true); bits !== 0; bits &= bits - 1) {
      tables[start + base + 31 - Math.clz32(bits & -bits)] |= value;
    }
  }
}

function mix(hash: number, word: number): number {
  return (Math.imul(hash, 8_191) + word) & HASH_MASK;
}

function haveSameBounds({ bounds }: CharSet, other: CharSet): boolean {
  return bounds.length === other.bounds.length && bounds.every((bound, index) => bound === other.bounds[index]);
}

/** Equal tables are shared. Where two hashes collide, a table may be repeated. */
export class Tables {
  /** `null` for a table of `Branch` bits. */
  readonly sets: (CharSet | null)[] = [];

  private readonly meter: Meter;
  private readonly near: Outlook[] = [];
  private readonly far: Outlook[] = [];
  private prefix: readonly Outlook[] = [];
  private prefixIndex = -1;
  private readonly indexes = new Map<number | CharSet, number>();

  constructor(meter: Meter) {
    this.meter = meter;
  }

  get bytes(): number {
    return this.sets.length * Table.Size;
  }

  ofSet(set: CharSet): number {
    const isCompared = set.test === null && set.bounds.length <= MAX_COMPARED_BOUNDS;
    const key = isCompared ? set.bounds.reduce(mix, 1) : set;
    const index = this.find(key);
    const known = index < 0 ? null : this.sets[index];
    return known !== null && (known === set || haveSameBounds(set, known)) ? index : this.add(key, set, set.ascii, 0n);
  }

  ofBranches(near: Outlook, far: Outlook): number {
    const key = mix(Number(near % HASH_PRIME) | 0, Number(far % HASH_PRIME) | 0);
    const index = this.find(key);
    const isKnown = index >= 0 && this.sets[index] === null && this.near[index] === near && this.far[index] === far;
    return isKnown ? index : this.add(key, null, near, far);
  }

  /** The one table with a bit for each offset: see prefix.ts. */
  ofPrefix(outlooks: readonly Outlook[]): number {
    if (outlooks.length === 1) return this.ofBranches(outlooks[0], 0n);
    this.prefix = outlooks;
    this.prefixIndex = this.add(-1, null, 0n, 0n);
    return this.prefixIndex;
  }

  /** `tables` has `bytes` zeros. */
  writeTo(tables: Uint8Array): void {
    for (const [offset, outlook] of this.prefix.entries())
      addBits(tables, this.prefixIndex * Table.Size, outlook, 1 << offset);
    for (let index = 0; index < this.sets.length; index++) {
      this.meter.tick(4 * Table.Size);
      addBits(tables, index * Table.Size, this.near[index], Branch.Near);
      addBits(tables, index * Table.Size, this.far[index], Branch.Far);
      const set = this.sets[index];
      if (set !== null) tables[index * Table.Size + Table.BeyondAscii] = set.beyondAscii;
    }
  }

  private find(key: number | CharSet): number {
    this.meter.tick(256);
    return this.indexes.get(key) ?? -1;
  }

  private add(key: number | CharSet, set: CharSet | null, near: Outlook, far: Outlook): number {
    if (this.sets.length === MAX_TABLES) throw new PatternError("It is too large");
    this.indexes.set(key, this.sets.length);
    this.near.push(near);
    this.far.push(far);
    return this.sets.push(set) - 1;
  }
}
