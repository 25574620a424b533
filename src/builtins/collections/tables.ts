// What Map and Set share, and how the rest of the engine makes and reads them.
import { createArray } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { requireCallable } from "../../runtime/conversions.ts";
import {
  accessor,
  type IntrinsicDefinition,
  intrinsic,
  iteratorMethod,
  iteratorNext,
  method,
  type PropertyDefinition,
  toStringTag,
} from "../../runtime/definitions.ts";
import type { Driver } from "../../runtime/driver.ts";
import type { Frame } from "../../runtime/frame.ts";
import { emptyList, listOf } from "../../runtime/host-lists.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { IteratorOpener, PairSteps } from "../../runtime/quiet-iterators.ts";
import type { Realm } from "../../runtime/realm.ts";
import { HOLE, type JSFunction, type JSObject, type SpecialObject, type Value } from "../../runtime/values.ts";
import { createFrameThrough } from "../function/forwarding.ts";
import { Cursor, OrderedTable } from "./ordered-table.ts";

export const MAP = new ObjectClass<OrderedTable>("Map");
export const SET = new ObjectClass<OrderedTable>("Set");
export type Collection = SpecialObject<OrderedTable>;

export function createMap(realm: Realm, prototype: JSObject = realm.intrinsic("Map.prototype")): Collection {
  return createSpecial(realm, MAP, prototype, new OrderedTable(realm, true));
}

export function createSet(
  realm: Realm,
  prototype: JSObject = realm.intrinsic("Set.prototype"),
  table = new OrderedTable(realm, false),
): Collection {
  return createSpecial(realm, SET, prototype, table);
}

export type IterationKind = "keys" | "values" | "entries";

export class TableIteration {
  /** `null` once it has ended. */
  cursor: Cursor | null;
  readonly kind: IterationKind;

  constructor(cursor: Cursor, kind: IterationKind) {
    this.cursor = cursor;
    this.kind = kind;
  }
}

export type TableIterator = SpecialObject<TableIteration>;

export const MAP_ITERATOR = new ObjectClass<TableIteration>("Map Iterator");
export const SET_ITERATOR = new ObjectClass<TableIteration>("Set Iterator");

export const VISIT_FUEL = 2;

export class ForEachDriver implements Driver {
  private readonly realm: Realm;
  private readonly collection: Collection;
  private readonly callback: JSFunction;
  private readonly thisArgument: Value;
  private readonly cursor: Cursor;

  constructor(realm: Realm, collection: Collection, callback: JSFunction, thisArgument: Value) {
    this.realm = realm;
    this.collection = collection;
    this.callback = callback;
    this.thisArgument = thisArgument;
    this.cursor = new Cursor(collection.data);
  }

  start(): Frame | undefined {
    return this.resume();
  }

  resume(): Frame | undefined {
    const { realm, collection, cursor } = this;
    const position = cursor.advance(realm);
    if (position < 0) return undefined;
    const values = listOf<Value>(cursor.lastValue(), cursor.table.keys[position], collection);
    realm.meter.charge(VISIT_FUEL);
    return createFrameThrough(realm, { callee: this.callback, receiver: this.thisArgument, values });
  }
}

/** `size`, `clear` and `forEach`. The methods that take a key are each class's own, so that the host sees one class in each. */
export function sharedMembers(owner: ObjectClass<OrderedTable>): PropertyDefinition[] {
  const [size, clear, forEach] = ["size", "clear", "forEach"].map((name) => `${owner.name}.prototype.${name}`);
  return [
    accessor("size", (realm, receiver) => owner.require(realm, receiver, size).data.size),
    method("clear", 0, (realm, receiver) => {
      owner.require(realm, receiver, clear).data.clear(realm);
      return undefined;
    }),
    method("forEach", 1, (realm, receiver, callback, thisArgument) => {
      const table = owner.require(realm, receiver, forEach).data;
      requireCallable(realm, callback);
      table.forEach(realm, (key, value) => {
        realm.meter.charge(VISIT_FUEL);
        call(realm, callback, thisArgument, value, key, receiver);
      });
      return undefined;
    }),
    toStringTag(owner.name),
  ];
}

export function iterationMethod(owner: ObjectClass<OrderedTable>, kind: IterationKind): PropertyDefinition {
  const name = `${owner.name}.prototype.${kind}`;
  const opener: IteratorOpener<Collection> = {
    owner,
    iteratorClass: owner === MAP ? MAP_ITERATOR : SET_ITERATOR,
    prototype: `${owner.name}Iterator.prototype`,
    start: ({ data }): TableIteration => new TableIteration(new Cursor(data), kind),
  };
  return iteratorMethod(kind, opener, (realm, receiver) => owner.require(realm, receiver, name));
}

export function stepToKey(realm: Realm, { data }: TableIterator): Value {
  const { cursor } = data;
  const position = cursor === null ? -1 : cursor.advance(realm);
  if (position >= 0) return (cursor as Cursor).table.keys[position];
  data.cursor = null;
  return HOLE;
}

export function lastValue({ data }: TableIterator): Value {
  return (data.cursor as Cursor).lastValue();
}

function step(realm: Realm, iterator: TableIterator): Value {
  const key = stepToKey(realm, iterator);
  const { cursor, kind } = iterator.data;
  if (cursor === null || kind === "keys") return key;
  return kind === "values" ? cursor.lastValue() : createArray(realm, listOf(key, cursor.lastValue()));
}

function takeSteps(realm: Realm, iterator: TableIterator, most: number): Value[] {
  const { cursor, kind } = iterator.data;
  const listed = cursor === null || kind === "entries" ? null : cursor.takeListed(kind, most);
  if (listed !== null) return listed;
  const items = emptyList();
  while (items.length < most) {
    const item = step(realm, iterator);
    if (iterator.data.cursor === null) break;
    items.push(item);
  }
  return items;
}

const PAIRS: PairSteps<TableIterator> = { givesPairs: ({ data }) => data.kind === "entries", stepToKey, lastValue };

export function iteratorPrototype(name: string, iteratorClass: ObjectClass<TableIteration>): IntrinsicDefinition {
  const nextName = `${iteratorClass.name}.prototype.next`;
  const next = iteratorNext((realm, receiver) => step(realm, iteratorClass.require(realm, receiver, nextName)), {
    isQuiet: (receiver) => receiver.shape.objectClass === iteratorClass,
    step,
    pairs: PAIRS,
    takeSteps,
  });
  return intrinsic(name, [next, toStringTag(iteratorClass.name)], { parent: "Iterator.prototype" });
}
