// https://tc39.es/ecma262/#sec-json.stringify, with its own stack.
import { sampled } from "../../process/samples.ts";
import { lengthOf } from "../../regexp/host-text.ts";
import { peek } from "../../runtime/access.ts";
import { call } from "../../runtime/calls.ts";
import { toIntegerOrInfinity, toNumber, toString } from "../../runtime/conversions.ts";
import { describeKey } from "../../runtime/describe.ts";
import { tickForKey } from "../../runtime/host-tables.ts";
import { readSlot } from "../../runtime/layouts.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { get, getV, lengthOfArrayLike } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import { indexToKey, keyToValue, nameToKey } from "../../runtime/property-keys.ts";
import { createObject } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import { makeString, textOf } from "../../runtime/strings.ts";
import {
  HOLE,
  isBigInt,
  isCallable,
  isCell,
  isObject,
  isString,
  type JSFunction,
  type JSObject,
  type JSString,
  Kind,
  type Value,
} from "../../runtime/values.ts";
import { BIGINT_WRAPPER, BOOLEAN_WRAPPER, NUMBER_WRAPPER, STRING_WRAPPER } from "../../runtime/wrappers.ts";
import { recordNames } from "../object/enumeration.ts";
import { isArray } from "../proxy/is-array.ts";
import { type Cursor, type Key, openCursor } from "./containers.ts";
import { Char } from "./scanner.ts";
import { Writer } from "./writer.ts";

/** What `JSON.rawJSON` makes. It holds the text. */
export const RAW_JSON = new ObjectClass<JSString>("Object");

const MAX_GAP = 10;
/** So many of the outermost containers are searched in turn for a cycle. The rest are in a set. */
const SEARCHED_DEPTH = 16;

function readChosenKeys(realm: Realm, list: JSObject): Key[] {
  const keys = realm.root(new Set<Key>());
  const length = lengthOfArrayLike(realm, list);
  for (let index = 0; index < length; index++) {
    realm.meter.charge(8);
    const item = get(realm, list, indexToKey(index));
    if (!isString(item) && typeof item !== "number" && !STRING_WRAPPER.is(item) && !NUMBER_WRAPPER.is(item)) continue;
    const name = toString(realm, item);
    realm.meter.charge(name.length >> 4);
    realm.meter.allocate(64);
    tickForKey(realm.meter, keys, name);
    keys.add(nameToKey(name));
  }
  return realm.root([...keys]);
}

function readGap(realm: Realm, space: Value): string {
  if (typeof space === "number" || NUMBER_WRAPPER.is(space)) {
    return " ".repeat(Math.max(0, Math.min(toIntegerOrInfinity(realm, space), MAX_GAP)));
  }
  return isString(space) || STRING_WRAPPER.is(space) ? toString(realm, space).slice(0, MAX_GAP) : "";
}

function isOmitted(value: Value): boolean {
  return value === undefined || typeof value === "symbol" || isCallable(value);
}

class Serializer {
  private readonly realm: Realm;
  private readonly replacer: JSFunction | null;
  private readonly chosenKeys: readonly Key[] | null;
  private readonly gap: string;
  private readonly writer: Writer;
  /** Each notes its object's shape, if the keys are that shape's properties in order. */
  private readonly cursors: Cursor<Shape | null>[];
  private deepObjects: Set<JSObject> | null = null;
  /** The innermost container has nothing in it yet. */
  private isEmpty = true;

  constructor(realm: Realm, replacer: Value, space: Value) {
    this.realm = realm;
    this.replacer = isCallable(replacer) ? replacer : null;
    this.chosenKeys =
      !isCallable(replacer) && isArray(realm, replacer) ? readChosenKeys(realm, replacer as JSObject) : null;
    this.gap = readGap(realm, space);
    this.writer = new Writer(realm);
    this.cursors = realm.root([]);
  }

  serialize(root: Value): JSString | undefined {
    const { realm, cursors } = this;
    let holder: JSObject | undefined;
    if (this.replacer !== null) {
      holder = createObject(realm);
      addProperty(realm, holder, "", root);
    }
    const value = this.substitute(holder, "", root);
    if (isOmitted(value)) return undefined;
    this.writeValue(value, "");
    const mark = realm.markRoots();
    while (cursors.length > 0) {
      realm.meter.charge(8);
      const cursor = cursors[cursors.length - 1];
      if (cursor.index < cursor.length) this.writeMember(cursor);
      else this.close(cursor);
      this.writer.flushIfFull();
      realm.releaseRoots(mark);
    }
    return this.writer.finish();
  }

