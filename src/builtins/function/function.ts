// https://tc39.es/ecma262/#sec-function-objects

import { FunctionKind } from "../../bytecode/function-code.ts";
import { requireCallable } from "../../runtime/conversions.ts";
import {
  computed,
  constant,
  type IntrinsicDefinition,
  intrinsic,
  method,
  type PropertyDefinition,
  reference,
  variadicMethod,
} from "../../runtime/definitions.ts";
import { createNative, defineNative } from "../../runtime/natives.ts";
import { preventExtensions } from "../../runtime/objects.ts";
import { ordinaryHasInstance } from "../../runtime/operators.ts";
import { AccessorPair, Flags } from "../../runtime/property.ts";
import { reserveString, substring } from "../../runtime/strings.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { argumentAt, isCallable, isClosure, type JSFunction, type Value } from "../../runtime/values.ts";
import { bind } from "./bound.ts";
import { createDynamicFunction, EVAL } from "./dynamic.ts";
import { appliedValues, forward } from "./forwarding.ts";

function isSloppyFunction(value: Value): boolean {
  if (!isClosure(value)) return false;
  const { template, isCoroutine } = value.data;
  return template.kind === FunctionKind.Normal && !template.isStrict && !isCoroutine;
}

/** Old code reads `caller` and `arguments` of sloppy functions, and expects no error. It learns nothing of the stack. */
const THROW_TYPE_ERROR = defineNative("", 0, {
  callList(realm, receiver, values) {
    if (values.length === 0 && isSloppyFunction(receiver)) return undefined;
    throw realm.typeError(
      "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments objects for calls to them",
    );
  },
});

function restricted(name: string): PropertyDefinition {
  return computed(name, Flags.Accessor | Flags.Configurable, (realm) => {
    const thrower = realm.intrinsic("ThrowTypeError") as JSFunction;
    return new AccessorPair(thrower, thrower);
  });
}

/** The names that the standard's NativeFunction syntax can hold. */
const NATIVE_NAME = /^(?:[gs]et )?(?:[A-Za-z_$][\w$]*|\[Symbol\.\w+\])$/;

const toString = method("toString", 0, (realm, receiver) => {
  if (!isCallable(receiver)) throw realm.typeError("Function.prototype.toString requires that 'this' be a Function");
  const { data } = receiver;
  if (data.definition !== null) {
    const { name } = data.definition;
    return `function ${NATIVE_NAME.test(name) ? name : ""}() { [native code] }`;
  }
  const { source, start, end } = data.template;
  reserveString(realm, end - start);
  return substring(realm, source.text, start, end);
});

const MEMBERS: readonly PropertyDefinition[] = [
  restricted("arguments"),
  restricted("caller"),
  reference("constructor", "Function"),
  method("apply", 2, (realm, receiver, thisValue, list) =>
    forward(realm, requireCallable(realm, receiver), thisValue, appliedValues(realm, list)),
  ),
  bind,
  variadicMethod("call", 1, (realm, receiver, values) =>
    forward(realm, requireCallable(realm, receiver), argumentAt(values, 0), values.slice(1)),
  ),
  toString,
  method(SYMBOLS.hasInstance, 1, (realm, receiver, value) => ordinaryHasInstance(realm, receiver, value), Flags.None),
];

export const FUNCTION_INTRINSICS: readonly IntrinsicDefinition[] = [
  intrinsic("Function", [reference("prototype", "Function.prototype", Flags.None)], {
    isGlobal: true,
    parent: "Function.prototype",
    native: defineNative("Function", 1, {
      callList: (realm, _receiver, values) => createDynamicFunction(realm, false, false, values),
      construct: (realm, values, newTarget) => createDynamicFunction(realm, false, false, values, newTarget),
    }),
  }),
  intrinsic("Function.prototype", MEMBERS, { native: defineNative("", 0, { call: () => undefined }) }),
  intrinsic("ThrowTypeError", [constant("length", 0), constant("name", "")], {
    create(realm) {
      const thrower = createNative(realm, THROW_TYPE_ERROR);
      preventExtensions(realm, thrower);
      return thrower;
    },
  }),
  EVAL,
];
