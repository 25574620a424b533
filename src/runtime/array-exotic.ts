// https://tc39.es/ecma262/#sec-array-exotic-objects
import { dropHoles, regainDensity } from "./array-density.ts";
import {
  arrayLength,
  createArray,
  denseElement,
  growsWastefully,
  isWasteful,
  isWritableDense,
  type JSArray,
  MAX_ARRAY_LENGTH,
  makeSparse,
  removeDense,
  resizeDense,
  SHORT_LENGTH,
  type SparseLength,
  storeDense,
} from "./array-storage.ts";
import { toNumber, toUint32 } from "./conversions.ts";
import { Descriptor } from "./descriptor.ts";
import { emptyList } from "./host-lists.ts";
import { indexedStoreOf } from "./indexed-store.ts";
import { Capacity } from "./layouts.ts";
import { ObjectClass } from "./object-class.ts";
import {
  isCompatibleDescriptor,
  ordinaryDefineOwnProperty,
  ordinaryDelete,
  ordinaryGetOwnProperty,
  ordinaryOwnPropertyKeys,
  ordinaryPreventExtensions,
} from "./ordinary.ts";
import { Flags } from "./property.ts";
import { rootShape, standBehindLists } from "./prototypes.ts";
import type { Realm } from "./realm.ts";
import { ElementsKind, type Shape } from "./shape.ts";
import { HOLE, type JSObject, Kind, type PropertyKey } from "./values.ts";

export const ARRAY = new ObjectClass<JSArray["data"]>(
  "Array",
  {
    intercepts: (key) => key === "length",
    getOwnProperty,
    defineOwnProperty,
    deleteProperty(realm, array, key) {
      if (key === "length") return false;
      if (typeof key !== "number" || isSparse(array)) return ordinaryDelete(realm, array, key);
      if (array.shape.elementsKind === ElementsKind.Frozen) return denseElement(array, key) === HOLE;
      removeDense(array, key);
      if (realm.agent.samplesDeletion(array.elements.length) && isWasteful(realm, array)) dropHoles(realm, array);
      return true;
    },
    ownPropertyKeys(realm, array) {
      const keys = denseIndices(realm, array);
      realm.meter.charge(keys.length);
      return ordinaryOwnPropertyKeys(realm, array, keys, "length");
    },
    preventExtensions(realm, array) {
      if (array.shape.isExtensible) makeSparse(realm, array);
      return ordinaryPreventExtensions(realm, array);
    },
  },
  Kind.Array,
);

export function arrayShapeFor(realm: Realm, prototype: JSObject): Shape {
  standBehindLists(realm, prototype);
  return rootShape(realm, ARRAY, prototype, Capacity.Special, ElementsKind.Tagged);
}

/** https://tc39.es/ecma262/#sec-arraycreate */
export function arrayCreate(realm: Realm, length: number, prototype?: JSObject): JSArray {
  if (length > MAX_ARRAY_LENGTH) throw realm.rangeError("Invalid array length");
  const array = createArray(
    realm,
    emptyList(),
    prototype === undefined ? realm.arrayShape : arrayShapeFor(realm, prototype),
  );
  if (length > 0) resizeDense(realm, array, length);
  return array;
}

/** Empty for a sparse array. Costs no fuel. */
export function denseIndices(realm: Realm, array: JSArray): PropertyKey[] {
  const indices = emptyList() as PropertyKey[];
  realm.meter.expectGrowth(array.elements.length);
  for (let index = 0; index < array.elements.length; index++) {
    realm.meter.tick(1);
    if (denseElement(array, index) !== HOLE) indices.push(index);
  }
  return indices;
}

function isSparse(array: JSArray): boolean {
  return array.shape.elementsKind === ElementsKind.None;
}

function isLengthWritable(array: JSArray): boolean {
  return isSparse(array) ? (array.data as SparseLength).isWritable : isWritableDense(array.shape);
}

function getOwnProperty(realm: Realm, array: JSArray, key: PropertyKey): Descriptor | undefined {
  if (key === "length") return Descriptor.of(arrayLength(array), isLengthWritable(array) ? Flags.Writable : Flags.None);
  if (typeof key !== "number" || isSparse(array)) return ordinaryGetOwnProperty(realm, array, key);
  const element = denseElement(array, key);
  if (element === HOLE) return undefined;
  return Descriptor.of(element, isWritableDense(array.shape) ? Flags.Default : Flags.Enumerable);
}

function defineOwnProperty(realm: Realm, array: JSArray, key: PropertyKey, descriptor: Descriptor): boolean {
  if (key === "length") return defineLength(realm, array, descriptor);
  if (typeof key !== "number") return ordinaryDefineOwnProperty(realm, array, key, descriptor);
  if (!isSparse(array)) {
    const current = getOwnProperty(realm, array, key);
    if (!isWritableDense(array.shape)) return isCompatibleDescriptor(realm, false, descriptor, current);
    const merged = current === undefined ? descriptor : descriptor.appliedTo(current);
    if (merged.flags === Flags.Default && storeDense(realm, array, key, merged.value)) return true;
    if (growsWastefully(realm, array, key)) dropHoles(realm, array);
  }
  const sparse = makeSparse(realm, array);
  if (key >= sparse.length && !sparse.isWritable) return false;
  if (!ordinaryDefineOwnProperty(realm, array, key, descriptor)) return false;
  sparse.length = Math.max(sparse.length, key + 1);
  regainDensity(realm, array);
  return true;
}

/** https://tc39.es/ecma262/#sec-arraysetlength */
function defineLength(realm: Realm, array: JSArray, descriptor: Descriptor): boolean {
  let wanted = descriptor;
  if (descriptor.hasValue) {
    const length = toUint32(realm, descriptor.value);
    if (length !== toNumber(realm, descriptor.value)) throw realm.rangeError("Invalid array length");
    wanted = Object.assign(new Descriptor(), descriptor, { value: length });
  }
  if (!isCompatibleDescriptor(realm, true, wanted, getOwnProperty(realm, array, "length"))) return false;
  if (!isLengthWritable(array)) return true;
  const isReached = !wanted.hasValue || setLength(realm, array, wanted.value as number);
  if (wanted.writable === false) makeSparse(realm, array).isWritable = false;
  return isReached;
}

/** False if an element that cannot be deleted kept the array longer. */
function setLength(realm: Realm, array: JSArray, length: number): boolean {
  if (!isSparse(array)) {
    resizeDense(realm, array, length);
    return true;
  }
  const sparse = array.data as SparseLength;
  const store = indexedStoreOf(array);
  if (store !== null && length < sparse.length) {
    // A short cut tries each index, and a long one only those that the array has.
    const indices = sparse.length - length < SHORT_LENGTH ? null : store.indices(realm.meter);
    for (let position = (indices?.length ?? sparse.length) - 1; position >= 0; position--) {
      const index = indices === null ? position : indices[position];
      if (index < length) break;
      realm.meter.tick(8);
      if (ordinaryDelete(realm, array, index)) continue;
      sparse.length = index + 1;
      return false;
    }
  }
  sparse.length = length;
  return true;
}
