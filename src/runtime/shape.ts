import { canonical } from "../bytecode/canonical.ts";
import type { Meter } from "../limits/meter.ts";
import type { Access } from "./access.ts";
import { emptyList } from "./host-lists.ts";
import { MAX_HOST_ENTRIES } from "./host-tables.ts";
import { bitOfKey } from "./key-filter.ts";
import type { KeyLists } from "./key-lists.ts";
import { LargeProperties, MAX_CHURNING_ENTRIES, type PropertyTable } from "./large-properties.ts";
import { type Capacity, cellBytes, slotFor, WORD_BYTES } from "./layouts.ts";
import type { ExoticTable, ObjectClass } from "./object-class.ts";
import { type Flags, Property } from "./property.ts";
import type { Realm } from "./realm.ts";
import type { AbsentKeys } from "./shape-families.ts";
import { INDEXED_KEY } from "./symbols.ts";
import type { JSObject, Kind, NamedKey } from "./values.ts";
import type { Watchpoint } from "./watchpoint.ts";

/** What an object's `elements` field holds. */
export const enum ElementsKind {
  /** Not elements. Indexed properties, if any, are in an `IndexedStore`. */
  None,
  /** A list as long as the array, with `HOLE` for what is missing. */
  Tagged,
  /** As `Tagged`, for a frozen array. */
  Frozen,
  /** A list of unboxed numbers, with NaN for what is missing. Storing a real NaN makes it `Tagged`. */
  Double,
  /** From here on, a host typed array. */
  Int8,
  Uint8,
  Uint8Clamped,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Float32,
  Float64,
  /** A `Uint16Array` of the bits, since hosts may lack the type. */
  Float16,
  BigInt64,
  BigUint64,
}

/** With its list of properties, and the room that the host gives that at the first one. */
export const SHAPE_BYTES = 432;
export const DICTIONARY_BYTES = 400;
export const PROPERTY_BYTES = 112;
const LINEAR_SEARCH_LIMIT = 12;

/** The properties along one chain of transitions. Each shape on the chain uses a prefix of it. */
export class PropertyList {
  readonly items: Property[];
  /** One site has seen objects at several stages along it. */
  isGrowing = false;
  /** The host searches a list several times faster than a loop can compare keys that may be names or symbols. */
  private readonly keys: NamedKey[];
  private positions: Map<NamedKey, number> | null = null;

  constructor(items: Property[]) {
    this.items = items;
    this.keys = emptyList() as NamedKey[];
    for (let position = 0; position < items.length; position++) this.keys.push(items[position].key);
  }

  find(key: NamedKey, count: number): Property | undefined {
    if (count === 0) return undefined;
    const position = this.keys.length <= LINEAR_SEARCH_LIMIT ? this.keys.indexOf(key) : this.positionOf(key);
    return position >= 0 && position < count ? this.items[position] : undefined;
  }

  append(property: Property): void {
    this.positions?.set(property.key, this.items.length);
    this.items.push(property);
    this.keys.push(property.key);
  }

  prefix(count: number): PropertyList {
    const list = new PropertyList(this.items.slice(0, count));
    list.isGrowing = this.isGrowing;
    return list;
  }

  private positionOf(key: NamedKey): number {
    this.positions ??= new Map(this.keys.map((each, position) => [each, position]));
    return this.positions.get(key) ?? -1;
  }
}

/** When a dictionary goes back to a shared shape: see dictionary-sharing.ts. */
export const enum Sharing {
  Never,
  AtFirstRead,
  AfterManyReads,
}

