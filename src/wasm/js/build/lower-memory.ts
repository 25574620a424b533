// Loads, stores and atomics.
import type { Node } from "../../../ir/graph.ts";
import { OPS } from "../../../ir/ops.ts";
import { Type as NodeType } from "../../../ir/types.ts";
import type { Instruction } from "../../binary/instruction.ts";
import { PAGE_BYTES } from "../../binary/module.ts";
import type { Operation } from "../../binary/operations.ts";
import { Type } from "../../binary/types.ts";
import { aligned, wait } from "../storage.ts";
import type { Code, Value } from "./code.ts";
import { laneOf, packLanes, replaceLane, shapeOf, splat, widenLanes } from "./lanes.ts";
import { scalar } from "./lower-scalars.ts";
import { type Access, WASM_OPS } from "./ops.ts";

/** Value numbering keeps one load of it until the next call or growth. */
export function viewOf(code: Code, memory: number): Node {
  return code.add(WASM_OPS.LoadMemoryField, [code.entry("memories", memory)], NodeType.Raw, "view");
}

/** The bytes that one instruction reaches. The sum of the base and the offset is a host number, so it never wraps. */
class Place {
  private readonly code: Code;
  private readonly view: Node;
  private readonly width: number;
  private base: Node;
  private offset: number;

  constructor(code: Code, memory: number, address: Value, offset: number, operation: Operation) {
    this.code = code;
    this.width = operation.width;
    this.offset = offset;
    // Below 2 GiB a negative i32 is out of bounds just as it stands.
    const { maximum = Infinity } = code.module.memories[memory];
    const mostBytes = Math.min(maximum * PAGE_BYTES, code.machine.governor.limits.memoryBytes);
    const isPlain = address.length === 1 && offset === 0 && this.width <= 4 && mostBytes <= 2 ** 31;
    this.base = isPlain ? address[0] : code.address(address);
    if (this.base.isConstant || operation.atomic) {
      this.base = this.sum();
      this.offset = 0;
    }
    if (operation.atomic) code.check(aligned, NodeType.Undefined, this.base, code.constant(this.width));
    this.view = viewOf(code, memory);
  }

  /** As many words as it is wide, and one if it is narrower. */
  load(signed: boolean): Value {
    if (this.width < 4) return [this.access(this.narrowKind(signed), 0, [])];
    const words: Node[] = [];
    for (let at = 0; at < this.width; at += 4) words.push(this.access("Int32", at, []));
    return words;
  }

  /** The last word goes first, so that a store that traps has written nothing. */
  store(words: Value): void {
    if (this.width < 4) this.access(this.narrowKind(true), 0, [words[0]]);
    for (let at = this.width - 4; at >= 0; at -= 4) this.access("Int32", at, [words[at / 4]]);
  }

  loadFloat(): Node {
    if (this.width === 8) return this.access("Float64", 0, []);
    return this.code.path.add(WASM_OPS.LoadF32, [this.view, this.sum()], this.code.machine.numerics.f32FromBits);
  }

  storeFloat(value: Node): void {
    if (this.width === 8) this.access("Float64", 0, [value]);
    else this.code.path.add(WASM_OPS.StoreF32, [this.view, this.sum(), value], this.code.machine.numerics.f32Bits);
  }

  private sum(): Node {
    return this.offset === 0 ? this.base : this.code.apply(OPS.Add, this.base, this.offset);
  }

  private narrowKind(signed: boolean): Access["kind"] {
    return `${signed ? "Int" : "Uint"}${this.width === 1 ? 8 : 16}`;
  }

  private access(kind: Access["kind"], at: number, stored: Node[]): Node {
    const access: Access = { kind, offset: this.offset + at };
    if (stored.length > 0) return this.code.path.add(WASM_OPS.StoreBytes, [this.view, this.base, stored[0]], access);
    const type = kind === "Float64" ? NodeType.Number : NodeType.Int32;
    return this.code.add(WASM_OPS.LoadBytes, [this.view, this.base], type, access);
  }
}

export function lowerAccess(code: Code, operation: Operation, { index, offset, second }: Instruction): void {
  const { name, params, result } = operation;
  const operands = code.popAll(params.length);
  const place = new Place(code, index, code.pop(), offset, operation);
  if (result === Type.Bottom) store(code, place, operation, operands[0], second);
  else if (result === Type.V128) code.stack.push(loadVector(code, place, operation, operands[0], second));
  else if (result === Type.F32 || result === Type.F64) code.push(place.loadFloat());
  else if (params.length === 0) code.stack.push(loadInteger(code, place, result, name.endsWith("_s")));
  else if (name.startsWith("memory")) code.push(synchronize(code, place, code.entry("memories", index), operands));
  else code.stack.push(modify(code, place, operation, operands));
}

function loadInteger(code: Code, place: Place, type: Type, signed: boolean): Value {
  const words = place.load(signed);
  return type === Type.I64 && words.length === 1 ? code.widen(words[0], signed) : words;
}

function store(code: Code, place: Place, { params, width, lanes }: Operation, value: Value, lane: number): void {
  if (params[0] === Type.F32 || params[0] === Type.F64) place.storeFloat(value[0]);
  else place.store(lanes === 0 ? value : laneOf(code, value, shapeOf(`i${8 * width}`), lane, false));
}

function loadVector(code: Code, place: Place, { name, width }: Operation, vector: Value, lane: number): Value {
  const words = place.load(false);
  if (width === 16) return words;
  const shape = shapeOf(`i${name.slice("v128.load".length)}`);
  if (name.endsWith("_lane")) return replaceLane(code, vector, shape, lane, words);
  if (name.endsWith("_splat")) return splat(code, words, shape);
  if (name.endsWith("_zero")) return packLanes(code, [words], shape);
  return packLanes(code, widenLanes(code, words, shape, name.endsWith("_s")), shapeOf(`i${2 * shape.bits}`));
}

/** An atomic read, change and write. It gives the old value. */
function modify(code: Code, place: Place, { name, result, width }: Operation, operands: Value[]): Value {
  const [prefix, , , suffix] = name.split(".");
  const verb = suffix.replace("_u", "");
  const old = loadInteger(code, place, result, false);
  if (verb !== "cmpxchg") {
    place.store(verb === "xchg" ? operands[0] : scalar(code, `${prefix}.${verb}`, old, operands[0]));
    return old;
  }
  const [expected, replacement] = operands;
  const [isEqual] =
    width === 8
      ? scalar(code, "i64.eq", old, expected)
      : scalar(code, "i32.eq", old, [code.extend(expected[0], 8 * width, false)]);
  place.store(old.map((word, index) => code.select(isEqual, replacement[index], word)));
  return old;
}

/** A wait, or a notify, which finds no waiter since no other thread can be running. */
function synchronize(code: Code, place: Place, memory: Node, operands: Value[]): Node {
  const value = place.load(true);
  if (operands.length === 1) return code.constant(0);
  const [isEqual] = scalar(code, value.length === 1 ? "i32.eq" : "i64.eq", value, operands[0]);
  const [timeout] = scalar(code, "f64.convert_i64_s", operands[1]);
  return code.check(wait, NodeType.Int32, code.constant(code.machine.governor), memory, isEqual, timeout);
}
