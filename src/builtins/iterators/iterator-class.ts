// https://tc39.es/ecma262/#sec-iterator-objects

import { call } from "../../runtime/calls.ts";
import { accessor, intrinsic, method, type PropertyDefinition, reference } from "../../runtime/definitions.ts";
import { returnReceiver } from "../../runtime/iteration.ts";
import { type ConstructCall, defineNative, type FixedCall, type ListCall } from "../../runtime/natives.ts";
import {
  createDataPropertyOrThrow,
  getMethod,
  getOwnProperty,
  getPrototypeFromConstructor,
  set,
} from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import { createObject } from "../../runtime/prototypes.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { isObject, type NamedKey } from "../../runtime/values.ts";
import { ADAPTERS } from "./adapters.ts";
import { CONSUMERS } from "./consumers.ts";
import { HELPER_PROTOTYPE } from "./helper-objects.ts";
import { CONCAT, FROM, WRAPPER_PROTOTYPE } from "./sources.ts";
import { ZIPPERS } from "./zip.ts";

/** An accessor whose setter is SetterThatIgnoresPrototypeProperties. */
function overridable(key: NamedKey, getter: FixedCall): PropertyDefinition {
  return accessor(key, getter, (realm, receiver, value) => {
    if (!isObject(receiver) || receiver === realm.intrinsic("Iterator.prototype")) {
      throw realm.typeError(`Cannot assign to read only property '${String(key)}' of ${realm.describe(receiver)}`);
    }
    if (getOwnProperty(realm, receiver, key) === undefined) createDataPropertyOrThrow(realm, receiver, key, value);
    else set(realm, receiver, key, value);
    return undefined;
  });
}

const callList: ListCall = (realm) => {
  throw realm.typeError("Constructor Iterator requires 'new'");
};

const construct: ConstructCall = (realm, _values, newTarget, callee) => {
  if (newTarget === callee) throw realm.typeError("Abstract class Iterator not directly constructable");
  return createObject(realm, getPrototypeFromConstructor(realm, newTarget, "Iterator.prototype"));
};

export const ITERATOR_INTRINSICS = [
  intrinsic("Iterator", [reference("prototype", "Iterator.prototype", Flags.None), FROM, CONCAT, ...ZIPPERS], {
    isGlobal: true,
    parent: "Function.prototype",
    native: defineNative("Iterator", 0, { callList, construct }),
  }),
  intrinsic("Iterator.prototype", [
    overridable("constructor", (realm) => realm.intrinsic("Iterator")),
    ...ADAPTERS,
    ...CONSUMERS,
    method(SYMBOLS.iterator, 0, returnReceiver),
    method(SYMBOLS.dispose, 0, (realm, receiver) => {
      const close = getMethod(realm, receiver, "return");
      if (close !== undefined) call(realm, close, receiver);
      return undefined;
    }),
    overridable(SYMBOLS.toStringTag, () => "Iterator"),
  ]),
  HELPER_PROTOTYPE,
  WRAPPER_PROTOTYPE,
];
