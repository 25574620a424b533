// An array literal, or a list of arguments, from its first spread on. Compiled code uses these too.
import type { Meter } from "../limits/meter.ts";
import { appendListed, arrayLength, isWritableDense, type JSArray, MAX_BULK_LENGTH } from "../runtime/array-storage.ts";
import { appendRemaining, getIterator, payForListed, STEP_FUEL } from "../runtime/iteration.ts";
import { APPENDED_BYTES, WORD_BYTES } from "../runtime/layouts.ts";
import { createDataPropertyOrThrow, set } from "../runtime/objects.ts";
import type { Realm } from "../runtime/realm.ts";
import { Seen, type Site } from "../runtime/site.ts";
import { HOLE, type Value } from "../runtime/values.ts";

/** Compiled code adds to a literal, and spreads an array, without a look at the clock while each is shorter than this. */
export const QUICK_LENGTH = 128;

function recordLiteral(realm: Realm, site: Site, { shape, elements }: JSArray): void {
  if (shape !== realm.arrayShape || elements.length >= QUICK_LENGTH) site.seen |= Seen.Generic;
}

function recordSource(site: Site, { shape, elements }: JSArray): void {
  if (shape !== site.shape) site.recordShape(shape);
  if (elements.length >= QUICK_LENGTH) site.seen |= Seen.Generic;
  site.extra ??= elements.length;
  if (site.extra !== elements.length) site.seen |= Seen.ManyLengths;
}

/** The length of every array that the site has spread, or `null` if they differ. */
export function usualLength({ seen, extra }: Site): number | null {
  return seen & Seen.ManyLengths ? null : (extra as number | null);
}

/** The site's name is the iterable's source text. */
export function appendSpread(realm: Realm, site: Site, literal: JSArray, iterable: Value): undefined {
  if (isWritableDense(literal.shape) && literal.elements.length <= MAX_BULK_LENGTH && payForListed(realm, iterable)) {
    recordSource(site, iterable);
    appendListed(realm, literal, iterable);
    recordLiteral(realm, site, literal);
  } else {
    site.seen |= Seen.Generic;
    const mark = realm.markRoots();
    appendRemaining(realm, literal, realm.root(getIterator(realm, iterable, site.name)), STEP_FUEL);
    realm.releaseRoots(mark);
  }
}

/** An elision is `HOLE`. */
export function appendElements(realm: Realm, site: Site, literal: JSArray, values: readonly Value[]): undefined {
  const start = arrayLength(literal);
  realm.meter.charge(values.length);
  for (let index = 0; index < values.length; index++)
    if (values[index] !== HOLE) createDataPropertyOrThrow(realm, literal, start + index, values[index]);
  if (arrayLength(literal) < start + values.length) set(realm, literal, "length", start + values.length);
  recordLiteral(realm, site, literal);
}

/** For a `Tagged` or `Frozen` list shorter than `QUICK_LENGTH`, while no prototype can fill a hole. */
export function copyQuickly(meter: Meter, source: readonly Value[]): Value[] {
  meter.allocated += source.length * WORD_BYTES;
  const copy = source.slice();
  for (let index = 0; index < copy.length; index++) if (copy[index] === HOLE) copy[index] = undefined;
  return copy;
}

/** As `copyQuickly`, onto the end of a list. */
export function appendQuickly(meter: Meter, list: Value[], source: readonly Value[]): void {
  meter.allocated += source.length * APPENDED_BYTES;
  for (let index = 0; index < source.length; index++) list.push(source[index] === HOLE ? undefined : source[index]);
}
