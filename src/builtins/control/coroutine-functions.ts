// The constructors of generator, async and async generator functions, and their prototypes.
import { toString } from "../../runtime/conversions.ts";
import { type IntrinsicDefinition, intrinsic, reference, toStringTag } from "../../runtime/definitions.ts";
import { type ConstructCall, defineNative, type ListCall } from "../../runtime/natives.ts";
import { getPrototypeFromConstructor, setPrototypeOf } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import { StringBuilder, textOf } from "../../runtime/strings.ts";

function functionFamily(isAsync: boolean, isGenerator: boolean): IntrinsicDefinition[] {
  const family = `${isAsync ? "Async" : ""}${isGenerator ? "Generator" : ""}`;
  const name = `${family}Function`;
  const prototypeName = `${name}.prototype`;
  const construct: ConstructCall = (realm, values, newTarget) => {
    const parameters = realm.root(new StringBuilder(realm));
    for (let index = 0; index < values.length - 1; index++) {
      realm.meter.charge(1);
      if (index > 0) parameters.append(",");
      parameters.append(toString(realm, values[index]));
    }
    const body = values.length === 0 ? "" : toString(realm, values[values.length - 1]);
    const head = textOf(realm, parameters.finish());
    const made = realm.root(realm.agent.interpreter.createDynamicFunction(realm, isAsync, isGenerator, head, body));
    setPrototypeOf(realm, made, getPrototypeFromConstructor(realm, newTarget, prototypeName));
    return made;
  };
  const callList: ListCall = (realm, _receiver, values, callee) => construct(realm, values, callee, callee);
  const instances = isGenerator ? [reference("prototype", `${family}.prototype`, Flags.Configurable)] : [];
  return [
    intrinsic(name, [reference("prototype", prototypeName, Flags.None)], {
      parent: "Function",
      native: defineNative(name, 1, { callList, construct }),
    }),
    intrinsic(prototypeName, [...instances, reference("constructor", name, Flags.Configurable), toStringTag(name)], {
      parent: "Function.prototype",
    }),
  ];
}

export const COROUTINE_FUNCTION_INTRINSICS = [
  ...functionFamily(false, true),
  ...functionFamily(true, false),
  ...functionFamily(true, true),
];
