import { type IntrinsicDefinition, intrinsic, reference, toStringTag } from "../../runtime/definitions.ts";
import { type ConstructCall, defineNative, type ListCall } from "../../runtime/natives.ts";
import { Flags } from "../../runtime/property.ts";
import { createDynamicFunction } from "../function/dynamic.ts";

function functionFamily(isAsync: boolean, isGenerator: boolean): IntrinsicDefinition[] {
  const family = `${isAsync ? "Async" : ""}${isGenerator ? "Generator" : ""}`;
  const name = `${family}Function`;
  const prototypeName = `${name}.prototype`;
  const construct: ConstructCall = (realm, values, newTarget) =>
    createDynamicFunction(realm, isAsync, isGenerator, values, newTarget);
  const callList: ListCall = (realm, _receiver, values) => createDynamicFunction(realm, isAsync, isGenerator, values);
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
