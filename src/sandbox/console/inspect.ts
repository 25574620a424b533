// Shows a guest value as Node's console would. It pays for its work, and runs no guest code but a proxy's traps.
import { MAP, SET } from "../../builtins/collections/tables.ts";
import { PROMISE, PromiseState } from "../../builtins/control/promises.ts";
import { DATE } from "../../builtins/date/date-object.ts";
import { formatIso } from "../../builtins/date/format.ts";
import { isProxy } from "../../builtins/proxy/proxy-object.ts";
import { escapeRegExpPattern } from "../../builtins/regexp/escape.ts";
import { REGEXP } from "../../builtins/regexp/state.ts";
import { FunctionKind } from "../../bytecode/function-code.ts";
import { formatFlags } from "../../regexp/flags.ts";
import { peek } from "../../runtime/access.ts";
import { ARGUMENTS } from "../../runtime/arguments.ts";
import { arrayLength, denseElement, isArrayObject, type JSArray } from "../../runtime/array-storage.ts";
import type { Descriptor } from "../../runtime/descriptor.ts";
import { ERROR } from "../../runtime/errors.ts";
import { indexedStoreOf } from "../../runtime/indexed-store.ts";
import { finishedShape } from "../../runtime/named-properties.ts";
import { getOwnProperty, ownPropertyKeys } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { reserveString, textOf } from "../../runtime/strings.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import {
  HOLE,
  isCallable,
  isClosure,
  isObject,
  isString,
  type JSFunction,
  type JSObject,
  type Primitive,
  type PropertyKey,
  type SpecialObject,
  type Value,
} from "../../runtime/values.ts";
import {
  BIGINT_WRAPPER,
  BOOLEAN_WRAPPER,
  NUMBER_WRAPPER,
  STRING_WRAPPER,
  SYMBOL_WRAPPER,
} from "../../runtime/wrappers.ts";
import { slotContents } from "./internal-slots.ts";
import { type Block, layOut } from "./layout.ts";
import { countOf, formatKey, formatPrimitive, MAX_ITEMS } from "./primitives.ts";

export const DEFAULT_DEPTH = 2;
const MAX_NAME_LENGTH = 200;
/** Past this much text, the objects that are left show only their class. */
const MAX_TEXT_LENGTH = 2 ** 22;
const VALUE_FUEL = 64;
const WRAPPERS = [NUMBER_WRAPPER, STRING_WRAPPER, BOOLEAN_WRAPPER, BIGINT_WRAPPER, SYMBOL_WRAPPER];

export function inspect(realm: Realm, value: Value, depth = DEFAULT_DEPTH): string {
  const mark = realm.markRoots();
  const text = new Inspection(realm, depth).show(realm.root(value), 0);
  realm.releaseRoots(mark);
  return text;
}

function textProperty(realm: Realm, object: JSObject, key: string | symbol): string {
  const value = peek(realm, object, key);
  return isString(value) ? textOf(realm, value) : "";
}

function nameOf(realm: Realm, object: JSObject): string {
  return textProperty(realm, object, "name").slice(0, MAX_NAME_LENGTH);
}

/** `null` for an object with no prototype. */
function classNameOf(realm: Realm, object: JSObject): string | null {
  const { prototype } = object.shape;
  if (prototype === null) return null;
  const maker = peek(realm, prototype, "constructor");
  return (isCallable(maker) && nameOf(realm, maker)) || "Object";
}

function functionBase(realm: Realm, callee: JSFunction): string {
  const name = nameOf(realm, callee);
  const template = isClosure(callee) ? callee.data.template : null;
  if (template?.kind === FunctionKind.BaseConstructor || template?.kind === FunctionKind.DerivedConstructor) {
    const parent = callee.shape.prototype === null ? "" : nameOf(realm, callee.shape.prototype);
    return `[class ${name || "(anonymous)"}${parent === "" ? "" : ` extends ${parent}`}]`;
  }
  const family = `${template?.isAsync ? "Async" : ""}${template?.isGenerator ? "Generator" : ""}Function`;
  return name === "" ? `[${family} (anonymous)]` : `[${family}: ${name}]`;
}

function errorBase(realm: Realm, error: JSObject, className: string, indent: number): string {
  const name = nameOf(realm, error) || "Error";
  const message = textProperty(realm, error, "message");
  const stack = textProperty(realm, error, "stack");
  realm.meter.charge((stack.length + message.length) >> 3);
  const framesStart = stack.indexOf("\n    at ");
  const title = name === "Error" && className.endsWith("Error") ? className : name;
  const header = message === "" ? title : `${title}: ${message}`;
  const text = framesStart < 0 ? `[${header}]` : header + stack.slice(framesStart);
  return indent === 0 ? text : text.slice(0, MAX_TEXT_LENGTH >> 6).replaceAll("\n", `\n${" ".repeat(indent)}`);
}