/** The properties of one object that has a shape to itself. Prototypes, built-ins and large tables are dictionaries. */
export class Dictionary {
  /** Changed only by `put` and `remove`. */
  properties: PropertyTable = new Map<NamedKey, Property>();
  /** Makes the values of lazy properties. */
  readonly realm: Realm;
  /** The empty shapes of the objects that inherit from this one. Not null once it is a prototype. */
  roots: Shape[] | null = null;
  /** See `meetsNewDictionary`. */
  lookups = 0;
  /** See `standBehindLists`. */
  isBehindLists = false;
  /** The root that constructors use. */
  instanceShape: Shape | null = null;
  /** That root has yet to shrink to fit its first instance. */
  isRoomy = false;
  /** A reading of the meter, and so a double from the start. */
  resizableUntilFuel = -0;
  sharing = Sharing.Never;
  readsSinceChange = 0;
  /** Those from a table too large to rehash them away soon. */
  private removals = 0;

  constructor(realm: Realm) {
    this.realm = realm;
  }

  /** One that replaces another takes its place in the order. */
  put(property: Property): void {
    if (this.properties.size >= MAX_HOST_ENTRIES) this.expectLarge();
    this.properties.set(property.key, property);
  }

  remove(key: NamedKey): void {
    if (this.properties.size > MAX_CHURNING_ENTRIES && ++this.removals > MAX_CHURNING_ENTRIES) this.expectLarge();
    this.properties.delete(key);
  }

  private expectLarge(): void {
    if (this.properties instanceof Map) this.properties = new LargeProperties(this.properties);
  }
}

// biome-ignore lint/suspicious/noExplicitAny: a shape does not care what its class keeps in the internal slots
export type AnyClass = ObjectClass<any, any>;

/** An object's class, prototype and properties. A shared shape never changes; a dictionary's changes in place. */
export class Shape {
  readonly kind: Kind;
  elementsKind: ElementsKind;
  /** Spreads shapes over the access cache. */
  hash = 0;
  /** It can shrink once: see instance-shapes.ts. */
  capacity: Capacity;
  /** What one new object takes. */
  bytes: number;
  readonly objectClass: AnyClass;
  readonly exotic: ExoticTable | null;
  prototype: JSObject | null;
  isExtensible = true;
  /** A function whose `length`, `name` and `prototype` are not yet made. */
  isUnfinished = false;
  dictionary: Dictionary | null = null;
  /** Some dictionary has come back to this shape, or to one before it. */
  hasTakenDictionary = false;
  /** A deletion has led to this shape, or to one before it, before any addition had led further. */
  isAfterDeletion = false;
  /** The property that holds its `IndexedStore`. */
  indexed: Property | null = null;
  count = 0;
  /** Has the bit of each key, and in a dictionary those of deleted keys too: see key-filter.ts. */
  keyFilter = 0;
  list: PropertyList;
  parent: Shape | null = null;
  root: Shape = this;
  /** On a root: the most properties that any shape below it has. */
  greatestCount = 0;
  /** On a root. */
  absentKeys: AbsentKeys | null = null;
  /** Some object has left the family that it heads. Then that holds for every shape before it too. */
  hasLostObjects = false;
  /** Fires when that first happens. */
  keepsObjects: Watchpoint | null = null;
  /** By the key added. Shapes that add the same key with other flags follow through `sibling`. */
  transitions: Map<NamedKey, Shape> | null = null;
  sibling: Shape | null = null;
  /** The transition last taken, which spares most additions the table. */
  recentTransition: Shape | null = null;
  /** The same properties with another elements kind, or closed to new ones. */
  variants: Shape[] | null = null;
  /** The shape that freezing has given a plain object of this one, since the last census. */
  frozen: Shape | null = null;
  loads: Map<NamedKey, Access> | null = null;
  stores: Map<NamedKey, Access> | null = null;
  /** The last two of `loads` that the engine itself looked up. A conversion, or a proxy's handler, takes two in turn. */
  lastPeek: Access | null = null;
  earlierPeek: Access | null = null;
  /** The one of `stores` that last added a computed name. */
  lastAddition: Access | null = null;
  /** Made on demand: see `keyListsOf`. */
  keyLists: KeyLists | null = null;
  /** The number of the last census that reached it. */
  mark = 0;

