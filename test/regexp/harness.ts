import { Budget } from "../../src/limits/budget.ts";
import { resolveLimits } from "../../src/limits/limits.ts";
import { Meter } from "../../src/limits/meter.ts";
import { compilePattern } from "../../src/regexp/compiler.ts";
import { parseFlags } from "../../src/regexp/flags.ts";
import { Matcher, Translation } from "../../src/regexp/matcher.ts";

export const TIERS = [
  ["interpreted", Translation.Never],
  ["translated", Translation.AtOnce],
];

export function meterUnder(limits = {}) {
  const meter = new Meter();
  meter.enter(new Budget(resolveLimits(limits)));
  return meter;
}

export function compile(source, flags = "", meter = meterUnder()) {
  return compilePattern(source, parseFlags(flags), meter);
}

/** The bounds of each group as the `d` flag gives them, or null, and the fuel that the search used. */
export function search(program, input, translation, { from = 0, sticky = false, meter = meterUnder() } = {}) {
  const matcher = new Matcher(meter, translation);
  const found = matcher.search(program, input, from, sticky);
  const { registers } = matcher;
  const bounds = (_, group) =>
    registers[2 * group + 1] < 0 ? undefined : [registers[2 * group], registers[2 * group + 1]];
  return { indices: found ? Array.from({ length: program.groupCount }, bounds) : null, fuel: meter.fuelUsed };
}

/** The text of each group, or null. */
export function exec(source, flags, input, translation) {
  const { indices } = search(compile(source, flags), input, translation);
  return indices && indices.map((bounds) => bounds && input.slice(...bounds));
}
