import type { OpInfo } from "./op-info.ts";
import { OPS } from "./ops.ts";
import { isWithin, Type } from "./types.ts";

/** A union comes before its members, so that the first match is the shortest. */
const TYPE_NAMES: readonly (readonly [string, Type])[] = [
  ["any", Type.Any],
  ["register", Type.Register],
  ["value", Type.Value],
  ["number", Type.Number],
  ["int32", Type.Int32],
  ["otherNumber", Type.OtherNumber],
  ["undefined", Type.Undefined],
  ["null", Type.Null],
  ["boolean", Type.Boolean],
  ["string", Type.String],
  ["shortString", Type.ShortString],
  ["longString", Type.LongString],
  ["symbol", Type.Symbol],
  ["bigint", Type.BigInt],
  ["smallBigint", Type.SmallBigInt],
  ["largeBigint", Type.LargeBigInt],
  ["object", Type.Object],
  ["callable", Type.Callable],
  ["hole", Type.Hole],
  ["internal", Type.Internal],
  ["raw", Type.Raw],
];

export function typeText(type: Type): string {
  const names: string[] = [];
  let rest = type;
  for (const [name, members] of TYPE_NAMES) {
    if (!isWithin(members, rest)) continue;
    names.push(name);
    rest &= ~members;
  }
  return names.join("|") || "none";
}

export function parseType(text: string): Type {
  let type = Type.None;
  for (const name of text === "none" ? [] : text.split("|")) {
    const row = TYPE_NAMES.find(([known]) => known === name);
    if (row === undefined) throw new SyntaxError(`Unknown type ${name}`);
    type |= row[1];
  }
  return type;
}

export function hasTypeForData(op: OpInfo): boolean {
  return op === OPS.Refine || op === OPS.CheckType || op === OPS.IsType;
}
