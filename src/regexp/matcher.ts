import type { Meter } from "../limits/meter.ts";
import { lengthOf } from "./host-text.ts";
import { interpret } from "./interpreter.ts";
import type { Program } from "./program.ts";
import { findText } from "./text-search.ts";
import { MAX_TRANSLATED_WORDS, translate } from "./translator.ts";
import { splitsPair } from "./utf16.ts";
import { warmUp } from "./warm-up.ts";

/** When a pattern is translated to host JavaScript. */
export const enum Translation {
  Never,
  WhenHot,
  AtOnce,
}

/** A stack larger than this is not kept for the next search, since no census counts it. */
const KEPT_STACK_WORDS = 1 << 12;
/** What a search weighs, in fuel, toward making its program hot. */
const SEARCH_WEIGHT = 8;

/** After so many searches, if there is this much time to spare: see warm-up.ts. */
const SEARCHES_TO_WARM_UP = 200;
const WARM_UP_SPARE_MS = 200;

/** Runs programs for one sandbox. A search never calls out, so one stack and one set of registers serve them all. */
export class Matcher {
  readonly meter: Meter;
  /** After a match, group n runs from register 2n to register 2n + 1, unless the latter is negative. */
  registers = new Int32Array(16);
  stack = new Int32Array(16);
  translation: Translation;
  private searchesToWarmUp = SEARCHES_TO_WARM_UP;

  constructor(meter: Meter, translation: Translation) {
    this.meter = meter;
    this.translation = translation;
  }

  /** Finds the first match that starts at `from` or, unless `sticky`, after it. `from` is at most the input's length. */
  search(program: Program, input: string, from: number, sticky: boolean): boolean {
    if (program.isLiteral && !sticky) {
      const found = findText(this.meter, input, program.landmark.text, from);
      this.registers[0] = found;
      this.registers[1] = found + lengthOf(program.landmark.text);
      return found >= 0;
    }
    const start = program.unicode && splitsPair(input, from) ? from - 1 : from;
    const first = Math.max(start, lengthOf(input) - program.reachFromEnd);
    let last = lengthOf(input) - program.minLength;
    if (sticky && last > start) last = start;
    if (program.anchored && last > 0) last = 0;
    this.meter.charge(program.groupCount);
    if (first > last) return false;
    if (program.words !== null) {
      this.registers[0] = 0;
      this.registers[1] = lengthOf(input);
      return program.words.has(input);
    }

    if (program.registerCount > this.registers.length) this.registers = new Int32Array(2 * program.registerCount);
    const { translated } = program;
    if (translated === null || this.translation === Translation.Never)
      return this.searchCold(program, input, first, last);
    // The host would bind a plain call to the first pattern that it saw here.
    return translated.call(undefined, this, input, first, last);
  }

  /** Returns a larger copy of a stack. Only the running search holds a large one, so it goes when that ends. */
  growStack(old: Int32Array, words: number): Int32Array<ArrayBuffer> {
    const size = Math.max(words, 2 * old.length, 256);
    this.meter.reserve(4 * (size + old.length));
    this.meter.tick(old.length);
    const stack = new Int32Array(size);
    stack.set(old);
    if (size <= KEPT_STACK_WORDS) this.stack = stack;
    return stack;
  }

  private searchCold(program: Program, input: string, first: number, last: number): boolean {
    const { meter, translation } = this;
    if (this.searchesToWarmUp > 0 && --this.searchesToWarmUp === 0 && meter.timeLeftMs() > WARM_UP_SPARE_MS)
      warmUp((own) => new Matcher(own, Translation.Never));
    if (translation === Translation.Never || program.code.length > MAX_TRANSLATED_WORDS) {
      return interpret(this, program, input, first, last);
    }
    if (program.warmUp < 0 || translation === Translation.AtOnce) {
      meter.tick(1_000 * program.code.length);
      program.translated = translate(program);
      return program.translated.call(undefined, this, input, first, last);
    }
    const before = meter.fuelUsed;
    const found = interpret(this, program, input, first, last);
    program.warmUp = Math.max(-1, program.warmUp - SEARCH_WEIGHT - (meter.fuelUsed - before)) | 0;
    return found;
  }
}
