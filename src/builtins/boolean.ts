// https://tc39.es/ecma262/#sec-boolean-objects
import { builtinClass, method } from "../runtime/definitions.ts";
import { getPrototypeFromConstructor } from "../runtime/objects.ts";
import { createSpecial } from "../runtime/prototypes.ts";
import type { Realm } from "../runtime/realm.ts";
import { argumentAt, type Value } from "../runtime/values.ts";
import { BOOLEAN_WRAPPER } from "../runtime/wrappers.ts";

function thisBooleanValue(realm: Realm, receiver: Value, name: string): boolean {
  return typeof receiver === "boolean" ? receiver : BOOLEAN_WRAPPER.require(realm, receiver, name).data;
}

export const BOOLEAN_INTRINSICS = builtinClass({
  name: "Boolean",
  length: 1,
  callList: (_realm, _receiver, values) => Boolean(argumentAt(values, 0)),
  construct(realm, values, newTarget) {
    const prototype = getPrototypeFromConstructor(realm, newTarget, "Boolean.prototype");
    return createSpecial(realm, BOOLEAN_WRAPPER, prototype, Boolean(argumentAt(values, 0)));
  },
  createPrototype: (realm, parent) => createSpecial(realm, BOOLEAN_WRAPPER, parent, false),
  statics: [],
  members: [
    method("toString", 0, (realm, receiver) => String(thisBooleanValue(realm, receiver, "Boolean.prototype.toString"))),
    method("valueOf", 0, (realm, receiver) => thisBooleanValue(realm, receiver, "Boolean.prototype.valueOf")),
  ],
});