/** The keys to list, without an array's indices: listing those would cost as much as the array is long. */
function namedKeys(realm: Realm, object: JSObject): PropertyKey[] {
  const properties = finishedShape(object).properties();
  realm.meter.charge(properties.length);
  const keys = properties
    .filter(({ flags }) => flags & Flags.Enumerable && !(flags & Flags.Hidden))
    .map(({ key }) => key);
  return [...keys.filter((key) => typeof key === "string"), ...keys.filter((key) => typeof key === "symbol")];
}

class Inspection {
  private readonly realm: Realm;
  private readonly maxDepth: number;
  private readonly ancestors: JSObject[] = [];
  /** The objects that something inside them leads back to. */
  private readonly cycles: JSObject[] = [];
  private indent = 0;
  private latestDepth = 0;
  private textLength = 0;

  constructor(realm: Realm, maxDepth: number) {
    this.realm = realm;
    this.maxDepth = maxDepth;
  }

  show(value: Value, depth: number): string {
    const { realm } = this;
    realm.meter.charge(VALUE_FUEL);
    if (!isObject(value)) return this.paid(formatPrimitive(realm, value, this.indent));
    // As in Node, a proxy shows as its target, and no trap runs.
    let object: JSObject | null = value;
    while (object !== null && isProxy(object)) {
      realm.meter.charge(1);
      object = object.elements[0];
    }
    if (object === null) return "<Revoked Proxy>";
    if (this.ancestors.includes(object)) {
      if (!this.cycles.includes(object)) this.cycles.push(object);
      return `[Circular *${this.cycles.indexOf(object) + 1}]`;
    }
    realm.stack.enter(realm);
    const text = this.showObject(object, depth);
    realm.stack.leave();
    reserveString(realm, text.length);
    return text;
  }

  private paid(text: string): string {
    this.realm.meter.charge(text.length);
    this.realm.meter.reserve(text.length);
    this.textLength += text.length;
    return text;
  }

  private showObject(object: JSObject, depth: number): string {
    const { realm } = this;
    const className = classNameOf(realm, object);
    const slots = slotContents(realm, object);
    const size = isArrayObject(object)
      ? arrayLength(object)
      : MAP.is(object) || SET.is(object)
        ? object.data.size
        : slots?.size;
    const isList = isArrayObject(object) || slots?.items !== undefined;
    const label = this.labelOf(object, className, size);
    const base = this.paid(this.baseOf(object, className ?? "Object"));
    const keys = this.keysOf(object, isList || STRING_WRAPPER.is(object));
    const hasContents = (size ?? 0) > 0 || PROMISE.is(object) || slots?.fields !== undefined;
    const open = `${base !== "" || label === "" ? "" : `${label} `}${isList ? "[" : "{"}`;
    const close = isList ? "]" : "}";
    if (keys.length === 0 && !hasContents) return base === "" ? open + close : base;
    if (depth > this.maxDepth || this.textLength > MAX_TEXT_LENGTH) {
      return className === null ? label : `[${className}]`;
    }

    this.ancestors.push(object);
    this.latestDepth = depth;
    this.indent += 2;
    const entries: string[] = [];
    const list = this.addContents(object, slots, depth + 1, entries);
    for (const [index, key] of keys.entries()) {
      if (index >= MAX_ITEMS && this.textLength > MAX_TEXT_LENGTH) {
        entries.push(`... ${countOf(keys.length - index, "more item")}`);
        break;
      }
      const descriptor = getOwnProperty(realm, object, key) as Descriptor;
      entries.push(
        `${this.paid(formatKey(key, descriptor.enumerable === true))}: ${this.showProperty(descriptor, depth + 1)}`,
      );
    }
    this.indent -= 2;
    this.ancestors.pop();
    const cycle = this.cycles.indexOf(object) + 1;
    const marked = cycle === 0 ? base : `<ref *${cycle}> ${base}`.trimEnd();
    const columns = keys.length > MAX_ITEMS ? null : list;
    return layOut({ open, close, base: marked, entries, list: columns }, this.indent, this.latestDepth - depth);
  }

  /** What stands before the bracket. Nothing, for a plain object or array. */
  private labelOf(object: JSObject, className: string | null, size: number | undefined): string {
    if (ARGUMENTS.is(object)) return "[Arguments]";
    const count = size === undefined ? "" : `(${size})`;
    if (className === null) return `[${object.shape.objectClass.name}${count}: null prototype]`;
    const tag = textProperty(this.realm, object, SYMBOLS.toStringTag).slice(0, MAX_NAME_LENGTH);
    if (tag !== "" && tag !== className) return `${className}${count} [${tag}]`;
    return className === (isArrayObject(object) ? "Array" : "Object") ? "" : `${className}${count}`;
  }

