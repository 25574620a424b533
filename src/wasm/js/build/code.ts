import type { Environment } from "../../../ir/environment.ts";
import type { Graph, Node } from "../../../ir/graph.ts";
import type { OpInfo } from "../../../ir/op-info.ts";
import { OPS } from "../../../ir/ops.ts";
import { Type as NodeType } from "../../../ir/types.ts";
import type { ModuleInfo } from "../../binary/module.ts";
import { Heap, isReference, Type, type ValueType } from "../../binary/types.ts";
import type { AnyFunction } from "../../host-api.ts";
import type { Spaces } from "../../store/store.ts";
import type { JsInstance } from "../js-instance.ts";
import type { Machine } from "../machine.ts";
import type { ModuleCode } from "../module-code.ts";
import { wordCount } from "../words.ts";
import { WASM_OPS } from "./ops.ts";

/** A WebAssembly value, as its words. */
export type Value = readonly Node[];

const FIRST_ENTRIES: ReadonlyMap<keyof Spaces, keyof JsInstance> = new Map([
  ["memories", "memory"],
  ["tables", "table"],
  ["globals", "global"],
]);
const SIGN = 1 << 31;
/** A reference that a census must see, and one to a function, which it need not. */
export const OBJECT_REFERENCE = NodeType.Any;
export const FUNCTION_REFERENCE = NodeType.Raw | NodeType.Null;

/** Appends nodes to the path being built, and folds the constant words that lowering i64s and vectors leaves. */
export class Code {
  readonly graph: Graph;
  readonly shared: ModuleCode;
  readonly module: ModuleInfo;
  /** The running `JsInstance`. */
  readonly instance: Node;
  readonly machine: Machine;
  path: Environment;
  readonly stack: Value[] = [];

  constructor(graph: Graph, shared: ModuleCode, path: Environment) {
    this.graph = graph;
    this.shared = shared;
    this.module = shared.module;
    this.machine = shared.machine;
    this.path = path;
    this.instance = this.add(OPS.Parameter, [], NodeType.Raw, 0);
  }

  /** A field of the running instance that never changes. */
  own(field: "heap" | "data" | "elements"): Node {
    return this.path.add(WASM_OPS.LoadFixed, [this.instance], field);
  }

  /** An entry of one of the running instance's index spaces. */
  entry(space: Exclude<keyof Spaces, "account">, index: number): Node {
    const shortcut = index === 0 ? FIRST_ENTRIES.get(space) : undefined;
    return this.path.add(WASM_OPS.LoadFixed, [this.instance], shortcut ?? `spaces.${space}[${index}]`);
  }

  callMethod(method: AnyFunction, type: NodeType, ...inputs: Node[]): Node {
    return this.add(WASM_OPS.CallMethod, inputs, type, method);
  }

  pop(): Value {
    return this.stack.pop() as Value;
  }

  popWord(): Node {
    return this.pop()[0];
  }

  popAll(count: number): Value[] {
    return this.stack.splice(this.stack.length - count, count);
  }

  push(...words: Node[]): void {
    this.stack.push(words);
  }

  /** Pushes a value of each type, from their words. */
  pushAll(words: readonly Node[], types: readonly ValueType[]): void {
    let position = 0;
    for (const type of types) {
      this.stack.push(words.slice(position, position + wordCount(type)));
      position += wordCount(type);
    }
  }

  nodeType(type: ValueType): NodeType {
    if (!isReference(type)) return type === Type.F32 || type === Type.F64 ? NodeType.Number : NodeType.Int32;
    return this.module.registry.isIn(type, Heap.Func) ? FUNCTION_REFERENCE : OBJECT_REFERENCE;
  }

  /** The type of each word. */
  wordTypes(types: readonly ValueType[]): NodeType[] {
    const words: NodeType[] = [];
    for (const type of types) for (let left = wordCount(type); left > 0; left--) words.push(this.nodeType(type));
    return words;
  }

  constant(value: unknown): Node {
    return this.graph.constant(value);
  }

  add(op: OpInfo, inputs: Node[], type: NodeType, data: unknown = null): Node {
    const node = this.path.add(op, inputs, data);
    node.type = type;
    return node;
  }

  hint(word: Node): Node {
    return word.type === NodeType.Int32 ? this.path.add(WASM_OPS.HintI32, [word]) : word;
  }

  /** One of the shared arithmetic ops. */
  apply(op: OpInfo, left: Node, right: Node | number): Node {
    const second = typeof right === "number" ? this.constant(right) : right;
    if (!left.isConstant || !second.isConstant || op.fold === null) return this.path.add(op, [left, second]);
    return this.constant(op.fold([left.data, second.data] as never[], left));
  }

  compute(target: AnyFunction, type: NodeType, ...inputs: Node[]): Node {
    return this.add(WASM_OPS.Compute, inputs, type, target);
  }

  /** For a function that may be folded, since no NaN's payload passes through it. */
  fold(target: AnyFunction, type: NodeType, ...inputs: Node[]): Node {
    return this.add(OPS.CallPure, inputs, type, target);
  }

  check(target: AnyFunction, type: NodeType, ...inputs: Node[]): Node {
    return this.add(WASM_OPS.Check, inputs, type, target);
  }

  change(target: AnyFunction, ...inputs: Node[]): void {
    this.add(WASM_OPS.Change, inputs, NodeType.Undefined, target);
  }

