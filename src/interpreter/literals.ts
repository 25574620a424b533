import type { ObjectLiteral } from "../bytecode/function-code.ts";
import { ARGUMENT_LIST } from "../bytecode/opcodes.ts";
import {
  ARRAY_BYTES,
  ArrayOrigin,
  emptyDoubleList,
  isUnboxable,
  type JSArray,
  tryDouble,
} from "../runtime/array-storage.ts";
import { allocateSpecial, appendSlot, capacityFor, WORD_BYTES } from "../runtime/layouts.ts";
import { PLAIN } from "../runtime/object-class.ts";
import { Flags } from "../runtime/property.ts";
import { createPlain, rootShape } from "../runtime/prototypes.ts";
import type { Realm } from "../runtime/realm.ts";
import { ElementsKind, type Shape } from "../runtime/shape.ts";
import type { Site } from "../runtime/site.ts";
import type { JSObject, Value } from "../runtime/values.ts";

/** The shape of the objects that a literal makes. */
export function literalShape(realm: Realm, site: Site, literal: ObjectLiteral): Shape {
  if (site.shape !== null) return site.shape;
  // An empty literal is nearly always filled later.
  const capacity = capacityFor(literal.expectedPropertyCount || 4);
  let shape = rootShape(realm, PLAIN, realm.objectPrototype, capacity);
  for (const key of literal.keys) shape = shape.withProperty(realm.meter, key, Flags.Default, true);
  site.shape = shape;
  return shape;
}

/** The values are in the registers that `words` lists from `first`. */
export function createLiteralObject(
  realm: Realm,
  shape: Shape,
  registers: Value[],
  words: Int32Array,
  first: number,
): JSObject {
  const object = createPlain(realm, shape);
  const { items } = shape.list;
  for (let position = 0; position < shape.count; position++) {
    const value = registers[words[first + position]];
    items[position].admit(value);
    appendSlot(object, items[position].slot, value);
  }
  if (shape.count > shape.capacity) realm.meter.allocate(shape.count * WORD_BYTES);
  return object;
}

export function arrayOriginAt(site: Site): ArrayOrigin {
  site.extra ??= new ArrayOrigin(site.name === ARGUMENT_LIST);
  return site.extra as ArrayOrigin;
}

export function doubleArrayShape(realm: Realm): Shape {
  return realm.arrayShape.variant(realm.meter, ElementsKind.Double, true);
}

/** Lets the arrays from one `new Array` learn their elements kind together, as a literal's do. */
export function adoptArray(realm: Realm, site: Site, array: JSArray): JSArray {
  if (array.shape !== realm.arrayShape) return array;
  const origin = arrayOriginAt(site);
  array.data = origin;
  if (origin.elementsKind === ElementsKind.Double) tryDouble(realm, array);
  return array;
}

/** It keeps `elements`. */
export function createLiteralArray(realm: Realm, site: Site, elements: Value[]): JSArray {
  const origin = arrayOriginAt(site);
  realm.meter.allocate(ARRAY_BYTES + elements.length * WORD_BYTES);
  if (elements.length === 0 && origin.elementsKind === ElementsKind.Double) {
    return allocateSpecial(doubleArrayShape(realm), emptyDoubleList() as Value[], origin);
  }
  const array: JSArray = allocateSpecial(realm.arrayShape, elements, origin);
  if (!origin.isMixed && (origin.elementsKind === ElementsKind.Double || elements.some(isUnboxable)))
    tryDouble(realm, array);
  return array;
}