  /** The text of an object that stands for one value. */
  private baseOf(object: JSObject, className: string): string {
    const { realm } = this;
    if (isCallable(object)) return functionBase(realm, object);
    if (ERROR.is(object)) return errorBase(realm, object, className, this.indent);
    if (DATE.is(object)) return Number.isNaN(object.data) ? "Invalid Date" : formatIso(object.data);
    if (REGEXP.is(object)) {
      return `/${textOf(realm, escapeRegExpPattern(realm, object.data.source))}/${formatFlags(object.data.flags)}`;
    }
    const { objectClass } = (object as JSObject).shape;
    if (!WRAPPERS.includes(objectClass)) return "";
    return `[${objectClass.name}: ${formatPrimitive(realm, (object as SpecialObject<Primitive>).data, this.indent)}]`;
  }

  private keysOf(object: JSObject, skipsIndices: boolean): PropertyKey[] {
    const { realm } = this;
    if (skipsIndices) return namedKeys(realm, object);
    const keys = realm.root(ownPropertyKeys(realm, object)).filter((key) => {
      realm.meter.charge(4);
      return getOwnProperty(realm, object, key)?.enumerable;
    });
    if (!ERROR.is(object)) return keys;
    const hidden = ["cause", "errors"].filter((key) => getOwnProperty(realm, object, key)?.enumerable === false);
    return [...keys.filter((key) => key !== "name" && key !== "message" && key !== "stack"), ...hidden];
  }

  private showProperty(descriptor: Descriptor, depth: number): string {
    if (!descriptor.isAccessor) return this.show(descriptor.value, depth);
    const parts = [descriptor.getter && "Getter", descriptor.setter && "Setter"].filter(Boolean);
    return parts.length === 0 ? "undefined" : `[${parts.join("/")}]`;
  }

  private addContents(
    object: JSObject,
    slots: ReturnType<typeof slotContents>,
    depth: number,
    entries: string[],
  ): Block["list"] {
    if (isArrayObject(object)) return this.addElements(object, depth, entries);
    const items = slots?.items;
    if (items !== undefined) {
      for (const item of items) entries.push(this.show(item, depth));
      const isCut = this.addRest(entries, (slots?.size ?? 0) - items.length);
      return { isNumeric: items.every((item) => typeof item === "number" || typeof item === "bigint"), isCut };
    }
    for (const field of slots?.fields ?? []) entries.push(field((value) => this.show(value, depth)));
    if (MAP.is(object) || SET.is(object)) {
      const { keys, size } = object.data;
      for (let position = object.data.firstLive; position < keys.length && entries.length < MAX_ITEMS; position++) {
        this.realm.meter.tick(1);
        if (keys[position] === HOLE) continue;
        const key = this.show(keys[position], depth);
        entries.push(MAP.is(object) ? `${key} => ${this.show(object.data.valueAt(position), depth)}` : key);
      }
      this.addRest(entries, size - entries.length);
    } else if (PROMISE.is(object)) {
      const { state, result } = object.data;
      const mark = state === PromiseState.Rejected ? "<rejected> " : "";
      entries.push(state === PromiseState.Pending ? "<pending>" : mark + this.show(result, depth));
    }
    return null;
  }

  private addRest(entries: string[], count: number): boolean {
    if (count > 0) entries.push(`... ${countOf(count, "more item")}`);
    return count > 0;
  }

  /** The first indices that an array has. */
  private indicesOf(array: JSArray): number[] {
    const { meter } = this.realm;
    if (array.shape.elementsKind === ElementsKind.None) return indexedStoreOf(array)?.indices(meter) ?? [];
    const indices: number[] = [];
    for (let index = 0; index < array.elements.length && indices.length <= MAX_ITEMS; index++) {
      meter.tick(1);
      if (denseElement(array, index) !== HOLE) indices.push(index);
    }
    return indices;
  }

  private addElements(array: JSArray, depth: number, entries: string[]): Block["list"] {
    const length = arrayLength(array);
    let next = 0;
    let isNumeric = true;
    for (const index of [...this.indicesOf(array).slice(0, MAX_ITEMS + 1), length]) {
      if (index > next && entries.length < MAX_ITEMS) {
        entries.push(`<${countOf(index - next, "empty item")}>`);
        isNumeric = false;
        next = index;
      }
      if (index === length || entries.length === MAX_ITEMS) break;
      const descriptor = getOwnProperty(this.realm, array, index) as Descriptor;
      entries.push(this.showProperty(descriptor, depth));
      isNumeric &&= typeof descriptor.value === "number" || typeof descriptor.value === "bigint";
      next++;
    }
    return { isNumeric, isCut: this.addRest(entries, length - next) };
  }
}
