// The global environment: `realm.lexicals` holds `let`, `const` and classes, in front of `realm.globalObject`.
import { ABSENT, Access, AccessKind, loadAccess, storeAccess } from "./access.ts";
import type { GuestThrow } from "./errors.ts";
import { addProperty, findOwn, redefineProperty, removeProperty, writeProperty } from "./named-properties.ts";
import { get, hasProperty, putV } from "./objects.ts";
import { Flags, type Property } from "./property.ts";
import type { Realm } from "./realm.ts";
import { HOLE, type Value } from "./values.ts";

export function hasGlobalLexical(realm: Realm, name: string): boolean {
  return findOwn(realm.lexicals, name) !== undefined;
}

/** It starts in its dead zone. An earlier one of the same name is replaced, for all code. */
export function declareGlobalLexical(realm: Realm, name: string, isConst: boolean): void {
  removeGlobalLexical(realm, name);
  addProperty(realm, realm.lexicals, name, HOLE, isConst ? Flags.None : Flags.Writable);
}

export function removeGlobalLexical(realm: Realm, name: string): void {
  const property = findOwn(realm.lexicals, name);
  if (property !== undefined) removeProperty(realm, realm.lexicals, property);
}

export function initializeGlobalLexical(realm: Realm, name: string, value: Value): void {
  const property = findOwn(realm.lexicals, name) as Property;
  redefineProperty(realm, realm.lexicals, property, value, property.flags);
}

export function uninitializedError(realm: Realm, name: string): GuestThrow {
  if (name !== "this") return realm.referenceError(`Cannot access '${name}' before initialization`);
  return realm.referenceError(
    "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
  );
}

/** `isLenient` gives `undefined` for a name that is not declared, as `typeof` needs. */
export function getGlobal(realm: Realm, name: string, isLenient: boolean): Value {
  const lexical = findOwn(realm.lexicals, name);
  if (lexical !== undefined) {
    if (lexical.value === HOLE) throw uninitializedError(realm, name);
    return lexical.value;
  }
  if (hasProperty(realm, realm.globalObject, name)) return get(realm, realm.globalObject, name);
  if (isLenient) return undefined;
  throw realm.referenceError(`${name} is not defined`);
}

export function setGlobal(realm: Realm, name: string, value: Value, isStrict: boolean): void {
  const lexical = findOwn(realm.lexicals, name);
  if (lexical === undefined) {
    if (isStrict && !hasProperty(realm, realm.globalObject, name)) throw realm.referenceError(`${name} is not defined`);
    putV(realm, realm.globalObject, name, value, isStrict);
    return;
  }
  if (lexical.value === HOLE) throw uninitializedError(realm, name);
  if (!(lexical.flags & Flags.Writable)) throw realm.typeError(`Assignment to constant variable '${name}'.`);
  writeProperty(realm.lexicals, lexical, value);
}

/** The accesses that stay valid while nothing declares the name. `null` if something may have. */
export function absenceOfGlobal(realm: Realm, name: string): Access[] | null {
  const accesses = [realm.lexicals, realm.globalObject].map(({ shape }) => loadAccess(realm, shape, name));
  return accesses.every(({ kind, property }) => kind === AccessKind.Dictionary && property === ABSENT)
    ? accesses
    : null;
}

/** A `Dictionary` access to a global that holds a value, valid until it is deleted or shadowed; else `null`. */
export function globalAccess(realm: Realm, name: string, isStore: boolean): Access | null {
  const shadow = loadAccess(realm, realm.lexicals.shape, name);
  const holder = shadow.property === ABSENT ? realm.globalObject : realm.lexicals;
  const found = (isStore ? storeAccess : loadAccess)(realm, holder.shape, name);
  if (found?.kind !== AccessKind.Dictionary || found.property === ABSENT || found.property.value === HOLE) return null;
  if (holder === realm.lexicals) return found;
  const cache = isStore ? realm.globalStores : realm.globalLoads;
  const known = cache.get(name);
  if (known?.isValid) return known;
  const access = new Access(holder.shape, name, AccessKind.Dictionary, found.property);
  shadow.watch(access);
  found.watch(access);
  cache.set(name, access);
  return access;
}
