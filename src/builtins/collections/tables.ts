// What Map and Set share, and how the rest of the engine makes and reads them.
import { createArray } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { requireCallable } from "../../runtime/conversions.ts";
import {
  accessor,
  type IntrinsicDefinition,
  intrinsic,
  iteratorNext,
  method,
  type PropertyDefinition,
  toStringTag,
} from "../../runtime/definitions.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { HOLE, type JSObject, type SpecialObject, type Value } from "../../runtime/values.ts";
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

export interface TableIteration {
  /** `null` once it has ended. */
  cursor: Cursor | null;
  readonly kind: IterationKind;
}

export const MAP_ITERATOR = new ObjectClass<TableIteration>("Map Iterator");
export const SET_ITERATOR = new ObjectClass<TableIteration>("Set Iterator");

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
        realm.meter.charge(2);
        call(realm, callback, thisArgument, value, key, receiver);
      });
      return undefined;
    }),
    toStringTag(owner.name),
  ];
}

export function iterationMethod(owner: ObjectClass<OrderedTable>, kind: IterationKind): PropertyDefinition {
  const name = `${owner.name}.prototype.${kind}`;
  const prototypeName = `${owner.name}Iterator.prototype`;
  const iteratorClass = owner === MAP ? MAP_ITERATOR : SET_ITERATOR;
  return method(kind, 0, (realm, receiver) => {
    const cursor = new Cursor(owner.require(realm, receiver, name).data);
    realm.meter.allocate(56);
    return createSpecial(realm, iteratorClass, realm.intrinsic(prototypeName), { cursor, kind });
  });
}

function step(realm: Realm, iteration: TableIteration): Value {
  const { cursor, kind } = iteration;
  const position = cursor === null ? -1 : cursor.advance(realm);
  if (cursor === null || position < 0) {
    iteration.cursor = null;
    return HOLE;
  }
  return itemAt(realm, cursor.table, kind, position);
}

function takeSteps(realm: Realm, { cursor, kind }: TableIteration, most: number): Value[] {
  const items = emptyList();
  while (cursor !== null && items.length < most) {
    const position = cursor.advance(realm);
    if (position < 0) break;
    items.push(itemAt(realm, cursor.table, kind, position));
  }
  return items;
}

function itemAt(realm: Realm, table: OrderedTable, kind: IterationKind, position: number): Value {
  if (kind === "keys") return table.keys[position];
  if (kind === "values") return table.valueAt(position);
  return createArray(realm, [table.keys[position], table.valueAt(position)]);
}

export function iteratorPrototype(name: string, iteratorClass: ObjectClass<TableIteration>): IntrinsicDefinition {
  const nextName = `${iteratorClass.name}.prototype.next`;
  const next = iteratorNext(
    (realm, receiver) => step(realm, iteratorClass.require(realm, receiver, nextName).data),
    (receiver) => iteratorClass.is(receiver),
    (realm, receiver, most) => (iteratorClass.is(receiver) ? takeSteps(realm, receiver.data, most) : emptyList()),
  );
  return intrinsic(name, [next, toStringTag(iteratorClass.name)], { parent: "Iterator.prototype" });
}
