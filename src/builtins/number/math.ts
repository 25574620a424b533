// https://tc39.es/ecma262/#sec-math-object
import { toNumber } from "../../runtime/conversions.ts";
import {
  constant,
  type IntrinsicDefinition,
  intrinsic,
  method,
  type PropertyDefinition,
  toStringTag,
  variadicMethod,
} from "../../runtime/definitions.ts";
import { iterate } from "../../runtime/iteration.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Value } from "../../runtime/values.ts";
import { fromFloat16Bits, toFloat16Bits } from "../binary/float16.ts";
import { ExactSum } from "./exact-sum.ts";

const CONSTANTS = ["E", "LN10", "LN2", "LOG10E", "LOG2E", "PI", "SQRT1_2", "SQRT2"] as const;

// biome-ignore format: a paragraph reads better than a column
const UNARY_FUNCTIONS = [
  "abs", "acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "ceil", "clz32", "cos", "cosh", "exp", "expm1",
  "floor", "fround", "log", "log10", "log1p", "log2", "round", "sign", "sin", "sinh", "sqrt", "tan", "tanh", "trunc",
] as const;

/** How many arguments the host's `hypot` gets at once. */
const HYPOT_BATCH = 256;

function unary(name: string, compute: (x: number) => number): PropertyDefinition {
  return method(name, 1, (realm, _receiver, x) => compute(toNumber(realm, x)));
}

function binary(name: string, compute: (x: number, y: number) => number): PropertyDefinition {
  return method(name, 2, (realm, _receiver, x, y) => compute(toNumber(realm, x), toNumber(realm, y)));
}

/** One of a list that may be long. */
function operand(realm: Realm, value: Value): number {
  if (typeof value === "number") return value;
  realm.meter.tick(64);
  return toNumber(realm, value);
}

const MEMBERS: readonly PropertyDefinition[] = [
  ...CONSTANTS.map((name) => constant(name, Math[name])),
  ...UNARY_FUNCTIONS.map((name) => unary(name, Math[name])),
  unary("f16round", (x) => fromFloat16Bits(toFloat16Bits(x))),
  binary("atan2", Math.atan2),
  binary("imul", Math.imul),
  binary("pow", Math.pow),
  variadicMethod("hypot", 2, (realm, _receiver, values) => {
    let batch: number[] = [];
    for (const value of values) {
      realm.meter.charge(4);
      if (batch.length === HYPOT_BATCH) batch = [Math.hypot(...batch)];
      batch.push(operand(realm, value));
    }
    return Math.hypot(...batch);
  }),
  // These two cost no fuel of their own, so that compiled code may replace them: their arguments are already paid for.
  variadicMethod("max", 2, (realm, _receiver, values) => {
    let greatest = -Infinity;
    for (let index = 0; index < values.length; index++) greatest = Math.max(greatest, operand(realm, values[index]));
    return greatest;
  }),
  variadicMethod("min", 2, (realm, _receiver, values) => {
    let least = Infinity;
    for (let index = 0; index < values.length; index++) least = Math.min(least, operand(realm, values[index]));
    return least;
  }),
  method("random", 0, (realm) => realm.agent.host.random()),
  method("sumPrecise", 1, (realm, _receiver, terms) => {
    const sum = new ExactSum();
    iterate(realm, terms, (term) => {
      if (typeof term !== "number") throw realm.typeError(`Math.sumPrecise cannot add ${realm.describe(term)}`);
      realm.meter.charge(32);
      sum.add(term);
    });
    return sum.total();
  }),
  toStringTag("Math"),
];

export const MATH_INTRINSICS: readonly IntrinsicDefinition[] = [intrinsic("Math", MEMBERS, { isGlobal: true })];
