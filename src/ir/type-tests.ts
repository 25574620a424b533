import { HOLE, Kind } from "../runtime/values.ts";
import type { Emission } from "./op-info.ts";
import { isWithin, Type, typeOfKind } from "./types.ts";

const TYPEOF_TESTS: readonly (readonly [Type, string])[] = [
  [Type.Number, "number"],
  [Type.ShortString, "string"],
  [Type.Boolean, "boolean"],
  [Type.SmallBigInt, "bigint"],
];

/** Host text for whether `value`, which is within `known`, is within `wanted`. That must hold all numbers or none. */
export function typeTest(value: string, wanted: Type, known: Type, emission: Emission): string {
  const positive = alternatives(value, known & wanted, known, emission);
  const negative = alternatives(value, known & ~wanted, known, emission);
  const isInternalWanted = (known & wanted & (Type.Internal | Type.Raw)) !== 0;
  const isInternalRefused = (known & ~wanted & (Type.Internal | Type.Raw)) !== 0;
  const usesNegative = isInternalWanted || (!isInternalRefused && negative.join().length < positive.join().length);
  return usesNegative ? `!(${negative.join(" || ") || "false"})` : positive.join(" || ") || "false";
}

function alternatives(value: string, wanted: Type, known: Type, emission: Emission): string[] {
  const tests: string[] = [];
  for (const [type, name] of TYPEOF_TESTS) if (wanted & type) tests.push(`typeof ${value} === "${name}"`);
  if ((wanted & Type.Nullish) === Type.Nullish) tests.push(`${value} === null || ${value} === void 0`);
  else if (wanted & Type.Nullish) tests.push(`${value} === ${wanted & Type.Null ? "null" : "void 0"}`);
  if (wanted & Type.Symbol) {
    tests.push(
      `typeof ${value} === "symbol"${known & ~wanted & Type.Hole ? ` && ${value} !== ${emission.constant(HOLE)}` : ""}`,
    );
  } else if (wanted & Type.Hole) {
    tests.push(`${value} === ${emission.constant(HOLE)}`);
  }
  if (wanted & Type.Cell) tests.push(cellTest(value, wanted & Type.Cell, known));
  return tests;
}

function cellTest(value: string, wanted: Type, known: Type): string {
  const parts: string[] = [];
  if (!isWithin(known, Type.Cell | Type.Null)) parts.push(`typeof ${value} === "object"`);
  if (known & Type.Null) parts.push(`${value} !== null`);
  if (wanted !== (known & Type.Cell)) parts.push(kindTest(`${value}.shape.kind`, wanted));
  return parts.join(" && ") || "true";
}

function kindTest(kind: string, wanted: Type): string {
  if (wanted === Type.AnyObject) return `${kind} >= ${Kind.Plain}`;
  if (wanted === Type.Callable) return `${kind} >= ${Kind.Closure}`;
  let kinds = 0;
  for (let each = Kind.LongString; each <= Kind.Native; each++) if (typeOfKind(each) & wanted) kinds |= 1 << each;
  return `(1 << ${kind} & ${kinds}) !== 0`;
}
