// The properties of a dictionary that one host table would serve badly. The host rehashes a table all at once. Until then
// it keeps each deleted entry in its bucket, so a key that comes and goes takes time in proportion to the table.
import { listOf } from "./host-lists.ts";
import { MAX_HOST_ENTRIES } from "./host-tables.ts";
import type { Property } from "./property.ts";
import type { NamedKey } from "./values.ts";

/** A host table up to this size soon rehashes its deleted entries away. */
export const MAX_CHURNING_ENTRIES = 256;
/** Neighbours that hold fewer between them are joined, which bounds the number of parts. */
const MIN_PAIR_ENTRIES = 1 << 14;

type Part = Map<NamedKey, Property>;

/** What a dictionary asks of a host table. The order is that of adding. */
export interface PropertyTable {
  readonly size: number;
  get(key: NamedKey): Property | undefined;
  set(key: NamedKey, property: Property): void;
  delete(key: NamedKey): void;
  values(): Iterable<Property>;
}

/** New keys wait in a small table, and join the last part in batches. So a large part gets each key only once in many. */
export class LargeProperties implements PropertyTable {
  private readonly parts: Part[];
  private recent: Part = new Map();

  constructor(first: Part) {
    this.parts = listOf(first);
  }

  get size(): number {
    const { parts } = this;
    let { size } = this.recent;
    for (let index = 0; index < parts.length; index++) size += parts[index].size;
    return size;
  }

  get(key: NamedKey): Property | undefined {
    const { parts } = this;
    for (let index = 0; index < parts.length; index++) {
      const property = parts[index].get(key);
      if (property !== undefined) return property;
    }
    return this.recent.get(key);
  }

  set(key: NamedKey, property: Property): void {
    this.partFor(key).set(key, property);
    if (this.recent.size >= MAX_CHURNING_ENTRIES) this.settleRecent();
  }

  delete(key: NamedKey): void {
    this.partFor(key).delete(key);
  }

  *values(): Iterable<Property> {
    for (const part of this.parts) yield* part.values();
    yield* this.recent.values();
  }

  private partFor(key: NamedKey): Part {
    const { parts } = this;
    for (let index = 0; index < parts.length; index++) if (parts[index].has(key)) return parts[index];
    return this.recent;
  }

  /** The batch joins the last part if that has room, and any small neighbours join too. */
  private settleRecent(): void {
    const { parts } = this;
    parts.push(this.recent);
    this.recent = new Map();
    for (let index = parts.length - 1, most = MAX_HOST_ENTRIES; index > 0; index--, most = MIN_PAIR_ENTRIES) {
      const earlier = parts[index - 1];
      if (earlier.size + parts[index].size > most) continue;
      for (const property of parts.splice(index, 1)[0].values()) earlier.set(property.key, property);
    }
  }
}
