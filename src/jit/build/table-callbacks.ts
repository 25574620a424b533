// Inlines `forEach` of a Map or a Set, by a twin that walks an iterator which no guest sees.
import type { OrderedTable } from "../../builtins/collections/ordered-table.ts";
import { lastValue, stepToKey, type TableIterator, VISIT_FUEL } from "../../builtins/collections/tables.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { defineNative } from "../../runtime/natives.ts";
import type { ObjectClass } from "../../runtime/object-class.ts";
import type { Realm } from "../../runtime/realm.ts";
import { HOLE, type NativeObject, type Value } from "../../runtime/values.ts";
import { buildInlined } from "./entries.ts";
import { hasRoomForTwin } from "./inlining.ts";
import type { Intrinsic } from "./intrinsics.ts";
import { newIterator } from "./quiet-iterators.ts";
import { checkReceiver } from "./shapes.ts";
import { createLoopTwin, twinAt } from "./twins.ts";

/** The test is at the bottom, so that only a visit is charged. */
const FOR_EACH = `function forEach(receiver, callback, iterator, nextKey, lastValue) {
  var key = nextKey(iterator);
  if (key !== iterator) do callback(lastValue(iterator), key, this); while ((key = nextKey(iterator)) !== iterator);
}`;

/** A call cannot give a hole, so the iterator itself marks the end. */
function nextKey(realm: Realm, iterator: TableIterator): Value {
  const key = stepToKey(realm, iterator);
  return key === HOLE ? iterator : key;
}

export const NEXT_KEY = defineNative("nextKey", 1, {
  call: (realm, _receiver, iterator) => nextKey(realm, iterator as TableIterator),
});

export const LAST_VALUE = defineNative("lastValue", 1, {
  call: (_realm, _receiver, iterator) => lastValue(iterator as TableIterator),
});

export const buildNextKey: Intrinsic = (builder, _receiver, [iterator]) =>
  builder.add(OPS.CallWriter, [builder.constant(builder.realm), iterator], nextKey, Type.Value);

export const buildLastValue: Intrinsic = (builder, _receiver, [iterator]) =>
  builder.add(OPS.CallReader, [iterator], lastValue, Type.Value);

export function tableForEach(owner: ObjectClass<OrderedTable>): Intrinsic {
  return (builder, receiver, [given, thisArgument = builder.constant(undefined)]) => {
    const { realm, unit } = builder;
    if (!unit.options.inlinesTableLoops || given === undefined || !(given.type & Type.Callable)) return null;
    const table = hasRoomForTwin(builder) ? checkReceiver(builder, receiver, owner) : null;
    if (table === null) return null;
    const loop = twinAt(builder, "table", () => createLoopTwin(FOR_EACH, "forEach", VISIT_FUEL));
    const callback = builder.checkType(given, Type.Callable);
    const opener = realm.original(`${owner.name}.prototype`, "entries") as NativeObject;
    const steps = [NEXT_KEY, LAST_VALUE].map((step) => builder.constant(realm.nativeFunction(step)));
    const values = [thisArgument, callback, newIterator(builder, opener.data, table), ...steps];
    const call = { callee: builder.constant(loop), receiver: table, values, newTarget: null };
    return builder.reenter(() => buildInlined(builder, loop.data, call));
  };
}
