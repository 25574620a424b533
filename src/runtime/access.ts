// What reading or writing one name does, for every object of one shape. Inline caches and the compiler share these.
import type { Census } from "./census.ts";
import { isHugeKey } from "./huge-keys.ts";
import { appendSlot, WORD_BYTES } from "./layouts.ts";
import { findOwn, isFunctionOwnName, readProperty, resolveLazy } from "./named-properties.ts";
import { isIntercepted } from "./ordinary.ts";
import { Flags, IN_DICTIONARY, Property } from "./property.ts";
import type { Realm } from "./realm.ts";
import type { Shape } from "./shape.ts";
import { bytesOfKey } from "./spares.ts";
import { HOLE, type JSObject, Kind, type NamedKey, type PropertyKey, type Value } from "./values.ts";
import { Watchpoint } from "./watchpoint.ts";

export const enum AccessKind {
  /** A data property in the object's own `slot`. */
  Slot,
  /** A data property in a dictionary: the object's or, for a load, a prototype's. A missing one is `ABSENT`. */
  Dictionary,
  /** An accessor. Its pair is in the object's own `slot` if that is not negative, else in `property`. */
  Accessor,
  ArrayLength,
  /** A store that adds `property`, and moves the object to the shape `next`. */
  Add,
  Uncacheable,
}

const ACCESS_BYTES = 160;
const MAX_CACHED_DEPTH = 24;
/** About as many lookups as take the time that the host's collector spends on a dictionary that caches have kept. */
const LOOKUPS_BEFORE_CACHING = 128;

/** Stands for a property that is on no object of the chain. */
export const ABSENT = new Property("", IN_DICTIONARY, Flags.Writable, false);

/** It is its own watchpoint: a change to any dictionary that it looked at fires it. */
export class Access extends Watchpoint {
  /** `null` once fired, so that a cache needs only this one comparison. Also in one that is for a single use. */
  shape: Shape | null;
  readonly key: NamedKey;
  readonly kind: AccessKind;
  readonly slot: number;
  property: Property;
  next: Shape | null = null;

  constructor(shape: Shape | null, key: NamedKey, kind: AccessKind, property: Property) {
    super();
    this.shape = shape;
    this.key = key;
    this.kind = kind;
    this.slot = property.slot;
    this.property = property;
  }

  protected override expire(): void {
    super.expire();
    this.shape = null;
    this.property = ABSENT;
    this.next = null;
  }
}

/** Matches no shape. */
export const NO_ACCESS = new Access(null, "", AccessKind.Uncacheable, ABSENT);

/** A table of accesses keeps no shape alive, and is itself a spare. */
export function traceAccesses(census: Census, table: Map<NamedKey, Access>): void {
  let bytes = 0;
  let hasAdditions = false;
  // With a loop here, the host would optimize it within one large table, and then fall out of that code after every other.
  table.forEach((access, key) => {
    if (!access.isValid) table.delete(key);
    bytes += ACCESS_BYTES + bytesOfKey(key);
    hasAdditions ||= access.next !== null;
    census.watchpoint(access);
  });
  census.cache(bytes, () => dropAccesses(table, () => true));
  if (hasAdditions) census.afterward(() => dropAccesses(table, ({ next }) => next !== null && !census.isLive(next)));
}

function dropAccesses(table: Map<NamedKey, Access>, isUnwanted: (access: Access) => boolean): void {
  for (const [key, access] of table) {
    if (!isUnwanted(access)) continue;
    access.invalidate();
    table.delete(key);
  }
}

export function loadAccess(realm: Realm, shape: Shape, key: NamedKey, depth = 0): Access {
  const known = shape.loads?.get(key);
  if (known?.isValid) return known;
  if (isHugeKey(key)) return new Access(shape, key, AccessKind.Uncacheable, ABSENT);
  const access = findLoad(realm, shape, key, depth, true);
  realm.meter.allocate(ACCESS_BYTES);
  shape.loads ??= new Map();
  shape.loads.set(key, access);
  return access;
}

/**
 * Counts a lookup, and says whether the first dictionary on its way has served few. Many serve one scope or one class and
 * are then garbage, but a cached access would keep them alive, from the older prototypes that it watches.
 */
function meetsNewDictionary({ dictionary, prototype }: Shape): boolean {
  const first = dictionary ?? prototype?.shape.dictionary ?? null;
  if (first === null || first.lookups === LOOKUPS_BEFORE_CACHING) return false;
  first.lookups++;
  return true;
}

/** As `loadAccess`, for a caller that needs no feedback. A result with no shape must be used at once, and not kept. */
export function lookUpLoad(realm: Realm, shape: Shape, key: NamedKey, depth = 0): Access {
  return meetsNewDictionary(shape) ? findLoad(realm, shape, key, depth, false) : loadAccess(realm, shape, key, depth);
}

