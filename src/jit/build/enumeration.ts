// `for-in`, and the accesses by its key, which need no search while the object keeps the shape that was listed.
import { type Enumerator, hasKeptKeys, nextEnumerated, openEnumerator } from "../../interpreter/enumeration.ts";
import { tryGetByConstant, tryGetKeyed, tryHasOwn } from "../../interpreter/quick-access.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { lengthOf } from "../../regexp/host-text.ts";
import { hashOfKey } from "../../runtime/access-cache.ts";
import { readSlot, slotFor } from "../../runtime/layouts.ts";
import { isPlainName } from "../../runtime/property-keys.ts";
import { MAX_SHORT_STRING_LENGTH } from "../../runtime/strings.ts";
import { HOLE, type JSObject, type Value } from "../../runtime/values.ts";
import type { Builder } from "./builder.ts";
import { tryFirst } from "./properties.ts";

export function buildForInOpen(builder: Builder): Node {
  return builder.callEngine(openEnumerator, [builder.read(2)], Type.Internal);
}

/** The next key of an object that has kept its keys, or else `HOLE`. */
function tryNextEnumerated(enumerator: Enumerator): Value {
  const { keys, position } = enumerator;
  if (position >= keys.length) return undefined;
  const key = keys[position] as string;
  if (!hasKeptKeys(enumerator) || lengthOf(key) > MAX_SHORT_STRING_LENGTH) return HOLE;
  enumerator.position++;
  return key;
}

export function buildForInNext(builder: Builder): Node | null {
  const enumerator = builder.read(2);
  const type = Type.ShortString | Type.Undefined | Type.Hole;
  const attempt = builder.add(OPS.CallWriter, [enumerator], tryNextEnumerated, type);
  const general = (): Node => builder.callEngine(nextEnumerated, [enumerator], Type.String | Type.Undefined);
  const key = builder.join(tryFirst(builder, attempt, () => builder.done(general())));
  if (key !== null && builder.unit.options.followsEnumerators) builder.unit.enumerators.set(key.root, enumerator);
  return key;
}

/** Whether `key` is the last that the enumerator gave, and `base` has the shape that it lists. */
function isCurrent({ shape, keys, position }: Enumerator, base: Value, key: Value): base is JSObject {
  return typeof base === "object" && base !== null && base.shape === shape && keys[position - 1] === key;
}

function tryGetEnumerated(base: Value, key: Value, enumerator: Enumerator): Value {
  if (!isCurrent(enumerator, base, key) || !base.shape.keyLists?.isDataRecord) return tryGetKeyed(base, key);
  return readSlot(base, slotFor(enumerator.position - 1, base.shape.capacity));
}

function tryHasEnumerated(base: Value, key: Value, enumerator: Enumerator): Value {
  return isCurrent(enumerator, base, key) || tryHasOwn(base, key);
}

/** As `tryGetKeyed`. */
export function attemptGet(builder: Builder, base: Node, key: Node): Node {
  const { isConstant, data } = key.root;
  if (isConstant && (typeof data === "symbol" || isPlainName(data))) {
    const inputs = [builder.constant(builder.realm), base, key, builder.constant(hashOfKey(data))];
    return builder.add(OPS.CallReader, inputs, tryGetByConstant, Type.Value | Type.Hole);
  }
  const enumerator = builder.unit.enumerators.get(key.root);
  return enumerator === undefined
    ? builder.add(OPS.CallReader, [base, key], tryGetKeyed, Type.Value | Type.Hole)
    : builder.add(OPS.CallReader, [base, key, enumerator], tryGetEnumerated, Type.Value | Type.Hole);
}

/** As `tryHasOwn`. */
export function attemptHasOwn(builder: Builder, base: Node, key: Node): Node {
  const enumerator = builder.unit.enumerators.get(key.root);
  return enumerator === undefined
    ? builder.add(OPS.CallReader, [base, key], tryHasOwn, Type.Boolean | Type.Hole)
    : builder.add(OPS.CallReader, [base, key, enumerator], tryHasEnumerated, Type.Boolean | Type.Hole);
}