  allocate(target: AnyFunction, type: NodeType, ...inputs: Node[]): Node {
    return this.add(WASM_OPS.Allocate, inputs, type, target);
  }

  /** A word of the results of the last call, other than the first. */
  readRegister(position: number, type: NodeType): Node {
    return this.add(WASM_OPS.LoadIndexed, [this.registersFor(type), this.constant(position)], type);
  }

  writeRegister(position: number, type: NodeType, word: Node): void {
    this.path.add(WASM_OPS.StoreIndexed, [this.registersFor(type), this.constant(position), word]);
  }

  /** Calls a function that gives an i64. */
  checkWide(target: AnyFunction, ...inputs: Node[]): Value {
    return [this.check(target, NodeType.Int32, ...inputs), this.readRegister(1, NodeType.Int32)];
  }

  /** What to branch on for an i32. */
  condition(word: Node): Node {
    return word.op === WASM_OPS.BooleanToI32 ? word.inputs[0] : word;
  }

  fromBoolean(condition: Node): Node {
    return condition.isConstant
      ? this.constant(Number(condition.data))
      : this.path.add(WASM_OPS.BooleanToI32, [condition]);
  }

  not(condition: Node): Node {
    return condition.isConstant ? this.constant(!condition.data) : this.path.add(OPS.Not, [condition]);
  }

  select(condition: Node, ifTrue: Node, ifFalse: Node): Node {
    if (condition.isConstant) return condition.data ? ifTrue : ifFalse;
    return ifTrue === ifFalse ? ifTrue : this.path.add(OPS.Select, [condition, ifTrue, ifFalse]);
  }

  equal(left: Node, right: Node | number): Node {
    return this.apply(OPS.Identical, left, right);
  }

  less(left: Node, right: Node | number): Node {
    return this.apply(OPS.Less, left, right);
  }

  /** Flipping the signs keeps both sides small integers to the host, where `>>> 0` would box them. */
  lessUnsigned(left: Node, right: Node): Node {
    if (right.isConstant && right.data === 0) return this.constant(false);
    return this.less(this.xor(left, SIGN), this.xor(right, SIGN));
  }

  plus(left: Node, right: Node | number): Node {
    return isZero(right) ? left : isZero(left) ? this.word(right) : this.apply(OPS.AddI32, left, right);
  }

  minus(left: Node, right: Node | number): Node {
    return isZero(right) ? left : this.apply(OPS.SubtractI32, left, right);
  }

  times(left: Node, right: Node | number): Node {
    if (isZero(left) || isZero(right)) return this.constant(0);
    return this.word(right) === this.constant(1) ? left : this.apply(OPS.MultiplyI32, left, right);
  }

  and(left: Node, right: Node | number): Node {
    if (isZero(left) || isZero(right)) return this.constant(0);
    return this.word(right) === this.constant(-1) ? left : this.apply(OPS.BitAnd, left, right);
  }

  or(left: Node, right: Node | number): Node {
    return isZero(right) ? left : isZero(left) ? this.word(right) : this.apply(OPS.BitOr, left, right);
  }

  xor(left: Node, right: Node | number): Node {
    return isZero(right) ? left : isZero(left) ? this.word(right) : this.apply(OPS.BitXor, left, right);
  }

  shiftLeft(word: Node, count: Node | number): Node {
    return isZero(count) || isZero(word) ? word : this.apply(OPS.ShiftLeft, word, count);
  }

  shiftRight(word: Node, count: Node | number): Node {
    return isZero(count) || isZero(word) ? word : this.apply(OPS.ShiftRight, word, count);
  }

  shiftRightUnsigned(word: Node, count: Node | number): Node {
    if (isZero(count) || isZero(word)) return word;
    const shifted = this.apply(OPS.ShiftRightUnsigned, word, count);
    return shifted.type === NodeType.Int32 ? shifted : this.apply(OPS.BitOr, shifted, 0);
  }

  /** The word as a host number from 0 to 2^32 - 1. */
  unsigned(word: Node): Node {
    return this.apply(OPS.ShiftRightUnsigned, word, 0);
  }

  /** An i32 or an i64 as a host number. One past 2^53 is rounded, and is out of bounds either way. */
  address(value: Value): Node {
    if (value.length === 1 || isZero(value[1])) return this.unsigned(value[0]);
    return this.apply(OPS.Add, this.apply(OPS.Multiply, this.unsigned(value[1]), 2 ** 32), this.unsigned(value[0]));
  }

  /** Keeps the low `bits` of a word, and extends them. */
  extend(word: Node, bits: number, signed: boolean): Node {
    if (bits === 32) return word;
    return signed ? this.shiftRight(this.shiftLeft(word, 32 - bits), 32 - bits) : this.and(word, 2 ** bits - 1);
  }

  widen(word: Node, signed: boolean): Value {
    return [word, signed ? this.shiftRight(word, 31) : this.constant(0)];
  }

  private word(value: Node | number): Node {
    return typeof value === "number" ? this.constant(value) : value;
  }

  private registersFor(type: NodeType): Node {
    const { integers, floats, references } = this.machine;
    return this.constant(type & NodeType.Null ? references : type === NodeType.Int32 ? integers : floats);
  }
}

export function isZero(value: Node | number): boolean {
  return typeof value === "number" ? value === 0 : value.isConstant && value.data === 0;
}
