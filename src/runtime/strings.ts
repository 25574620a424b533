// Host strings have no identity, are joined lazily, and let a slice keep its parent alive. So a long string is a cell,
// which a census counts once, and which knows how much the host may be holding for it.
import { MAX_SHORT_STRING_LENGTH } from "../bytecode/function-code.ts";
import { BYTES_PER_MS } from "../limits/meter.ts";
import { lengthOf, sliceOf, unitAt } from "../regexp/host-text.ts";
import type { Census } from "./census.ts";
import { sharedCharacterOf } from "./characters.ts";
import { END_LENGTH } from "./growing-end.ts";
import { allocateSpecial, Capacity } from "./layouts.ts";
import { ObjectClass } from "./object-class.ts";
import type { Realm } from "./realm.ts";
import { ElementsKind, Shape } from "./shape.ts";
import { type JSString, Kind, type LongString } from "./values.ts";

export { MAX_SHORT_STRING_LENGTH };
export const MAX_STRING_LENGTH = 2 ** 28;
export const STRING_BYTES = 24;
export const LONG_STRING_BYTES = 128;
/** One node of a host rope. */
export const JOIN_BYTES = 32;
/** Hosts copy a slice shorter than this, and never share it. */
const MIN_SHARED_SLICE = 13;

export const LONG_STRING_SHAPE = new Shape(
  new ObjectClass("String", null, Kind.LongString),
  null,
  Capacity.Special,
  ElementsKind.None,
);

/** Counts nothing: for text that is already paid for. */
function boxString(text: string, retained: number): LongString {
  return allocateSpecial(LONG_STRING_SHAPE, text, retained) as unknown as LongString;
}

/** Makes a guest string of host text, and counts its memory. For a part of another string use `substring`. */
export function makeString(realm: Realm, text: string): JSString {
  if (lengthOf(text) <= MAX_SHORT_STRING_LENGTH) {
    realm.meter.allocate(STRING_BYTES + lengthOf(text));
    return text;
  }
  if (lengthOf(text) > MAX_STRING_LENGTH) throw realm.rangeError("Invalid string length");
  realm.meter.allocateLate(LONG_STRING_BYTES + lengthOf(text));
  expectCopying(realm, lengthOf(text));
  flatten(text);
  return boxString(text, lengthOf(text));
}

/** Call it before building long text. Throws past the greatest length or the memory limit, and pays for the copying. */
export function reserveString(realm: Realm, length: number): void {
  if (length > MAX_STRING_LENGTH) throw realm.rangeError("Invalid string length");
  if (length <= MAX_SHORT_STRING_LENGTH) return;
  realm.meter.charge(length >> 4);
  realm.meter.reserve(length);
  expectCopying(realm, length);
}

export function stringLength(string: JSString): number {
  return typeof string === "string" ? lengthOf(string) : lengthOf(string.elements);
}

/** The flat host text. Runs no census. */
export function textOf(realm: Realm, string: JSString): string {
  if (typeof string === "string") return string;
  if (string.data < 0) flattenRope(realm, string);
  return string.elements;
}

/** Host text that ends as `string` does, and has all of it from `start` on. Runs no census. */
export function textFrom(realm: Realm, string: JSString, start: number): string {
  if (typeof string === "string") return string;
  return string.data < 0 ? ropeFrom(realm, string, start) : string.elements;
}

function ropeFrom(realm: Realm, rope: LongString, start: number): string {
  const { growingEnd } = realm.agent;
  const isNearEnd = lengthOf(rope.elements) - start < END_LENGTH;
  if (isNearEnd && growingEnd.string === rope) return growingEnd.text;
  flattenRope(realm, rope);
  if (isNearEnd) growingEnd.start(rope);
  return rope.elements;
}

/** Where a position in `string` is in the `text` that `textFrom` gave. */
export function positionIn(text: string, string: JSString, position: number): number {
  return position - stringLength(string) + lengthOf(text);
}

function flattenRope(realm: Realm, string: LongString): void {
  const length = lengthOf(string.elements);
  realm.meter.tick(length >> 4);
  expectCopying(realm, length);
  realm.meter.allocateLate(length);
  flatten(string.elements);
  string.data = length;
}

