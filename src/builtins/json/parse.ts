// From JSON text to guest values, with its own stack, so that nesting is bounded by memory alone.
import { lengthOf, unitAt } from "../../regexp/host-text.ts";
import { appendToList, createArray, tryDouble } from "../../runtime/array-storage.ts";
import type { Census } from "../../runtime/census.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { tickForKey } from "../../runtime/host-tables.ts";
import { appendSlot, WORD_BYTES } from "../../runtime/layouts.ts";
import { addProperty, findOwn } from "../../runtime/named-properties.ts";
import { createDataProperty } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import { createObject, createPlain } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import type { JSObject, Value } from "../../runtime/values.ts";
import { Char, KNOWN_KEY_COUNT, Scanner } from "./scanner.ts";

type Key = string | number;

const KNOWN_SHAPE_COUNT = 64;
/** An object with more properties than this is likely a table, whose keys no other object will share. */
const MAX_RECORD_SIZE = 64;
const RECORD_BYTES = 96;

/** What a realm remembers from one parse to the next. */
class ParseCache {
  readonly keys = new Array<string>(KNOWN_KEY_COUNT).fill("");
  readonly shapes = new Array<Shape | null>(KNOWN_SHAPE_COUNT).fill(null);

  /** It keeps no shape alive. */
  trace(census: Census): void {
    this.shapes.fill(null);
    census.values(this.keys);
  }
}

function createParseCache(): ParseCache {
  return new ParseCache();
}

/** A value as it was parsed, and where it came from: what a reviver's `source` needs. */
export class ParseRecord {
  readonly value: Value;
  readonly start: number;
  readonly end: number;
  /** Of an array or an object. */
  readonly children: Map<Key, ParseRecord> | null;

  constructor(value: Value, start: number, end: number, children: Map<Key, ParseRecord> | null) {
    this.value = value;
    this.start = start;
    this.end = end;
    this.children = children;
  }
}

class Parser {
  private readonly realm: Realm;
  private readonly scanner: Scanner;
  private readonly shapes: (Shape | null)[];
  /** What the open containers have so far, up to `top`: an array's elements, an object's keys and values in turn. */
  private readonly pending: Value[];
  private top = 0;
  /** One for each value in `pending`, if records are wanted. */
  private readonly records: ParseRecord[] | null;

  constructor(realm: Realm, text: string, records: ParseRecord[] | null) {
    const cache = realm.state(createParseCache);
    this.realm = realm;
    this.scanner = new Scanner(realm, text, cache.keys);
    this.shapes = cache.shapes;
    this.pending = realm.root(emptyList());
    this.records = records;
  }

  parse(): Value {
    const { scanner, records } = this;
    // For each container around the innermost, its `base` doubled, plus one for an object.
    const outer = this.realm.root<number[]>([]);
    let base = 0;
    let isInObject = false;
    for (;;) {
      if (isInObject) this.push(scanner.readKey());
      const first = scanner.peek();
      if (first === Char.OpenBrace || first === Char.OpenBracket) {
        this.realm.meter.allocate(WORD_BYTES);
        outer.push(2 * base + (isInObject ? 1 : 0));
        base = this.top;
        isInObject = first === Char.OpenBrace;
        scanner.position++;
        if (scanner.peek() !== (isInObject ? Char.CloseBrace : Char.CloseBracket)) continue;
      } else {
        const start = scanner.position;
        const value = scanner.readPrimitive(first);
        this.push(value);
        if (records !== null) this.record(records, new ParseRecord(value, start, scanner.position, null));
      }
      for (;;) {
        const next = scanner.peek();
        if (outer.length === 0) {
          if (next !== Char.End) throw scanner.unexpected(scanner.position, "the end of the text");
          return this.pending[0];
        }
        scanner.position++;
        if (next === Char.Comma) break;
        if (next !== (isInObject ? Char.CloseBrace : Char.CloseBracket)) {
          throw scanner.unexpected(scanner.position - 1, isInObject ? "',' or '}'" : "',' or ']'");
        }
        this.close(base, isInObject);
        const state = outer.pop() as number;
        base = state >> 1;
        isInObject = (state & 1) === 1;
      }
    }
  }

