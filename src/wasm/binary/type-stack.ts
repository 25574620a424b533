import type { Opcode } from "./instruction.ts";
import type { Reader } from "./reader.ts";
import type { TypeRegistry } from "./type-registry.ts";
import { Heap, isReference, reference, type Signature, Type, typeName, type ValueType } from "./types.ts";

/** Calls with many results could otherwise make a stack hundreds of times the size of the module. */
const MOST_OPERANDS = 1 << 20;

export interface ControlFrame {
  /** What opened the block, or its current arm. */
  opcode: Opcode;
  readonly signature: Signature;
  /** What a branch to it carries. */
  readonly labelTypes: readonly ValueType[];
  readonly height: number;
  /** How many locals without a default had been set when it opened. */
  readonly initializedCount: number;
  unreachable: boolean;
}

/** The operand and control stacks of the standard's validation algorithm. */
export class TypeStack {
  readonly frames: ControlFrame[] = [];
  private readonly reader: Reader;
  private readonly registry: TypeRegistry;
  private readonly operands: ValueType[] = [];
  /** The height of the operand stack. */
  size = 0;
  /** How many more values may be handled in lists. Three bytes can name a list of a thousand. */
  allowance = Infinity;
  /** The height of the innermost frame. */
  private floor = 0;

  constructor(reader: Reader, registry: TypeRegistry) {
    this.reader = reader;
    this.registry = registry;
  }

  get frame(): ControlFrame {
    return this.frames[this.frames.length - 1];
  }

  spend(count: number): void {
    this.allowance -= count;
    if (this.allowance < 0) this.reader.fail("the module declares and passes too many values for its size");
  }

  push(type: ValueType): void {
    this.operands[this.size++] = type;
  }

  pushAll(types: readonly ValueType[]): void {
    if (this.size + types.length > MOST_OPERANDS) this.reader.fail("too many operands on the stack");
    this.spend(types.length);
    for (let index = 0; index < types.length; index++) this.operands[this.size++] = types[index];
  }

  popAny(): ValueType {
    if (this.size > this.floor) return this.operands[--this.size];
    return this.frame.unreachable ? Type.Bottom : this.reader.fail("type mismatch: the stack is empty");
  }

  pop(wanted: ValueType): ValueType {
    const type = this.size > this.floor ? this.operands[--this.size] : this.popAny();
    if (type !== wanted) this.expect(type, wanted);
    return type;
  }

  popReference(): ValueType {
    const type = this.popAny();
    if (type === Type.Bottom) return reference(Heap.Bottom, false);
    return isReference(type) ? type : this.reader.fail(`type mismatch: expected a reference, found ${typeName(type)}`);
  }

  popAll(types: readonly ValueType[]): void {
    this.spend(types.length);
    for (let index = types.length - 1; index >= 0; index--) this.pop(types[index]);
  }

  /** Pops `count` operands, in time bounded by the operands that are really there. */
  popEach(count: number, typeAt: (index: number) => ValueType): void {
    const last = Math.max(0, count - (this.size - this.floor) - 1);
    for (let index = count - 1; index >= last; index--) this.pop(typeAt(index));
  }

  /** Checks the top of the stack and leaves it as it is. */
  peekAll(types: readonly ValueType[]): void {
    const { size } = this;
    this.popAll(types);
    this.size = size;
  }

  expect(type: ValueType, wanted: ValueType): void {
    if (this.registry.isSubtype(type, wanted)) return;
    this.reader.fail(`type mismatch: expected ${typeName(wanted)}, found ${typeName(type)}`);
  }

  expectAll(types: readonly ValueType[], wanted: readonly ValueType[]): void {
    this.spend(types.length);
    if (this.registry.areSubtypes(types, wanted)) return;
    this.reader.fail(`type mismatch: expected [${wanted.map(typeName)}], found [${types.map(typeName)}]`);
  }

  open(opcode: Opcode, signature: Signature, labelTypes: readonly ValueType[], initializedCount: number): void {
    this.floor = this.size;
    this.frames.push({ opcode, signature, labelTypes, height: this.size, initializedCount, unreachable: false });
  }

  /** Ends one arm of the innermost block, which must leave exactly the block's results. */
  endArm(): ControlFrame {
    const { frame } = this;
    this.popAll(frame.signature.results);
    if (this.size > this.floor) this.reader.fail("type mismatch: values remain on the stack at the end of a block");
    frame.unreachable = false;
    return frame;
  }

  close(): void {
    const { results } = this.frame.signature;
    this.frames.pop();
    if (this.frames.length === 0) return;
    this.floor = this.frame.height;
    this.pushAll(results);
  }

  label(depth: number): ControlFrame {
    if (depth >= this.frames.length) this.reader.fail(`unknown label ${depth}`);
    return this.frames[this.frames.length - 1 - depth];
  }

  markUnreachable(): void {
    this.size = this.floor;
    this.frame.unreachable = true;
  }
}
