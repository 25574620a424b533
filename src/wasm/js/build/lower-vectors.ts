// The vector instructions, as scalar ones on each lane, so that no vector is ever allocated. A relaxed instruction
// does what its strict form does.
import type { Node } from "../../../ir/graph.ts";
import { Type } from "../../../ir/types.ts";
import { swizzleWord } from "../numerics.ts";
import type { Code, Value } from "./code.ts";
import { laneOf, lanesOf, packLanes, replaceLane, type Shape, shapeOf, splat, widenLanes } from "./lanes.ts";
import { scalar } from "./lower-scalars.ts";

/** An instruction's name taken apart: `i32x4.extmul_low_i16x8_s` has the verb `extmul`, a half and a source. */
interface VectorInstruction {
  readonly code: Code;
  readonly shape: Shape;
  readonly verb: string;
  /** The shape of its operands. */
  readonly source: Shape;
  readonly signed: boolean;
  readonly modifiers: readonly string[];
  readonly operands: readonly Value[];
  readonly lane: number;
}

type VectorLowering = (instruction: VectorInstruction) => Value;
type LaneLowering = (instruction: VectorInstruction, ...lanes: Value[]) => Value;

function laneWise(lower: LaneLowering): VectorLowering {
  return (instruction) => {
    const { code, shape, signed, operands } = instruction;
    const lanes = operands.map((operand) => lanesOf(code, operand, shape, signed));
    const results = lanes[0].map((_, lane) => lower(instruction, ...lanes.map((values) => values[lane])));
    return packLanes(code, results, shape);
  };
}

function wordWise(lower: (code: Code, ...words: Node[]) => Node): VectorLowering {
  return ({ code, operands }) =>
    operands[0].map((_, index) => lower(code, ...operands.map((operand) => operand[index])));
}

/** The scalar instruction on the lanes' type, with the vector instruction's sign if it has one. */
function onLane({ code, shape, modifiers }: VectorInstruction, verb: string, left: Value, right?: Value): Value {
  const sign = /^(lt|gt|le|ge|shr)$/.test(verb) && !shape.isFloat ? `_${modifiers.includes("u") ? "u" : "s"}` : "";
  return scalar(code, `${shape.scalar}.${verb}${sign}`, left, right);
}

function choose(code: Code, [flag]: Value, ifTrue: Value, ifFalse: Value): Value {
  return ifTrue.map((word, index) => code.select(code.condition(flag), word, ifFalse[index]));
}

function saturate({ code, shape, signed }: VectorInstruction, word: Node): Value {
  const least = code.constant(signed ? -(2 ** (shape.bits - 1)) : 0);
  const most = code.constant(2 ** (signed ? shape.bits - 1 : shape.bits) - 1);
  return [code.fold(Math.min, Type.Int32, code.fold(Math.max, Type.Int32, word, least), most)];
}

function zeroLike(code: Code, value: Value): Value {
  return value.map(() => code.constant(0));
}

function addPairs(code: Code, lanes: readonly Value[]): Value[] {
  return lanes.flatMap(([word], lane) => (lane % 2 === 0 ? [[code.plus(word, lanes[lane + 1][0])]] : []));
}

function half({ code, source, signed, modifiers }: VectorInstruction, vector: Value): Value[] {
  return widenLanes(code, modifiers.includes("high") ? vector.slice(2) : vector.slice(0, 2), source, signed);
}

const sameName = laneWise((instruction, left, right) => onLane(instruction, instruction.verb, left, right));

/** Narrow lanes are added a word at a time, with the top bit of each kept out of the carries. */
const addOrSubtract: VectorLowering = (instruction) => {
  const { shape, verb, modifiers } = instruction;
  if (modifiers.includes("sat")) {
    return laneWise((_, left, right) => saturate(instruction, onLane(instruction, verb, left, right)[0]))(instruction);
  }
  if (shape.bits >= 32) return sameName(instruction);
  const tops = shape.bits === 8 ? 0x8080_8080 | 0 : 0x8000_8000 | 0;
  return wordWise((code, left, right) => {
    const differing = code.and(code.xor(left, right), tops);
    if (verb === "add") return code.xor(code.plus(code.and(left, ~tops), code.and(right, ~tops)), differing);
    return code.xor(code.minus(code.or(left, tops), code.and(right, ~tops)), code.xor(differing, tops));
  })(instruction);
};

