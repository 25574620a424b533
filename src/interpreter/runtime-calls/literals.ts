// The parts of array, object and template literals that no opcode covers.

import { type ConstantList, MethodFlag, type TemplateStrings } from "../../bytecode/runtime-calls.ts";
import { createArray, type JSArray, tryDouble } from "../../runtime/array-storage.ts";
import { Descriptor } from "../../runtime/descriptor.ts";
import { WORD_BYTES } from "../../runtime/layouts.ts";
import { addProperty, changeVariant } from "../../runtime/named-properties.ts";
import { definePropertyOrThrow, setPrototypeOf } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import { keyToFunctionName, toPropertyKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { makeString } from "../../runtime/strings.ts";
import { isObject, type JSFunction, type JSObject, type Value } from "../../runtime/values.ts";
import { sourceObject } from "../source-objects.ts";

export function setFunctionName(realm: Realm, callee: JSFunction, key: Value, prefix: string): undefined {
  const name = makeString(realm, prefix + keyToFunctionName(toPropertyKey(realm, key)));
  definePropertyOrThrow(realm, callee, "name", Descriptor.of(name, Flags.Configurable));
}

export function defineMethod(
  realm: Realm,
  object: JSObject,
  key: Value,
  method: JSFunction,
  flags: MethodFlag,
): undefined {
  const isGetter = (flags & MethodFlag.Getter) !== 0;
  const isSetter = (flags & MethodFlag.Setter) !== 0;
  if (flags & MethodFlag.Unnamed) setFunctionName(realm, method, key, isGetter ? "get " : isSetter ? "set " : "");
  const descriptor = isGetter || isSetter ? new Descriptor() : Descriptor.of(method, Flags.Method);
  descriptor.hasGetter = isGetter;
  descriptor.hasSetter = isSetter;
  if (isGetter) descriptor.getter = method;
  if (isSetter) descriptor.setter = method;
  descriptor.enumerable = (flags & MethodFlag.Enumerable) !== 0;
  descriptor.configurable = true;
  definePropertyOrThrow(realm, object, toPropertyKey(realm, key), descriptor);
}

export function setLiteralPrototype(realm: Realm, object: JSObject, prototype: Value): undefined {
  if (prototype === null || isObject(prototype)) setPrototypeOf(realm, object, prototype);
}

export function arrayFromConstants(realm: Realm, { values, hasFraction }: ConstantList): JSArray {
  realm.meter.charge(values.length >> 2);
  realm.meter.reserve(values.length * WORD_BYTES);
  const array = createArray(realm, values.slice());
  if (hasFraction) tryDouble(realm, array);
  return array;
}

function frozenStrings(realm: Realm, texts: readonly (string | undefined)[], raw: JSArray | null): JSArray {
  const array = createArray(
    realm,
    texts.map((text) => (text === undefined ? undefined : makeString(realm, text))),
  );
  if (raw !== null) addProperty(realm, array, "raw", raw, Flags.None);
  changeVariant(realm, array, ElementsKind.Frozen, false);
  return array;
}

/** https://tc39.es/ecma262/#sec-gettemplateobject */
export function getTemplateObject(realm: Realm, strings: TemplateStrings): JSObject {
  return sourceObject(realm, strings.source, strings, () =>
    frozenStrings(realm, strings.cooked, frozenStrings(realm, strings.raw, null)),
  );
}