function findLoad(realm: Realm, shape: Shape, key: NamedKey, depth: number, isKept: boolean): Access {
  const owner = isKept ? shape : null;
  if (shape.kind === Kind.Array && key === "length") {
    return new Access(owner, key, depth === 0 ? AccessKind.ArrayLength : AccessKind.Uncacheable, ABSENT);
  }
  if (isIntercepted(shape, key) || (shape.isUnfinished && isFunctionOwnName(key)) || depth > MAX_CACHED_DEPTH) {
    return new Access(owner, key, AccessKind.Uncacheable, ABSENT);
  }
  const own = shape.find(key);
  if (own !== undefined) {
    resolveLazy(shape, own);
    const dataKind = own.slot === IN_DICTIONARY ? AccessKind.Dictionary : AccessKind.Slot;
    return new Access(owner, key, own.flags & Flags.Accessor ? AccessKind.Accessor : dataKind, own);
  }
  if (shape.prototype === null) return new Access(owner, key, AccessKind.Dictionary, ABSENT);
  const next = shape.prototype.shape;
  const inherited = isKept ? loadAccess(realm, next, key, depth + 1) : lookUpLoad(realm, next, key, depth + 1);
  const kind = inherited.kind === AccessKind.ArrayLength ? AccessKind.Uncacheable : inherited.kind;
  const access = new Access(owner, key, kind, inherited.property);
  if (isKept) inherited.watch(access);
  return access;
}

/** `null` where the store cannot be cached yet: the general path must first mark the property mutable, or make the shape. */
export function storeAccess(realm: Realm, shape: Shape, key: NamedKey): Access | null {
  const known = shape.stores?.get(key);
  if (known?.isValid) return known;
  const load = loadAccess(realm, shape, key);
  const access = findStore(shape, load);
  if (access === null || isHugeKey(key)) return access;
  load.watch(access);
  realm.meter.allocate(ACCESS_BYTES);
  shape.stores ??= new Map();
  shape.stores.set(key, access);
  return access;
}

/** As `lookUpLoad`, for `storeAccess`. */
export function lookUpStore(realm: Realm, shape: Shape, key: NamedKey): Access | null {
  if (!meetsNewDictionary(shape)) return storeAccess(realm, shape, key);
  const access = findStore(shape, findLoad(realm, shape, key, 0, false));
  if (access !== null) access.shape = null;
  return access;
}

function findStore(shape: Shape, load: Access): Access | null {
  const { key, kind, property } = load;
  if (kind === AccessKind.Accessor || kind === AccessKind.ArrayLength) return new Access(shape, key, kind, property);
  if (kind === AccessKind.Uncacheable || !(property.flags & Flags.Writable))
    return new Access(shape, key, AccessKind.Uncacheable, ABSENT);
  if (shape.find(key) !== undefined) return property.isConstant ? null : new Access(shape, key, kind, property);
  return additionAccess(shape, key, Flags.Default);
}

/** Adding a property, whatever the prototypes have. `null` unless another object has made the same transition. */
export function additionAccess(shape: Shape, key: NamedKey, flags: Flags): Access | null {
  const next = shape.isExtensible && !isIntercepted(shape, key) ? shape.findTransition(key, flags) : null;
  if (next === null) return null;
  const access = new Access(shape, key, AccessKind.Add, next.lastProperty);
  access.next = next;
  return access;
}

/** Defining a property as a literal does: adding it, or giving one that is already like it a new value. */
export function definitionAccess(shape: Shape, key: NamedKey): Access | null {
  const own = shape.find(key);
  if (own === undefined) return additionAccess(shape, key, Flags.Default);
  if (own.flags !== Flags.Default || own.slot === IN_DICTIONARY || shape.exotic !== null) return null;
  own.markMutable();
  return new Access(shape, key, AccessKind.Slot, own);
}

/** Reads a data property, own or inherited, without running guest code. `HOLE` where that cannot be done. */
export function peek(realm: Realm, object: JSObject, key: NamedKey): Value {
  if (object.shape.isUnfinished) findOwn(object, key);
  const { shape } = object;
  const { lastPeek } = shape;
  const access = isAccessTo(lastPeek, key) ? lastPeek : findPeek(realm, shape, key);
  return access.kind <= AccessKind.Dictionary ? readProperty(object, access.property) : HOLE;
}

function isAccessTo(access: Access | null, key: NamedKey): access is Access {
  return access !== null && access.shape !== null && access.key === key;
}

function findPeek(realm: Realm, shape: Shape, key: NamedKey): Access {
  if (isAccessTo(shape.earlierPeek, key)) return shape.earlierPeek;
  const access = lookUpLoad(realm, shape, key);
  if (access.shape === null) return access;
  shape.earlierPeek = shape.lastPeek;
  shape.lastPeek = access;
  return access;
}

/** Copies of an object gain the same names in the same order, so a shared shape remembers the last that was assigned. */
export function noteAddition(realm: Realm, shape: Shape, key: NamedKey): void {
  const access = lookUpStore(realm, shape, key);
  shape.lastAddition = access?.shape ? access : null;
}

/** False unless assigning the key adds a property just as `noteAddition` last saw. */
export function tryAddAgain(realm: Realm, object: JSObject, key: PropertyKey, value: Value): boolean {
  const access = object.shape.lastAddition;
  if (access === null || access.next === null || access.key !== key) return false;
  addThrough(realm, access, object, value);
  return true;
}

/** `access` is a valid `Add` for the object's shape. */
export function addThrough(realm: Realm, access: Access, object: JSObject, value: Value): void {
  access.property.admit(value);
  realm.meter.allocate(2 * WORD_BYTES);
  appendSlot(object, access.slot, value);
  object.shape = access.next as Shape;
}
