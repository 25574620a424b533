import { lengthOf, unitAt } from "./host-text.ts";

export function isLeadSurrogate(unit: number): boolean {
  return (unit & 0xfffc00) === 0xd800;
}

export function isTrailSurrogate(unit: number): boolean {
  return (unit & 0xfffc00) === 0xdc00;
}

export function joinSurrogates(lead: number, trail: number): number {
  return 0x10000 + ((lead - 0xd800) << 10) + trail - 0xdc00;
}

/** Adds the one or two code units of a code point. */
export function appendUnits(units: number[], codePoint: number): void {
  if (codePoint <= 0xffff) units.push(codePoint);
  else units.push(0xd7c0 + (codePoint >> 10), 0xdc00 + (codePoint & 0x3ff));
}

/** Whether `index` falls between the two halves of one code point. */
export function splitsPair(text: string, index: number): boolean {
  return (
    index > 0 &&
    index < lengthOf(text) &&
    isTrailSurrogate(unitAt(text, index)) &&
    isLeadSurrogate(unitAt(text, index - 1))
  );
}

/** The code point that starts at `index`, which must be inside the text. */
export function codePointAfter(text: string, index: number): number {
  const unit = unitAt(text, index);
  if (!isLeadSurrogate(unit) || !splitsPair(text, index + 1)) return unit;
  return joinSurrogates(unit, unitAt(text, index + 1));
}

/** The code point that ends at `index`, which must be above 0. */
export function codePointBefore(text: string, index: number): number {
  return splitsPair(text, index - 1) ? codePointAfter(text, index - 2) : unitAt(text, index - 1);
}

/** https://tc39.es/ecma262/#sec-advancestringindex */
export function advanceStringIndex(text: string, index: number, unicode: boolean): number {
  return unicode && splitsPair(text, index + 1) ? index + 2 : index + 1;
}
