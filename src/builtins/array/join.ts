import { lengthOf } from "../../regexp/host-text.ts";
import { denseElement, isWritableDense, type JSArray } from "../../runtime/array-storage.ts";
import { toJSString, toString } from "../../runtime/conversions.ts";
import { invoke } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import {
  JOIN_BYTES,
  MAX_SHORT_STRING_LENGTH,
  makeString,
  reserveString,
  StringBuilder,
  textOf,
} from "../../runtime/strings.ts";
import { isNullish, type JSObject, type JSString, type Value } from "../../runtime/values.ts";
import { elementAt } from "./elements.ts";

const ELEMENT_COST = 4;
/** The host joins this many short strings in well under a millisecond. */
const MAX_HOST_JOINED = 2048;
/** In any other array the host joins stretches of so many elements. Writing a number takes longer than copying a string. */
const MIN_STRETCH = 24;
const MAX_STRETCH = 512;
/** Adding up this many is quicker than starting the host's `join`. */
const MAX_ADDED = 3;

/** The objects being joined. As in every browser, one that is met again inside itself gives no text. */
function createJoinStack(): JSObject[] {
  return [];
}

function elementText(realm: Realm, element: Value): string {
  return typeof element === "number" ? String(element) : toString(realm, element);
}

/** `null` unless the array is a short list of short strings. */
function tryJoinInHost(realm: Realm, object: JSObject, length: number, separator: string): JSString | null {
  if (object.shape.elementsKind !== ElementsKind.Tagged) return null;
  const { elements } = object as JSArray;
  if (length !== elements.length || length > MAX_HOST_JOINED) return null;
  let textLength = 0;
  for (let index = 0; index < length; index++) {
    const element = elements[index];
    if (typeof element !== "string") return null;
    textLength += lengthOf(element) + lengthOf(separator);
  }
  realm.meter.charge(length * ELEMENT_COST);
  if (length <= MAX_ADDED && textLength <= MAX_SHORT_STRING_LENGTH) {
    let text = elements[0] as string;
    for (let index = 1; index < length; index++) text = text + separator + (elements[index] as string);
    realm.meter.allocate(2 * (length - 1) * JOIN_BYTES);
    return makeString(realm, text);
  }
  reserveString(realm, textLength);
  return makeString(realm, elements.join(separator));
}

/**
 * Where the stretch of numbers and short strings from `start` ends. It is the same for either kind of list, which tiers
 * may choose differently, and so is the fuel.
 */
function endOfStretch(object: JSObject, start: number, length: number): number {
  if (!isWritableDense(object.shape)) return start;
  const limit = Math.min(length, start + MAX_STRETCH);
  let end = start;
  for (; end < limit; end++) {
    const element = denseElement(object as JSArray, end);
    if (typeof element !== "string" && typeof element !== "number") break;
  }
  return end;
}

function joinWith(
  realm: Realm,
  object: JSObject,
  length: number,
  separator: string,
  textFor: (realm: Realm, element: Value) => string,
): JSString {
  const joining = realm.state(createJoinStack);
  if (length === 0 || joining.includes(object)) return "";
  const suitsHost = textFor === elementText && lengthOf(separator) <= MAX_SHORT_STRING_LENGTH;
  const joined = suitsHost ? tryJoinInHost(realm, object, length, separator) : null;
  if (joined !== null) return joined;
  const builder = realm.root(new StringBuilder(realm));
  joining.push(object);
  try {
    for (let index = 0, end = 0; index < length; index++) {
      realm.meter.charge(ELEMENT_COST);
      if (index > 0 && separator !== "") builder.append(separator);
      if (index >= end && suitsHost && length - index >= MIN_STRETCH) end = endOfStretch(object, index, length);
      if (end - index >= MIN_STRETCH) {
        realm.meter.charge((end - index - 1) * ELEMENT_COST);
        builder.append((object as JSArray).elements.slice(index, end).join(separator));
        index = end - 1;
        continue;
      }
      const element = elementAt(realm, object, index);
      if (!isNullish(element)) builder.append(textFor(realm, element));
    }
  } finally {
    joining.pop();
  }
  return builder.finish();
}

/** https://tc39.es/ecma262/#sec-array.prototype.join */
export function join(realm: Realm, object: JSObject, length: number, separator: Value): JSString {
  const text = separator === undefined ? "," : textOf(realm, realm.root(toJSString(realm, separator)));
  return joinWith(realm, object, length, text, elementText);
}

/** https://tc39.es/ecma402/#sup-array.prototype.tolocalestring */
export function joinLocalized(
  realm: Realm,
  object: JSObject,
  length: number,
  locales: Value,
  options: Value,
): JSString {
  return joinWith(realm, object, length, ",", (_realm, element) =>
    toString(realm, invoke(realm, element, "toLocaleString", locales, options)),
  );
}
