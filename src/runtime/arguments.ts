import { createArray, type JSArray } from "./array-storage.ts";
import { listOf } from "./host-lists.ts";
import { IndexedStore, indexedStoreOf } from "./indexed-store.ts";
import { allocateSpecial, Capacity, LIST_BYTES, NO_VALUES, WORD_BYTES } from "./layouts.ts";
import { ObjectClass } from "./object-class.ts";
import { AccessorPair, Flags, type Stored } from "./property.ts";
import { rootShape } from "./prototypes.ts";
import type { Realm } from "./realm.ts";
import type { AnyClass, Shape } from "./shape.ts";
import { INDEXED_KEY, SYMBOLS } from "./symbols.ts";
import type { Closure, JSFunction, JSObject, Value } from "./values.ts";

export const ARGUMENTS = new ObjectClass<null>("Arguments");

interface ArgumentsState {
  readonly sloppyShape: Shape;
  readonly strictShape: Shape;
  readonly poison: AccessorPair;
}

/** Its properties are the first spilled slots. */
export function argumentsShape(realm: Realm, objectClass: AnyClass, calleeFlags: Flags): Shape {
  let shape = rootShape(realm, objectClass, realm.objectPrototype, Capacity.Special);
  const keys = [INDEXED_KEY, "length", "callee", SYMBOLS.iterator];
  const flags = [Flags.Hidden, Flags.Method, calleeFlags, Flags.Method];
  for (const [position, key] of keys.entries())
    shape = shape.withProperty(realm.meter, key, flags[position], key === "length");
  return shape;
}

function createState(realm: Realm): ArgumentsState {
  const thrower = realm.intrinsic("ThrowTypeError") as JSFunction;
  return {
    sloppyShape: argumentsShape(realm, ARGUMENTS, Flags.Method),
    strictShape: argumentsShape(realm, ARGUMENTS, Flags.Accessor),
    poison: new AccessorPair(thrower, thrower),
  };
}

/** An arguments object with nothing mapped. A sloppy function with a parameter list that is not simple poisons `callee` too. */
export function createArguments(
  realm: Realm,
  values: readonly Value[],
  callee: Closure,
  isPoisoned: boolean,
): JSObject {
  const { sloppyShape, strictShape, poison } = realm.state(createState);
  realm.meter.allocateLate(4 * LIST_BYTES + (values.length + 8) * WORD_BYTES);
  const object = allocateSpecial(isPoisoned ? strictShape : sloppyShape, NO_VALUES, null);
  const slots = listOf<Stored | IndexedStore>(
    new IndexedStore(values.slice()),
    values.length,
    isPoisoned ? poison : callee,
    realm.arrayIteration.values,
  );
  object.spill = slots as Value[];
  return object;
}

/** `held` may be an arguments object already: parameters are bound before the body can have changed it. */
export function createRest(realm: Realm, held: Value[] | JSObject, first: number): JSArray {
  const values = Array.isArray(held) ? held : (indexedStoreOf(held) as IndexedStore).dense;
  realm.meter.tick(values.length >> 2);
  return createArray(realm, values.slice(first));
}
