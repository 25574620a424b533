import { Matcher, Translation } from "../../regexp/matcher.ts";
import type { Program } from "../../regexp/program.ts";
import { loadAccess } from "../../runtime/access.ts";
import type { Census } from "../../runtime/census.ts";
import { Capacity } from "../../runtime/layouts.ts";
import { findOwn } from "../../runtime/named-properties.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { AccessorPair, Flags } from "../../runtime/property.ts";
import { rootShape } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import type { JSObject, JSString, NamedKey, SpecialObject, Value } from "../../runtime/values.ts";
import { Watchpoint } from "../../runtime/watchpoint.ts";
import type { Pattern } from "./pattern.ts";

export const REGEXP = new ObjectClass<Pattern>("RegExp");
export type JSRegExp = SpecialObject<Pattern>;

/** The getters for the bits of `Flag`, in order. */
export const FLAG_NAMES = [
  "hasIndices",
  "global",
  "ignoreCase",
  "multiline",
  "dotAll",
  "unicode",
  "unicodeSets",
  "sticky",
] as const;

/** Everything that the standard's algorithms look up on the way to a match, and the fast paths do not. */
const SKIPPED_LOOKUPS: readonly (readonly [owner: string, key: NamedKey])[] = [
  ...["exec", "constructor", "flags", ...FLAG_NAMES].map((key) => ["RegExp.prototype", key] as const),
  ...[SYMBOLS.match, SYMBOLS.matchAll, SYMBOLS.replace, SYMBOLS.search, SYMBOLS.split].map(
    (key) => ["RegExp.prototype", key] as const,
  ),
  ["RegExp", SYMBOLS.species],
];

/** The shape of a new RegExp: `lastIndex` is its first spilled slot. */
export function regExpShape(realm: Realm, prototype: JSObject): Shape {
  const root = rootShape(realm, REGEXP, prototype, Capacity.Special);
  const shape = root.withProperty(realm.meter, "lastIndex", Flags.Writable, true);
  // Matching writes the slot directly.
  shape.lastProperty.markMutable();
  return shape;
}

export class RegExpState {
  readonly realm: Realm;
  readonly matcher: Matcher;
  readonly shape: Shape;
  /** Of an array with `index`, `input` and `groups`, in its first spilled slots. */
  readonly resultShape: Shape;
  /** The last match. `RegExp.$1` and its kin are rarely read, so they run it again to get its groups. */
  lastProgram: Program | null = null;
  lastInput: JSString = "";
  lastStart = 0;
  /** The registers of the last match, once it has been run again. */
  lastBounds: Int32Array | null = null;
  /** What the guest has assigned to `RegExp.input` since. */
  assignedInput: JSString | null = null;

  private unmodified = new Watchpoint();

  constructor(realm: Realm) {
    const { meter, agent } = realm;
    this.realm = realm;
    const { translatesPatterns, isEager } = agent.compiler;
    const when = isEager ? Translation.AtOnce : Translation.WhenHot;
    this.matcher = new Matcher(meter, translatesPatterns ? when : Translation.Never);
    this.shape = regExpShape(realm, realm.intrinsic("RegExp.prototype"));
    let shape = realm.arrayShape.withProperty(meter, "index", Flags.Default, true);
    for (const key of ["input", "groups"]) {
      shape = shape.withProperty(meter, key, Flags.Default, false);
      shape.lastProperty.admit(undefined);
    }
    this.resultShape = shape;
    this.unmodified.invalidate();
  }

  /** Whether the guest has left alone all that the fast paths skip. */
  isUnmodified(): boolean {
    return this.unmodified.isValid || this.verify();
  }

  trace(census: Census): void {
    census.add(512 + this.matcher.registers.byteLength + this.matcher.stack.byteLength);
    for (const held of [this.realm, this.shape, this.resultShape, this.unmodified]) census.visit(held);
    for (const held of [this.lastProgram, this.lastInput, this.lastBounds, this.assignedInput]) census.visit(held);
  }

  private verify(): boolean {
    const { realm } = this;
    realm.meter.tick(200);
    if (!SKIPPED_LOOKUPS.every(([owner, key]) => this.isOriginal(owner, key))) return false;
    this.unmodified = new Watchpoint();
    for (const [owner, key] of SKIPPED_LOOKUPS) {
      const access = loadAccess(realm, realm.intrinsic(owner).shape, key);
      access.watch(this.unmodified);
      access.property.foldedIn ??= new WeakSet();
      access.property.watch(this.unmodified);
    }
    return true;
  }

  private isOriginal(owner: string, key: NamedKey): boolean {
    const { realm } = this;
    const property = findOwn(realm.intrinsic(owner), key);
    if (property === undefined || !property.isConstant) return false;
    if (key === "constructor") return property.value === realm.intrinsic("RegExp");
    const stored: unknown = property.value;
    const isGetter = key === SYMBOLS.species || (typeof key === "string" && key !== "exec");
    return (isGetter ? stored instanceof AccessorPair && stored.getter : stored) === realm.original(owner, key);
  }
}

function createState(realm: Realm): RegExpState {
  return new RegExpState(realm);
}

export function regExpState(realm: Realm): RegExpState {
  return realm.state(createState);
}

/** Whether it is of this realm, and its one property is a writable `lastIndex` that holds a number. */
export function hasPlainLastIndex(realm: Realm, { shape, spill, data: { home } }: JSRegExp): boolean {
  return shape === home.shape && home.realm === realm && typeof spill[0] === "number";
}

/** A RegExp of this realm on which no step of a match can run guest code, or be seen by it. */
export function isPlainRegExp(realm: Realm, value: Value): value is JSRegExp {
  return REGEXP.is(value) && hasPlainLastIndex(realm, value) && value.data.home.isUnmodified();
}
