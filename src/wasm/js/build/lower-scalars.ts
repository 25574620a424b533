import type { Code, Value } from "./code.ts";
import { FLOAT_LOWERINGS } from "./lower-floats.ts";
import { INTEGER_LOWERINGS, type Lowering } from "./lower-integers.ts";

export const SCALAR_LOWERINGS: ReadonlyMap<string, Lowering> = new Map([...INTEGER_LOWERINGS, ...FLOAT_LOWERINGS]);

/** Applies the scalar instruction of that name, as vector and atomic instructions do for their parts. */
export function scalar(code: Code, name: string, left: Value, right: Value = left): Value {
  const lower = SCALAR_LOWERINGS.get(name);
  if (lower === undefined) throw new Error(`There is no lowering for ${name}`);
  return lower(code, left, right);
}