const compare: VectorLowering = (instruction) => {
  const { code, shape, verb, signed, operands } = instruction;
  const [left, right] = operands.map((operand) => lanesOf(code, operand, shape, signed));
  const masks = left.map((value, lane) => {
    const mask = code.minus(code.constant(0), onLane(instruction, verb, value, right[lane])[0]);
    return shape.bits === 64 ? [mask, mask] : [mask];
  });
  return packLanes(code, masks, { ...shape, isFloat: false });
};

const shift: VectorLowering = (instruction) => {
  const { code, shape, verb, operands } = instruction;
  const count = [code.and(operands[1][0], shape.bits - 1)];
  return laneWise((_, lane) => onLane(instruction, verb, lane, count))({ ...instruction, operands: [operands[0]] });
};

const minOrMax = laneWise((instruction, left, right) => {
  const { code, shape, verb } = instruction;
  if (shape.isFloat && !verb.startsWith("p")) return onLane(instruction, verb, left, right);
  return choose(code, onLane(instruction, verb.endsWith("min") ? "lt" : "gt", right, left), right, left);
});

/** Between numbers of different types. Lanes that the result has no room for are dropped, and missing ones are zero. */
const convert: VectorLowering = ({ code, shape, source, verb, signed, operands }) => {
  const sign = verb === "trunc" || verb === "convert" ? `_${signed ? "s" : "u"}` : "";
  const name = `${shape.scalar}.${verb === "trunc" ? "trunc_sat" : verb}_${source.scalar}${sign}`;
  const lanes = lanesOf(code, operands[0], source, signed).slice(0, 128 / shape.bits);
  const results = lanes.map((lane) => scalar(code, name, lane));
  return packLanes(code, results, shape);
};

const multiplyAdd = laneWise((instruction, left, right, addend) => {
  const product = onLane(instruction, "mul", left, right);
  return onLane(instruction, instruction.verb === "madd" ? "add" : "sub", addend, product);
});

const bitSelect = wordWise((code, ifSet, ifClear, mask) => code.xor(ifClear, code.and(code.xor(ifSet, ifClear), mask)));

const dot: VectorLowering = ({ code, shape, source, operands }) => {
  const [left, right] = operands.slice(0, 2).map((operand) => lanesOf(code, operand, source, true));
  const products = left.map(([word], lane) => [code.times(word, right[lane][0])]);
  const sums = addPairs(code, products);
  if (operands.length === 2) return packLanes(code, sums, shape);
  return addPairs(code, sums).map(([sum], lane) => code.plus(sum, operands[2][lane]));
};