/** Copying or comparing text is one step of the host. A character may take two bytes. */
export function expectCopying(realm: Realm, length: number): void {
  realm.meter.expectMs((2 * length) / BYTES_PER_MS);
}

/** Reading a character makes the host flatten a rope, and so drop its pieces. */
export function flatten(text: string): number {
  return lengthOf(text) === 0 ? 0 : unitAt(text, lengthOf(text) >> 1);
}

export function characterAt(realm: Realm, string: JSString, index: number): string {
  const text = textFrom(realm, string, index);
  return sharedCharacterOf(text, positionIn(text, string, index));
}

export function concatenate(realm: Realm, left: JSString, right: JSString): JSString {
  if (
    typeof left === "string" &&
    typeof right === "string" &&
    lengthOf(left) + lengthOf(right) <= MAX_SHORT_STRING_LENGTH
  ) {
    // The first read of a character turns the host's rope into a copy.
    realm.meter.allocate(JOIN_BYTES + lengthOf(left) + lengthOf(right));
    return left + right;
  }
  const leftText = typeof left === "string" ? left : left.elements;
  const rightText = typeof right === "string" ? right : right.elements;
  if (lengthOf(leftText) === 0) return right;
  if (lengthOf(rightText) === 0) return left;
  const length = lengthOf(leftText) + lengthOf(rightText);
  if (length > MAX_STRING_LENGTH) throw realm.rangeError("Invalid string length");
  realm.meter.reserve(LONG_STRING_BYTES + Math.min(lengthOf(leftText), lengthOf(rightText)));
  const retained = retainedBy(left) + retainedBy(right) + JOIN_BYTES;
  const joined = boxString(leftText + rightText, 0 - retained);
  const { growingEnd } = realm.agent;
  if (typeof left !== "string" && left === growingEnd.string && (typeof right === "string" || right.data >= 0))
    growingEnd.follow(joined, rightText);
  // Flattening once the waste weighs as much as the text keeps appends linear in both time and memory.
  if (retained - length > length + 4096) flattenRope(realm, joined);
  return joined;
}

function retainedBy(string: JSString): number {
  return typeof string === "string" ? lengthOf(string) : Math.abs(string.data);
}

/** `string` is a guest string, or host text of any length. `start <= end`, and both lie within it. */
export function substring(realm: Realm, string: JSString, start: number, end: number): JSString {
  if (typeof string !== "string" && string.data < 0) return partOfRope(realm, string, start, end);
  const text = typeof string === "string" ? string : string.elements;
  const length = end - start;
  if (length < MIN_SHARED_SLICE) {
    realm.meter.allocate(STRING_BYTES);
    return sliceOf(text, start, end);
  }
  return longerSubstring(realm, string, text, start, end);
}

function partOfRope(realm: Realm, rope: LongString, start: number, end: number): JSString {
  const text = ropeFrom(realm, rope, start);
  return substring(realm, rope.data < 0 ? text : rope, positionIn(text, rope, start), positionIn(text, rope, end));
}

function longerSubstring(realm: Realm, string: JSString, text: string, start: number, end: number): JSString {
  const length = end - start;
  if (length === lengthOf(text) && length <= MAX_SHORT_STRING_LENGTH) return text;
  if (length <= 2 * (MIN_SHARED_SLICE - 1)) {
    // The host copies each half in less time than it takes to flatten a rope.
    const middle = start + (length >> 1);
    realm.meter.allocate(JOIN_BYTES + 2 * STRING_BYTES + length);
    return sliceOf(text, start, middle) + sliceOf(text, middle, end);
  }
  const part = sliceOf(text, start, end);
  if (typeof string === "string" || length <= MAX_SHORT_STRING_LENGTH) return ownString(realm, part);
  // Sharing only while half of the parent is in use keeps `rest = rest.slice(n)` linear, and the waste bounded.
  if (2 * length < string.data) return sliceOfCopy(realm, string, start, end);
  realm.meter.allocate(LONG_STRING_BYTES);
  return length === lengthOf(text) ? string : boxString(part, string.data);
}