  constructor(
    objectClass: AnyClass,
    prototype: JSObject | null,
    capacity: Capacity,
    elementsKind: ElementsKind,
    list = new PropertyList([]),
  ) {
    this.kind = objectClass.kind;
    this.elementsKind = elementsKind;
    this.capacity = capacity;
    this.bytes = cellBytes(capacity);
    this.objectClass = objectClass;
    this.exotic = objectClass.exotic;
    this.prototype = prototype;
    this.list = list;
  }

  /** May give a lazy property: use `findOwn` to get at a value. */
  find(key: NamedKey): Property | undefined {
    return this.dictionary === null ? this.list.find(key, this.count) : this.dictionary.properties.get(key);
  }

  /** As `find`, given the key's bit. */
  findFiltered(key: NamedKey, bit: number): Property | undefined {
    return (this.keyFilter & bit) === 0 ? undefined : this.find(key);
  }

  /** In the order of their creation, hidden ones too. */
  properties(): Property[] {
    return this.dictionary === null ? this.list.items.slice(0, this.count) : [...this.dictionary.properties.values()];
  }

  get lastProperty(): Property {
    return this.list.items[this.count - 1];
  }

  findTransition(key: NamedKey, flags: Flags): Shape | null {
    let next = this.recentTransition;
    if (next !== null) {
      const added = next.lastProperty;
      if (added.key === key && added.flags === flags) return next;
    }
    next = this.transitions?.get(key) ?? null;
    while (next !== null && next.lastProperty.flags !== flags) next = next.sibling;
    this.recentTransition = next;
    return next;
  }

  /** The shared shape with one more property. `holdsNumber` seeds the field's representation, if it is new. */
  withProperty(meter: Meter, key: NamedKey, flags: Flags, holdsNumber: boolean): Shape {
    const known = this.findTransition(key, flags);
    if (known !== null) return known;
    const next = this.derive(meter);
    if (this.list.items.length > this.count) {
      meter.allocate(2 * this.count * WORD_BYTES);
      next.list = new PropertyList(this.properties());
    }
    const property = new Property(canonical(key), slotFor(this.count, this.capacity), flags, holdsNumber);
    meter.allocate(PROPERTY_BYTES);
    next.list.append(property);
    next.count++;
    next.keyFilter |= bitOfKey(key);
    if (key === INDEXED_KEY) next.indexed = property;
    this.root.greatestCount = Math.max(this.root.greatestCount, next.count);
    if (this.root.absentKeys?.keys.has(key)) this.root.absentKeys.invalidate();
    this.transitions ??= new Map();
    next.sibling = this.transitions.get(key) ?? null;
    this.transitions.set(key, next);
    return next;
  }

  /** The shared shape that differs from this one in these two alone. */
  variant(meter: Meter, elementsKind: ElementsKind, isExtensible: boolean): Shape {
    if (elementsKind === this.elementsKind && isExtensible === this.isExtensible) return this;
    this.variants ??= [this];
    for (const known of this.variants) {
      if (known.elementsKind === elementsKind && known.isExtensible === isExtensible) return known;
    }
    const next = this.derive(meter);
    next.elementsKind = elementsKind;
    next.isExtensible = isExtensible;
    next.variants = this.variants;
    this.variants.push(next);
    return next;
  }

  private derive(meter: Meter): Shape {
    meter.allocate(SHAPE_BYTES);
    const next = new Shape(this.objectClass, this.prototype, this.capacity, this.elementsKind, this.list);
    next.isExtensible = this.isExtensible;
    next.hasTakenDictionary = this.hasTakenDictionary;
    next.isAfterDeletion = this.isAfterDeletion;
    next.indexed = this.indexed;
    next.count = this.count;
    next.keyFilter = this.keyFilter;
    next.parent = this;
    next.root = this.root;
    return next;
  }
}
