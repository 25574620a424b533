// The rarer and longer steps of matching, which both tiers call.
import type { Meter } from "../limits/meter.ts";
import type { CharSet } from "./char-set.ts";
import { indexIn, lengthOf, sliceOf, unitAt } from "./host-text.ts";
import { Mode, type Program, Table } from "./program.ts";
import { findText, hasTextAt } from "./text-search.ts";
import type { StringTest } from "./tree.ts";
import { caseVariants } from "./unicode.ts";
import {
  codePointAfter,
  codePointBefore,
  isLeadSurrogate,
  isTrailSurrogate,
  joinSurrogates,
  splitsPair,
} from "./utf16.ts";

/**
 * Matchers keep their fuel in a local. This settles it if it is negative, and returns what is left. They call it
 * whatever the sign, since the host discards its code for a function when a call in it is first reached.
 */
export function settle(meter: Meter, fuel: number): number {
  return fuel < 0 ? refuel(meter, fuel) : fuel;
}

function refuel(meter: Meter, fuel: number): number {
  meter.fuel = fuel;
  meter.poll();
  return meter.fuel;
}

/** The length of the character next to `position` if the set has it, else 0. That character must exist. */
export function memberLength(meter: Meter, set: CharSet, input: string, position: number, mode: number): number {
  const backward = (mode & Mode.Backward) !== 0;
  let character: number;
  if ((mode & Mode.Wide) === 0) character = unitAt(input, backward ? position - 1 : position);
  else character = backward ? codePointBefore(input, position) : codePointAfter(input, position);
  if (!set.has(character, meter)) return 0;
  return character > 0xffff ? 2 : 1;
}

/** Most runs are shorter than this, and end before several calls of the host would pay off. */
const SHORT_RUN = 24;
const MAX_WINDOW = 1 << 14;

/** The end of the run, from `start` on, of a set that lacks only a few code units. */
export function spanUntil(
  meter: Meter,
  { tables, sets }: Program,
  index: number,
  input: string,
  start: number,
): number {
  const set = sets[index] as CharSet;
  const { bounds } = set;
  const length = lengthOf(input);
  if (bounds.length === 4 && bounds[2] === bounds[1] + 1) {
    const found = findText(meter, input, String.fromCharCode(bounds[1]), start);
    return found < 0 ? length : found;
  }
  let position = start;
  let end = Math.min(start + SHORT_RUN, length);
  for (; position < end; position++) {
    const unit = unitAt(input, position);
    if (unit < 128 ? tables[index * Table.Size + unit] === 0 : !set.has(unit, meter)) break;
  }
  meter.charge(1 + position - start);
  // Windows keep the search for a unit that comes late from running far past one that comes early.
  for (let width = 512; position === end && end < length; width = Math.min(4 * width, MAX_WINDOW)) {
    end = Math.min(position + width, length);
    const run = runWithin(sliceOf(input, position, end), bounds);
    meter.charge(16 + (run >> 2));
    position += run;
  }
  return position;
}

function runWithin(window: string, bounds: readonly number[]): number {
  let run = lengthOf(window);
  for (let gap = 1; gap < bounds.length - 1; gap += 2) {
    for (let unit = bounds[gap]; unit < bounds[gap + 1]; unit++) {
      const found = indexIn(window, String.fromCharCode(unit), 0);
      if (found >= 0 && found < run) run = found;
    }
  }
  return run;
}

/** The end of the run of code points, from `start` on, that one of the program's sets has. */
export function spanWide(meter: Meter, { tables, sets }: Program, index: number, input: string, start: number): number {
  const set = sets[index] as CharSet;
  const length = lengthOf(input);
  let position = start;
  while (position < length) {
    let codePoint = unitAt(input, position);
    if (isLeadSurrogate(codePoint) && position + 1 < length) {
      const next = unitAt(input, position + 1);
      if (isTrailSurrogate(next)) codePoint = joinSurrogates(codePoint, next);
    }
    if (codePoint < 128 ? tables[index * Table.Size + codePoint] === 0 : !set.has(codePoint, meter)) break;
    position += codePoint > 0xffff ? 2 : 1;
    meter.charge(1);
  }
  return position;
}

function equalIgnoringCase(meter: Meter, input: string, a: number, b: number, length: number, wide: boolean): boolean {
  for (let i = 0; i < length; i++) {
    meter.charge(4);
    const left = wide ? codePointAfter(input, a + i) : unitAt(input, a + i);
    const right = wide ? codePointAfter(input, b + i) : unitAt(input, b + i);
    if (left !== right && !caseVariants(left, wide).includes(right)) return false;
    if (left > 0xffff) i++;
  }
  return true;
}

/** Matches the input from `start` to `end` again, next to `position`. Returns the new position, or -1. */
export function matchAgain(
  meter: Meter,
  input: string,
  position: number,
  start: number,
  end: number,
  mode: number,
): number {
  if (start < 0 || end < 0) return position;
  const length = end - start;
  const wide = (mode & Mode.Wide) !== 0;
  const next = mode & Mode.Backward ? position - length : position + length;
  if (next < 0 || next > lengthOf(input) || (wide && splitsPair(input, next))) return -1;
  const from = Math.min(position, next);
  meter.charge(4);
  const isSame =
    mode & Mode.IgnoreCase
      ? equalIgnoringCase(meter, input, start, from, length, wide)
      : hasTextAt(meter, input, sliceOf(input, start, end), from);
  return isSame ? next : -1;
}

/** Matches `length` code units that pass the test. Returns the new position, or -1. */
export function matchTested(
  meter: Meter,
  test: StringTest,
  input: string,
  position: number,
  mode: number,
  length: number,
): number {
  const next = mode & Mode.Backward ? position - length : position + length;
  if (next < 0 || next > lengthOf(input) || splitsPair(input, next)) return -1;
  meter.charge(64);
  meter.tick(1_000);
  return test(input.substring(position, next)) ? next : -1;
}
