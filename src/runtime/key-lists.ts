// The names that a shape has, listed once for `Object.keys`, `for-in`, spread and their kin.
import type { Meter } from "../limits/meter.ts";
import { lengthOf } from "../regexp/host-text.ts";
import { emptyList } from "./host-lists.ts";
import { LIST_BYTES, WORD_BYTES } from "./layouts.ts";
import { Flags } from "./property.ts";
import type { Shape } from "./shape.ts";
import { MAX_SHORT_STRING_LENGTH } from "./strings.ts";
import type { NamedKey } from "./values.ts";

/** Immutable. A dictionary drops its own at each change, so while a shape has the same one it has the same keys. */
export class KeyLists {
  /** In the standard's order, names and then symbols. */
  readonly all: readonly NamedKey[];
  readonly nameCount: number;
  readonly enumerableNames: readonly string[];
  /** The shape is shared, and `enumerableNames` are all its properties: each is at its position in `shape.list`. */
  readonly isRecord: boolean;
  /** A record with no accessors. */
  readonly isDataRecord: boolean;
  /** A record with only the attributes that assignment gives. */
  readonly isPlainRecord: boolean;
  /** Each of `enumerableNames` is a guest's string as it is. */
  readonly hasShortNames: boolean;
  /** Those that any of `all` has. */
  readonly attributes: Flags;
  readonly bytes: number;

  constructor(meter: Meter, shape: Shape) {
    const all = emptyList() as NamedKey[];
    const enumerableNames = emptyList() as string[];
    const symbols: symbol[] = [];
    let attributes = Flags.None;
    let areDefault = true;
    let areShort = true;
    for (const { key, flags } of shape.dictionary?.properties.values() ?? shape.properties()) {
      meter.tick(8);
      if (!(flags & Flags.Hidden)) attributes |= flags;
      areDefault &&= flags === Flags.Default;
      if (typeof key === "string") {
        all.push(key);
        areShort &&= lengthOf(key) <= MAX_SHORT_STRING_LENGTH;
        if (flags & Flags.Enumerable) enumerableNames.push(key);
      } else if (!(flags & Flags.Hidden)) {
        symbols.push(key);
      }
    }
    this.nameCount = all.length;
    for (const symbol of symbols) all.push(symbol);
    this.all = all.length === enumerableNames.length ? enumerableNames : all;
    this.enumerableNames = enumerableNames;
    this.isRecord = shape.dictionary === null && shape.exotic === null && enumerableNames.length === shape.count;
    this.isDataRecord = this.isRecord && !(attributes & Flags.Accessor);
    this.isPlainRecord = this.isRecord && areDefault;
    this.hasShortNames = areShort;
    this.attributes = attributes;
    this.bytes = 4 * LIST_BYTES + (enumerableNames.length + (this.all === all ? all.length : 0)) * WORD_BYTES;
    meter.allocateLate(this.bytes);
  }
}

/** `shape` is finished. Costs no fuel. */
export function keyListsOf(meter: Meter, shape: Shape): KeyLists {
  shape.keyLists ??= new KeyLists(meter, shape);
  return shape.keyLists;
}

/** Whether its objects have only enumerable names with values, so that reading them all runs no guest code. */
export function isRecordShape(meter: Meter, shape: Shape): boolean {
  return shape.dictionary === null && !shape.isUnfinished && keyListsOf(meter, shape).isDataRecord;
}