  private push(value: Value): void {
    const { pending } = this;
    if (this.top < pending.length) {
      pending[this.top] = value;
    } else {
      appendToList(this.realm, pending, value);
    }
    this.top++;
  }

  private record(records: ParseRecord[], record: ParseRecord): void {
    this.realm.meter.allocate(record.children === null ? RECORD_BYTES : 3 * RECORD_BYTES);
    records.push(record);
  }

  private close(base: number, isObject: boolean): void {
    const value = isObject ? (this.fromKnownShape(base) ?? this.buildObject(base)) : this.buildArray(base);
    const { records } = this;
    if (records !== null) {
      const count = isObject ? (this.top - base) / 2 : this.top - base;
      const children = new Map<Key, ParseRecord>();
      for (const [index, child] of records.splice(records.length - count).entries()) {
        const key = isObject ? (this.pending[base + 2 * index] as Key) : index;
        tickForKey(this.realm.meter, children, key);
        children.set(key, child);
      }
      this.record(records, new ParseRecord(value, 0, 0, children));
    }
    this.top = base;
    this.push(value);
  }

  private buildArray(base: number): JSObject {
    const { realm, pending, top } = this;
    if (top === base) return createArray(realm);
    const array = createArray(realm, pending.slice(base, top));
    const first = pending[base];
    if (typeof first === "number" && (first | 0) !== first) tryDouble(realm, array);
    return array;
  }

  private shapeSlot(base: number): number {
    const { pending, top } = this;
    return top === base
      ? 0
      : (7 * (top - base) + keyHash(pending[base]) + 3 * keyHash(pending[top - 2])) & (KNOWN_SHAPE_COUNT - 1);
  }

  /** An object with the same keys as a recent one takes its shape at once. */
  private fromKnownShape(base: number): JSObject | null {
    const { pending } = this;
    const count = (this.top - base) >> 1;
    const shape = this.shapes[this.shapeSlot(base)];
    if (shape === null || shape.count !== count) return null;
    const { items } = shape.list;
    for (let position = 0; position < count; position++)
      if (items[position].key !== pending[base + 2 * position]) return null;
    const object = createPlain(this.realm, shape);
    this.realm.meter.allocate(count * WORD_BYTES);
    for (let position = 0; position < count; position++) {
      const value = pending[base + 2 * position + 1];
      items[position].admit(value);
      appendSlot(object, items[position].slot, value);
    }
    return object;
  }

  private buildObject(base: number): JSObject {
    const { realm, pending, top } = this;
    const count = (top - base) >> 1;
    const isTable = count > MAX_RECORD_SIZE;
    const mark = realm.markRoots();
    const object = realm.root(createObject(realm, realm.objectPrototype, isTable ? 0 : count));
    for (let index = base; index < top; index += 2) {
      realm.meter.tick(32);
      if (isTable) realm.meter.reserve(0);
      const key = pending[index] as Key;
      if (typeof key === "number" || findOwn(object, key) !== undefined)
        createDataProperty(realm, object, key, pending[index + 1]);
      else addProperty(realm, object, key, pending[index + 1], Flags.Default, isTable);
    }
    realm.releaseRoots(mark);
    if (object.shape.dictionary === null) this.shapes[this.shapeSlot(base)] = object.shape;
    return object;
  }
}

function keyHash(key: Value): number {
  return typeof key === "string" && lengthOf(key) > 0 ? 5 * lengthOf(key) + unitAt(key, 0) : 0;
}

/** `text` is flat host text of any length. The result stays rooted. */
export function parseJson(realm: Realm, text: string): Value {
  return new Parser(realm, text, null).parse();
}

/** The result stays rooted. */
export function parseJsonWithRecords(realm: Realm, text: string): ParseRecord {
  const records = realm.root<ParseRecord[]>([]);
  new Parser(realm, text, records).parse();
  return records[0];
}