  private writeMember(cursor: Cursor<Shape | null>): void {
    const { realm, writer } = this;
    const { object, key, index, note: shape } = cursor;
    cursor.index++;
    const property = shape === object.shape ? shape.list.items[index] : null;
    let value =
      property === null || property.flags & Flags.Accessor ? get(realm, object, key) : readSlot(object, property.slot);
    if (isCell(value) || typeof value === "bigint" || this.replacer !== null)
      value = this.substitute(object, key, value);
    if (isOmitted(value)) {
      if (cursor.keys !== null) return;
      value = null;
    }
    if (!this.isEmpty) writer.writeChar(Char.Comma);
    this.breakLine();
    if (cursor.keys !== null) {
      writer.writeQuoted(typeof key === "string" ? key : `${key}`);
      writer.writeChar(Char.Colon);
      if (this.gap !== "") writer.writeChar(Char.Space);
    }
    this.isEmpty = false;
    this.writeValue(value, key);
  }

  /** What is written for a value: after `toJSON`, the replacer and unwrapping. It stays rooted. */
  private substitute(holder: JSObject | undefined, key: Key, original: Value): Value {
    const { realm, replacer } = this;
    let value = realm.root(original);
    if (isObject(value) || isBigInt(value)) {
      const known = isObject(value) && value.shape.dictionary === null ? peek(realm, value, "toJSON") : HOLE;
      const toJSON = known === HOLE ? getV(realm, value, "toJSON") : known;
      if (isCallable(toJSON)) value = realm.root(call(realm, toJSON, value, keyToValue(realm, key)));
    }
    if (replacer !== null) value = realm.root(call(realm, replacer, holder, keyToValue(realm, key), value));
    if (!isCell(value) || value.shape.kind !== Kind.Special) return value;
    if (NUMBER_WRAPPER.is(value)) return toNumber(realm, value);
    if (STRING_WRAPPER.is(value)) return toString(realm, value);
    return BOOLEAN_WRAPPER.is(value) || BIGINT_WRAPPER.is(value) ? value.data : value;
  }

  private writeValue(value: Value, key: Key): void {
    const { realm, writer } = this;
    if (isString(value)) writer.writeQuoted(textOf(realm, value));
    else if (typeof value === "number") writer.write(Number.isFinite(value) ? `${value}` : "null");
    else if (typeof value === "boolean") writer.write(value ? "true" : "false");
    else if (value === null) writer.write("null");
    else if (isBigInt(value)) throw realm.typeError("Do not know how to serialize a BigInt");
    else if (RAW_JSON.is(value)) writer.write(textOf(realm, value.data));
    else this.open(value as JSObject, key);
  }

  private open(object: JSObject, key: Key): void {
    const { realm, cursors, chosenKeys } = this;
    if (this.isOpen(object)) {
      throw realm.typeError(`Converting circular structure to JSON: property '${describeKey(key)}' closes the circle`);
    }
    if (cursors.length >= SEARCHED_DEPTH) {
      this.deepObjects ??= new Set();
      this.deepObjects.add(object);
    }
    const shape = chosenKeys === null && recordNames(realm, object.shape) !== null ? object.shape : null;
    const cursor = openCursor(realm, object, cursors.length, shape, chosenKeys);
    cursors.push(cursor);
    this.writer.writeChar(cursor.keys === null ? Char.OpenBracket : Char.OpenBrace);
    this.isEmpty = true;
  }

  private isOpen(object: JSObject): boolean {
    const { cursors } = this;
    for (let depth = Math.min(cursors.length, SEARCHED_DEPTH) - 1; depth >= 0; depth--) {
      if (cursors[depth].object === object) return true;
    }
    return this.deepObjects?.has(object) === true;
  }

  private close(cursor: Cursor<Shape | null>): void {
    this.cursors.pop();
    this.deepObjects?.delete(cursor.object);
    if (!this.isEmpty) this.breakLine();
    this.writer.writeChar(cursor.keys === null ? Char.CloseBracket : Char.CloseBrace);
    this.isEmpty = false;
  }

  private breakLine(): void {
    const { gap, writer } = this;
    if (gap === "") return;
    writer.writeChar(Char.LineFeed);
    for (let depth = this.cursors.length; depth > 0; depth--) {
      writer.write(gap);
      writer.flushIfFull();
    }
  }
}

export function stringifyJson(realm: Realm, value: Value, replacer: Value, space: Value): JSString | undefined {
  if ((typeof value === "string" || typeof value === "number") && !isObject(replacer) && !isObject(space)) {
    const text = JSON.stringify(value);
    realm.meter.charge(lengthOf(text) >> 2);
    return makeString(realm, text);
  }
  realm.stack.enter(realm);
  const text = sampled(new Serializer(realm, replacer, space)).serialize(value);
  realm.stack.leave();
  return text;
}
