// The f32 and f64 instructions, and the conversions. Rounding a double result once gives the exact f32 one.
import type { Node } from "../../../ir/graph.ts";
import { OPS } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import {
  ceiling,
  floor,
  maximum,
  minimum,
  nearest,
  quiet,
  saturateSigned,
  saturateUnsigned,
  truncate,
  truncateSigned,
  truncateUnsigned,
  wideToF32,
} from "../numerics.ts";
import type { Code, Value } from "./code.ts";
import type { Lowering } from "./lower-integers.ts";
import { WASM_OPS } from "./ops.ts";

type Row = readonly [string, Lowering];

function isComputedBy(node: Node, target: unknown): boolean {
  return node.op === WASM_OPS.Compute && node.data === target;
}

/** Takes one word for an f32, and two for an f64. */
export function floatFromBits(code: Code, bits: Value): Node {
  const { f32FromBits, f32Bits, f64FromBits, f64Low, f64High } = code.machine.numerics;
  const [low, high] = bits;
  const isWide = bits.length === 2;
  if (bits.every((word) => word.isConstant)) {
    const value = isWide ? f64FromBits(low.data as number, high.data as number) : f32FromBits(low.data as number);
    if (!Number.isNaN(value)) return code.constant(value);
  }
  const isRoundTrip = isWide
    ? isComputedBy(low, f64Low) && isComputedBy(high, f64High) && low.inputs[0] === high.inputs[0]
    : isComputedBy(low, f32Bits);
  return isRoundTrip ? low.inputs[0] : code.compute(isWide ? f64FromBits : f32FromBits, Type.Number, ...bits);
}

export function bitsOfFloat(code: Code, value: Node, isWide: boolean): Value {
  const { f32FromBits, f32Bits, f64FromBits, f64Low, f64High } = code.machine.numerics;
  if (isComputedBy(value, isWide ? f64FromBits : f32FromBits)) return value.inputs;
  return (isWide ? [f64Low, f64High] : [f32Bits]).map((word) =>
    value.isConstant ? code.constant(word(value.data as number)) : code.compute(word, Type.Int32, value),
  );
}

function truncations(float: string, suffix: "s" | "u"): Row[] {
  const signed = suffix === "s";
  const toWide =
    (saturating: number): Lowering =>
    (code, [value]) =>
      code.checkWide(
        code.machine.numerics.truncateWide,
        value,
        code.constant(Number(signed)),
        code.constant(saturating),
      );
  const [checked, saturated] = signed ? [truncateSigned, saturateSigned] : [truncateUnsigned, saturateUnsigned];
  return [
    [`i32.trunc_${float}_${suffix}`, (code, [value]) => [code.check(checked, Type.Int32, value)]],
    [`i32.trunc_sat_${float}_${suffix}`, (code, [value]) => [code.fold(saturated, Type.Int32, value)]],
    [`i64.trunc_${float}_${suffix}`, toWide(0)],
    [`i64.trunc_sat_${float}_${suffix}`, toWide(1)],
  ];
}

function floatRows(prefix: "f32" | "f64"): Row[] {
  const round = (code: Code, value: Node): Value => [
    prefix === "f32" ? code.fold(Math.fround, Type.Number, value) : value,
  ];
  const arithmetic =
    (op: typeof OPS.Add): Lowering =>
    (code, [left], [right]) =>
      round(code, code.apply(op, left, right));
  const unary =
    (target: (value: number) => number): Lowering =>
    (code, [value]) => [code.fold(target, Type.Number, value)];
  const convertWide = (code: Code, [low, high]: Value, signed: boolean): Value => {
    if (prefix === "f32") return [code.fold(wideToF32, Type.Number, low, high, code.constant(Number(signed)))];
    const top = code.apply(OPS.Multiply, signed ? high : code.unsigned(high), 2 ** 32);
    return [code.apply(OPS.Add, top, code.unsigned(low))];
  };
  const rows: Row[] = [
    ["eq", (code, [left], [right]) => [code.fromBoolean(code.equal(left, right))]],
    ["ne", (code, [left], [right]) => [code.fromBoolean(code.not(code.equal(left, right)))]],
    ["lt", (code, [left], [right]) => [code.fromBoolean(code.less(left, right))]],
    ["gt", (code, [left], [right]) => [code.fromBoolean(code.less(right, left))]],
    ["le", (code, [left], [right]) => [code.fromBoolean(code.apply(OPS.LessOrEqual, left, right))]],
    ["ge", (code, [left], [right]) => [code.fromBoolean(code.apply(OPS.LessOrEqual, right, left))]],
    ["abs", (code, [value]) => [code.compute(code.machine.numerics.absolute, Type.Number, value)]],
    ["neg", (code, [value]) => [code.compute(code.machine.numerics.negate, Type.Number, value)]],
    ["copysign", (code, [value], [sign]) => [code.compute(code.machine.numerics.copySign, Type.Number, value, sign)]],
    ["ceil", unary(ceiling)],
    ["floor", unary(floor)],
    ["trunc", unary(truncate)],
    ["nearest", unary(nearest)],
    ["sqrt", (code, [value]) => round(code, code.fold(Math.sqrt, Type.Number, value))],
    ["add", arithmetic(OPS.Add)],
    ["sub", arithmetic(OPS.Subtract)],
    ["mul", arithmetic(OPS.Multiply)],
    ["div", arithmetic(OPS.Divide)],
    ["min", (code, [left], [right]) => [code.fold(minimum, Type.Number, left, right)]],
    ["max", (code, [left], [right]) => [code.fold(maximum, Type.Number, left, right)]],
    ["convert_i32_s", (code, [word]) => round(code, word)],
    ["convert_i32_u", (code, [word]) => round(code, code.unsigned(word))],
    ["convert_i64_s", (code, value) => convertWide(code, value, true)],
    ["convert_i64_u", (code, value) => convertWide(code, value, false)],
  ];
  return [
    ...rows.map(([name, lower]): Row => [`${prefix}.${name}`, lower]),
    ...truncations(prefix, "s"),
    ...truncations(prefix, "u"),
  ];
}

export const FLOAT_LOWERINGS: readonly Row[] = [
  ...floatRows("f32"),
  ...floatRows("f64"),
  ["f32.demote_f64", (code, [value]) => [code.fold(Math.fround, Type.Number, value)]],
  ["f64.promote_f32", (code, [value]) => [code.fold(quiet, Type.Number, value)]],
  ["i32.reinterpret_f32", (code, [value]) => bitsOfFloat(code, value, false)],
  ["i64.reinterpret_f64", (code, [value]) => bitsOfFloat(code, value, true)],
  ["f32.reinterpret_i32", (code, bits) => [floatFromBits(code, bits)]],
  ["f64.reinterpret_i64", (code, bits) => [floatFromBits(code, bits)]],
];
