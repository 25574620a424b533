// What the console shows of the built-in classes that keep their contents out of sight.
import { isAnyArrayBuffer } from "../../builtins/binary/buffers.ts";
import { DATA_VIEW, isTypedArray, viewedBytes } from "../../builtins/binary/index.ts";
import { typedElement } from "../../builtins/binary/typed-array-exotic.ts";
import { call } from "../../runtime/calls.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { JSObject, Value } from "../../runtime/values.ts";
import { countOf, MAX_ITEMS } from "./primitives.ts";

/** Gives an entry's text. */
type Field = (show: (value: Value) => string) => string;

export interface SlotContents {
  /** Shown after the class's name. */
  readonly size: number | undefined;
  /** The first elements of a list. */
  readonly items: readonly Value[] | undefined;
  readonly fields: readonly Field[] | undefined;
}

function withFields(...fields: Field[]): SlotContents {
  return { size: undefined, items: undefined, fields };
}

function field(name: string, value: Value): Field {
  return (show) => `${name}: ${show(value)}`;
}

function hexText(bytes: Uint8Array): string {
  const pairs = Array.from(bytes.subarray(0, MAX_ITEMS), (byte) => byte.toString(16).padStart(2, "0"));
  if (bytes.length > MAX_ITEMS) pairs.push(`... ${countOf(bytes.length - MAX_ITEMS, "more byte")}`);
  return `<${pairs.join(" ")}>`;
}

export function slotContents(realm: Realm, object: JSObject): SlotContents | null {
  const { name } = object.shape.objectClass;
  if (name === "WeakMap" || name === "WeakSet") return withFields(() => "<items unknown>");
  if (name === "URL" || name === "URLSearchParams") {
    const text = realm.root(call(realm, realm.original(`${name}.prototype`, "toString"), object));
    return withFields(name === "URL" ? field("href", text) : (show) => show(text));
  }
  if (isTypedArray(object)) {
    const size = object.elements.length;
    const items = Array.from({ length: Math.min(size, MAX_ITEMS) }, (_, index) => typedElement(realm, object, index));
    return { size, items, fields: undefined };
  }
  const bytes = viewedBytes(object);
  if (bytes === null) return null;
  const byteLength = field("byteLength", bytes.length);
  if (isAnyArrayBuffer(object)) return withFields(() => `[Uint8Contents]: ${hexText(bytes)}`, byteLength);
  if (!DATA_VIEW.is(object)) return null;
  return withFields(byteLength, field("byteOffset", bytes.byteOffset), field("buffer", object.data.buffer));
}
