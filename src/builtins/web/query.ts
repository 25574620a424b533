// The list of names and values behind a `URLSearchParams`. The host parses and escapes them.
import { listOf } from "../../runtime/host-lists.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ownString, StringBuilder, stringLength, textOf } from "../../runtime/strings.ts";
import type { JSString } from "../../runtime/values.ts";

const PAIR_BYTES = 56;
const UNITS_PER_CHARACTER = 8;

export class Pair {
  readonly name: JSString;
  readonly value: JSString;

  constructor(name: JSString, value: JSString) {
    this.name = name;
    this.value = value;
  }
}

export class Query {
  pairs = listOf<Pair>();
  /** The pairs have changed, and the URL that they belong to has yet to follow. */
  isAheadOfUrl = false;

  /** `text` is bounded. */
  parse(realm: Realm, text: string): void {
    realm.meter.charge(UNITS_PER_CHARACTER * text.length);
    this.pairs = Array.from(new URLSearchParams(text), ([name, value]) => makePair(realm, name, value));
    this.isAheadOfUrl = false;
  }

  serialize(realm: Realm): JSString {
    const output = realm.root(new StringBuilder(realm));
    for (const { name, value } of this.pairs) {
      realm.meter.charge(64 + UNITS_PER_CHARACTER * (stringLength(name) + stringLength(value)));
      if (output.length > 0) output.append("&");
      output.append(new URLSearchParams([[textOf(realm, name), textOf(realm, value)]]).toString());
    }
    return output.finish();
  }

  append(realm: Realm, name: string, value: string): void {
    this.pairs.push(makePair(realm, name, value));
    this.isAheadOfUrl = true;
  }

  /** The pairs with this name, and with this value if there is one. */
  select(realm: Realm, name: string, value: string | null = null): Pair[] {
    return this.pairs.filter((pair) => {
      realm.meter.charge(2 + ((name.length + (value?.length ?? 0)) >> 4));
      return textOf(realm, pair.name) === name && (value === null || textOf(realm, pair.value) === value);
    });
  }

  delete(realm: Realm, name: string, value: string | null): void {
    this.remove(this.select(realm, name, value));
  }

  set(realm: Realm, name: string, value: string): void {
    const found = this.select(realm, name);
    this.pairs[found.length === 0 ? this.pairs.length : this.pairs.indexOf(found[0])] = makePair(realm, name, value);
    this.remove(found.slice(1));
  }

  sort(realm: Realm): void {
    realm.meter.charge(16 * this.pairs.length);
    this.pairs = this.pairs.toSorted((first, second) => {
      const [left, right] = [textOf(realm, first.name), textOf(realm, second.name)];
      realm.meter.tick(4 + (left.length >> 4));
      return left === right ? 0 : left < right ? -1 : 1;
    });
    this.isAheadOfUrl = true;
  }

  /** `doomed` is in the order of the list. */
  private remove(doomed: readonly Pair[]): void {
    let removed = 0;
    this.pairs = this.pairs.filter((pair) => {
      const isDoomed = removed < doomed.length && pair === doomed[removed];
      if (isDoomed) removed++;
      return !isDoomed;
    });
    this.isAheadOfUrl = true;
  }
}

function makePair(realm: Realm, name: string, value: string): Pair {
  realm.meter.allocate(PAIR_BYTES);
  return new Pair(ownString(realm, name), ownString(realm, value));
}

export const SEARCH_PARAMS = new ObjectClass<Query>("URLSearchParams");