/** As `makeString`, for host text that may be a slice of some larger text, or be joined from one. */
export function ownString(realm: Realm, part: string): JSString {
  if (lengthOf(part) < MIN_SHARED_SLICE) return makeString(realm, part);
  realm.meter.tick(lengthOf(part) >> 4);
  expectCopying(realm, lengthOf(part));
  return makeString(realm, ` ${part}`.slice(1));
}

/** A stretch of a long string that was copied, because a slice of it was too short to share the whole. */
export interface CopiedStretch {
  readonly parent: LongString;
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Slices that lie close together share one copy, which keeps `input.slice(position)` linear as the position moves. */
function sliceOfCopy(realm: Realm, parent: LongString, start: number, end: number): JSString {
  const length = end - start;
  let stretch = realm.agent.copiedStretch;
  if (stretch?.parent !== parent) {
    stretch = copyStretch(realm, parent, start, end, 0);
  } else if (start < stretch.start || end > stretch.end || 2 * length < stretch.end - stretch.start) {
    const overlap = Math.min(end, stretch.end) - Math.max(start, stretch.start);
    // A scan that has come this far may step back, or go on.
    stretch = copyStretch(realm, parent, start, end, 2 * overlap > length ? length >> 2 : 0);
  }
  realm.meter.allocate(LONG_STRING_BYTES);
  return boxString(sliceOf(stretch.text, start - stretch.start, end - stretch.start), lengthOf(stretch.text));
}

function copyStretch(realm: Realm, parent: LongString, from: number, to: number, margin: number): CopiedStretch {
  const start = Math.max(0, from - margin);
  const end = Math.min(lengthOf(parent.elements), to + margin);
  const text = textOf(realm, ownString(realm, sliceOf(parent.elements, start, end)));
  realm.agent.copiedStretch = { parent, start, end, text };
  return realm.agent.copiedStretch;
}

/** Builds text from many pieces in linear time, and pays for it as it grows. Root it if guest code runs meanwhile. */
export class StringBuilder {
  private readonly realm: Realm;
  private text = "";
  private joins = 0;
  private paidLength = 0;

  constructor(realm: Realm) {
    this.realm = realm;
  }

  get length(): number {
    return lengthOf(this.text);
  }

  append(piece: string): void {
    // An empty piece joins nothing, so it must not hide that a lone piece is still a slice.
    if (lengthOf(piece) === 0) return;
    const length = lengthOf(this.text) + lengthOf(piece);
    if (length - this.paidLength > 1024) this.payFor(length);
    this.text += piece;
    this.joins++;
  }

  finish(): JSString {
    const { text } = this;
    expectCopying(this.realm, lengthOf(text));
    if (lengthOf(text) >= MIN_SHARED_SLICE) flatten(text);
    // A lone piece may be a slice that still holds its parent.
    return this.joins === 1 ? ownString(this.realm, text) : makeString(this.realm, text);
  }

  /** Ends the text with `input` from `start` on. Alone, that is a slice, which keeps `rest = rest.replace(head, "")` linear. */
  finishWithRest(input: JSString, start: number): JSString {
    const text = textOf(this.realm, input);
    if (this.joins === 0) return substring(this.realm, input, start, lengthOf(text));
    this.append(sliceOf(text, start, lengthOf(text)));
    return this.finish();
  }

  /** Measuring the text as any other would flatten it, in one step. */
  trace(census: Census): void {
    census.add(this.paidLength + this.joins * JOIN_BYTES);
  }

  private payFor(length: number): void {
    if (length > MAX_STRING_LENGTH) throw this.realm.rangeError("Invalid string length");
    const { meter } = this.realm;
    meter.charge((length - this.paidLength) >> 4);
    meter.reserve(length - this.paidLength);
    this.paidLength = length;
    if (this.joins * JOIN_BYTES <= length + 4096) return;
    expectCopying(this.realm, length);
    flatten(this.text);
    this.joins = 2;
  }
}