const LOWERINGS: ReadonlyMap<string, VectorLowering> = new Map<string, VectorLowering>([
  ...["mul", "div", "sqrt", "ceil", "floor", "nearest", "and", "or", "xor"].map((verb) => [verb, sameName] as const),
  ...["eq", "ne", "lt", "gt", "le", "ge"].map((verb) => [verb, compare] as const),
  ...["min", "max", "pmin", "pmax"].map((verb) => [verb, minOrMax] as const),
  ...["convert", "demote", "promote"].map((verb) => [verb, convert] as const),
  ["trunc", (instruction) => (instruction.shape.isFloat ? sameName(instruction) : convert(instruction))],
  ["add", addOrSubtract],
  ["sub", addOrSubtract],
  ["shl", shift],
  ["shr", shift],
  ["madd", multiplyAdd],
  ["nmadd", multiplyAdd],
  ["bitselect", bitSelect],
  ["laneselect", bitSelect],
  ["dot", dot],
  ["popcnt", sameName],
  ["not", wordWise((code, word) => code.xor(word, -1))],
  ["andnot", wordWise((code, left, right) => code.and(left, code.xor(right, -1)))],
  ["splat", ({ code, shape, operands }) => splat(code, operands[0], shape)],
  ["extract", ({ code, shape, operands, lane, signed }) => laneOf(code, operands[0], shape, lane, signed)],
  ["replace", ({ code, shape, operands, lane }) => replaceLane(code, operands[0], shape, lane, operands[1])],
  [
    "swizzle",
    ({ code, operands: [vector, lanes] }) => lanes.map((word) => code.fold(swizzleWord, Type.Int32, word, ...vector)),
  ],
  [
    "neg",
    laneWise((instruction, lane) =>
      instruction.shape.isFloat
        ? onLane(instruction, "neg", lane)
        : onLane(instruction, "sub", zeroLike(instruction.code, lane), lane),
    ),
  ],
  [
    "abs",
    laneWise((instruction, lane) => {
      const { code, shape } = instruction;
      if (shape.isFloat) return onLane(instruction, "abs", lane);
      const zero = zeroLike(code, lane);
      return choose(code, onLane(instruction, "lt", lane, zero), onLane(instruction, "sub", zero, lane), lane);
    }),
  ],
  ["avgr", laneWise(({ code }, [left], [right]) => [code.shiftRight(code.plus(code.plus(left, right), 1), 1)])],
  [
    "q15mulr",
    laneWise((instruction, [left], [right]) => {
      const { code } = instruction;
      return saturate(instruction, code.shiftRight(code.plus(code.times(left, right), 0x4000), 15));
    }),
  ],
  [
    "any",
    ({ code, operands: [vector] }) => [code.fromBoolean(code.not(code.not(vector.reduce((a, b) => code.or(a, b)))))],
  ],
  [
    "all",
    ({ code, shape, operands }) => {
      const zeros = lanesOf(code, operands[0], shape, false).map(
        (lane) => scalar(code, `${shape.scalar}.eqz`, lane)[0],
      );
      return [code.fromBoolean(code.not(zeros.reduce((left, right) => code.or(left, right))))];
    },
  ],
  [
    "bitmask",
    ({ code, shape: { bits }, operands: [vector] }) => {
      let mask = code.constant(0);
      for (let lane = 0, top = bits - 1; top < 128; lane++, top += bits) {
        mask = code.or(mask, code.shiftLeft(code.and(code.shiftRight(vector[top >> 5], top & 31), 1), lane));
      }
      return [mask];
    },
  ],
  [
    "narrow",
    (instruction) => {
      const { code, shape, source, operands } = instruction;
      const lanes = lanesOf(code, operands.flat(), source, true).map(([word]) => saturate(instruction, word));
      return packLanes(code, lanes, shape);
    },
  ],
  [
    "extend",
    (instruction) => packLanes(instruction.code, half(instruction, instruction.operands[0]), instruction.shape),
  ],
  [
    "extmul",
    (instruction) => {
      const [left, right] = instruction.operands.map((operand) => half(instruction, operand));
      const products = left.map((value, lane) => onLane(instruction, "mul", value, right[lane]));
      return packLanes(instruction.code, products, instruction.shape);
    },
  ],
  [
    "extadd",
    ({ code, shape, source, signed, operands }) =>
      packLanes(code, addPairs(code, lanesOf(code, operands[0], source, signed)), shape),
  ],
]);

export function lowerVector(code: Code, name: string, operands: readonly Value[], lane: number): Value {
  const [prefix, verb, ...modifiers] = name.replace("relaxed_", "").split(/[._]/);
  const lower = LOWERINGS.get(verb);
  if (lower === undefined) throw new Error(`There is no lowering for ${name}`);
  const source = shapeOf(modifiers.find((word) => /^[if]\d/.test(word)) ?? prefix);
  const signed = !modifiers.includes("u") && verb !== "popcnt";
  return lower({ code, shape: shapeOf(prefix), verb, source, signed, modifiers, operands, lane });
}
