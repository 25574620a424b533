import { type BodyVisitor, type CatchClause, Instruction, Opcode } from "./instruction.ts";
import { LocalTypes } from "./local-types.ts";
import { type ConstantExpression, Kind, type ModuleInfo, Most } from "./module.ts";
import { OPERATIONS, type Operation } from "./operations.ts";
import { TypeCode, TypeReader } from "./read-types.ts";
import { Reader } from "./reader.ts";
import { type ControlFrame, TypeStack } from "./type-stack.ts";
import {
  EXNREF,
  FUNCREF,
  Heap,
  isDefaultable,
  isReference,
  nonNull,
  reference,
  type Signature,
  Type,
  type ValueType,
} from "./types.ts";
import { validateReferenceInstruction } from "./validate-references.ts";
import { readMemoryAccess, validateStorageInstruction } from "./validate-storage.ts";

const NO_VALUES: Signature = { params: [], results: [] };
/** Where the opcodes behind each prefix byte start and end. */
const PREFIX_RANGES = [
  [Opcode.StructNew, Opcode.BulkBase],
  [Opcode.BulkBase, Opcode.AtomicBase],
  [Opcode.VectorBase, Opcode.Count],
  [Opcode.AtomicBase, Opcode.VectorBase],
];
const CONSTANT_ARITHMETIC = /^i(32|64)\.(add|sub|mul)$/;
const CONSTANT_OPCODES: ReadonlySet<Opcode> = new Set([
  Opcode.I32Const,
  Opcode.I64Const,
  Opcode.F32Const,
  Opcode.F64Const,
  Opcode.V128Const,
  Opcode.RefNull,
  Opcode.RefFunc,
  Opcode.RefI31,
  Opcode.StructNew,
  Opcode.StructNewDefault,
  Opcode.ArrayNew,
  Opcode.ArrayNewDefault,
  Opcode.ArrayNewFixed,
  Opcode.AnyConvertExtern,
  Opcode.ExternConvertAny,
]);
/** The values that a module's functions may declare and pass, so that reading them takes time linear in its size. */
const VALUES_IN_ANY_MODULE = 2 ** 24;
const VALUES_PER_BYTE = 16;

function isConstant(module: ModuleInfo, { opcode, index }: Instruction): boolean {
  if (opcode === Opcode.GlobalGet) return !module.globals[index].mutable;
  return CONSTANT_OPCODES.has(opcode) || CONSTANT_ARITHMETIC.test(OPERATIONS[opcode]?.name ?? "");
}

/** Validates code in one pass, and shows each instruction to a visitor. Not for use again after it has thrown. */
export class BodyValidator {
  readonly module: ModuleInfo;
  readonly reader: Reader;
  readonly types: TypeReader;
  readonly stack: TypeStack;
  readonly instruction = new Instruction();
  private locals = new LocalTypes([]);
  /** The locals without a default that have been set, and the order in which they were. */
  private readonly initialized = new Set<number>();
  private readonly initializedOrder: number[] = [];

  constructor(module: ModuleInfo, reader = new Reader(module.bytes)) {
    this.module = module;
    this.reader = reader;
    this.types = new TypeReader(reader, module);
    this.stack = new TypeStack(reader, module.registry);
  }

  validateFunction(functionIndex: number, visitor: BodyVisitor | null): void {
    const { module, reader, stack, instruction } = this;
    const { params, results } = module.functions[functionIndex];
    const body = module.bodies[functionIndex - module.importCounts[Kind.Function]];
    reader.position = body.start;
    reader.end = body.end;
    reader.functionIndex = functionIndex;
    this.locals = new LocalTypes(params);
    for (let runs = reader.u32(); runs > 0; runs--) {
      this.locals.add(reader.u32(), this.types.valueType());
      if (this.locals.count > Most.Locals) reader.fail("too many locals");
    }
    stack.spend(this.locals.count);
    visitor?.begin(functionIndex, this.locals, reader.position);
    stack.open(Opcode.Block, { params: [], results }, results, 0);
    while (stack.frames.length > 0) {
      this.step();
      if (visitor !== null) visitor.visit(instruction);
    }
    reader.instructionStart = -1;
    if (reader.position < body.end) reader.fail("code follows the end of the function");
  }

  /** Reads a constant expression at the reader's position, and shows `visit` all of it but the final `end`. */
  constantExpression(type: ValueType, visit: (instruction: Instruction) => void): ConstantExpression {
    const { module, reader, stack, instruction } = this;
    const start = reader.position;
    stack.open(Opcode.Block, { params: [], results: [type] }, [type], 0);
    for (this.step(); stack.frames.length > 0; this.step()) {
      if (!isConstant(module, instruction)) reader.fail("constant expression required");
      visit(instruction);
    }
    reader.instructionStart = -1;
    return { start, type };
  }

  rereadConstant({ start, type }: ConstantExpression, visit: (instruction: Instruction) => void): void {
    this.reader.position = start;
    this.constantExpression(type, visit);
  }

  /** Reads a label into the instruction, and returns what a branch to it carries. */
  readLabel(): readonly ValueType[] {
    const { reader, instruction } = this;
    instruction.labelStart = reader.position;
    instruction.index = reader.u32();
    instruction.labelEnd = reader.position;
    return this.stack.label(instruction.index).labelTypes;
  }

  private step(): void {
    const { reader, instruction } = this;
    instruction.start = reader.instructionStart = reader.position;
    instruction.height = this.stack.size;
    let opcode = reader.byte();
    if (opcode >= Opcode.GcPrefix) opcode = this.readPrefixed(opcode);
    instruction.opcode = opcode;
    const operation = OPERATIONS[opcode];
    if (operation !== null) this.operation(operation);
    else if (opcode >= Opcode.LocalGet) this.dataInstruction(opcode);
    else this.controlInstruction(opcode);
    instruction.end = reader.position;
  }

  private readPrefixed(prefix: number): Opcode {
    if (prefix > Opcode.AtomicPrefix) this.reader.fail("illegal opcode");
    const [base, end] = PREFIX_RANGES[prefix - Opcode.GcPrefix];
    const opcode = base + this.reader.u32();
    return opcode < end ? opcode : this.reader.fail("illegal opcode");
  }

  private operation(operation: Operation): void {
    const { stack } = this;
    stack.popAll(operation.params);
    if (operation.width > 0) stack.pop(readMemoryAccess(this, operation));
    if (operation.lanes > 0) {
      this.instruction.second = this.reader.byte();
      if (this.instruction.second >= operation.lanes) this.reader.fail("invalid lane index");
    }
    if (operation.result !== Type.Bottom) stack.push(operation.result);
  }

  private dataInstruction(opcode: Opcode): void {
    const { reader, stack, instruction, locals } = this;
    switch (opcode) {
      case Opcode.LocalGet: {
        const index = reader.index(locals.count, "local");
        const type = locals.at(index);
        if (isReference(type) && !this.isInitialized(index, type)) reader.fail(`uninitialized local ${index}`);
        instruction.index = index;
        stack.push(type);
        break;
      }
      case Opcode.LocalSet:
      case Opcode.LocalTee: {
        const index = reader.index(locals.count, "local");
        const type = locals.at(index);
        if (isReference(type) && !this.isInitialized(index, type)) {
          this.initialized.add(index);
          this.initializedOrder.push(index);
        }
        instruction.index = index;
        stack.pop(type);
        if (opcode === Opcode.LocalTee) stack.push(type);
        break;
      }
      case Opcode.I32Const:
        instruction.index = reader.signed(32) | 0;
        stack.push(Type.I32);
        break;
      case Opcode.I64Const:
        reader.s64(instruction.words);
        stack.push(Type.I64);
        break;
      case Opcode.F32Const:
        this.readWords(1, Type.F32);
        break;
      case Opcode.F64Const:
        this.readWords(2, Type.F64);
        break;
      case Opcode.V128Const:
        this.readWords(4, Type.V128);
        break;
      case Opcode.Shuffle:
        stack.popAll([Type.V128, Type.V128]);
        this.readWords(4, Type.V128);
        if (instruction.words.some((lanes) => lanes & 0xe0e0e0e0)) reader.fail("invalid lane index");
        break;
      default:
        if (opcode >= Opcode.RefNull && opcode < Opcode.BulkBase) validateReferenceInstruction(this, opcode);
        else validateStorageInstruction(this, opcode);
    }
  }

  private controlInstruction(opcode: Opcode): void {
    const { reader, stack, instruction } = this;
    switch (opcode) {
      case Opcode.Nop:
        return;
      case Opcode.Block:
      case Opcode.Loop:
      case Opcode.If:
      case Opcode.Try:
      case Opcode.TryTable:
        this.openBlock(opcode);
        return;
      case Opcode.Else:
        stack.pushAll(this.nextArm(opcode, Opcode.If, Opcode.If).signature.params);
        return;
      case Opcode.Catch:
        this.nextArm(opcode, Opcode.Try, Opcode.Catch);
        stack.pushAll(this.readTag());
        return;
      case Opcode.CatchAll:
        this.nextArm(opcode, Opcode.Try, Opcode.Catch);
        return;
      case Opcode.Delegate:
        this.nextArm(opcode, Opcode.Try, Opcode.Try);
        stack.close();
        this.readLabel();
        return;
      case Opcode.End: {
        const { opcode: opener, signature } = this.endArm();
        if (opener === Opcode.If) stack.expectAll(signature.params, signature.results);
        stack.close();
        return;
      }
      case Opcode.BrIf: {
        const types = this.readLabel();
        stack.pop(Type.I32);
        stack.popAll(types);
        stack.pushAll(types);
        return;
      }
      case Opcode.Call:
      case Opcode.CallIndirect:
      case Opcode.CallRef:
        stack.pushAll(this.call(opcode));
        return;
      case Opcode.Drop:
        stack.popAny();
        return;
      case Opcode.Select:
      case Opcode.TypedSelect:
        this.select(opcode);
        return;

      // The rest never fall through.
      case Opcode.Unreachable:
        break;
      case Opcode.Br:
        stack.popAll(this.readLabel());
        break;
      case Opcode.BrTable:
        this.branchTable();
        break;
      case Opcode.Return:
        stack.popAll(stack.frames[0].labelTypes);
        break;
      case Opcode.ReturnCall:
      case Opcode.ReturnCallIndirect:
      case Opcode.ReturnCallRef:
        stack.expectAll(this.call(opcode), stack.frames[0].labelTypes);
        break;
      case Opcode.Throw:
        stack.popAll(this.readTag());
        break;
      case Opcode.ThrowRef:
        stack.pop(EXNREF);
        break;
      case Opcode.Rethrow: {
        this.readLabel();
        const arm = stack.label(instruction.index).opcode;
        if (arm !== Opcode.Catch && arm !== Opcode.CatchAll) reader.fail("invalid rethrow label");
        break;
      }
      default:
        reader.fail("illegal opcode");
    }
    stack.markUnreachable();
  }

  private isInitialized(index: number, type: ValueType): boolean {
    return isDefaultable(type) || index < this.locals.params.length || this.initialized.has(index);
  }

  private readWords(count: number, type: ValueType): void {
    for (let index = 0; index < count; index++) this.instruction.words[index] = this.reader.word();
    this.stack.push(type);
  }

  private readTag(): readonly ValueType[] {
    this.instruction.index = this.reader.index(this.module.tags.length, "tag");
    return this.module.tags[this.instruction.index].params;
  }

  private readBlockType(): Signature {
    const code = this.reader.peek();
    if (code > TypeCode.Empty && code < 0x80) return { params: NO_VALUES.params, results: [this.types.valueType()] };
    if (code !== TypeCode.Empty) return this.types.definedType(Heap.Func, this.reader.signed(33));
    this.reader.position++;
    return NO_VALUES;
  }

  private readCatchClause(): CatchClause {
    const kind = this.reader.byte();
    if (kind > 3) this.reader.fail("malformed catch clause");
    const payload = kind < 2 ? this.readTag() : [];
    const tag = kind < 2 ? this.instruction.index : -1;
    const withReference = (kind & 1) === 1;
    this.stack.expectAll(withReference ? [...payload, nonNull(EXNREF)] : payload, this.readLabel());
    const { index: label, labelStart, labelEnd } = this.instruction;
    return { tag, withReference, label, labelStart, labelEnd };
  }

  private openBlock(opcode: Opcode): void {
    const { stack, instruction } = this;
    const signature = this.readBlockType();
    instruction.signature = signature;
    if (opcode === Opcode.If) stack.pop(Type.I32);
    if (opcode === Opcode.TryTable) {
      instruction.catches = this.reader.vector(Most.Fields, "catch clauses", () => this.readCatchClause());
    }
    stack.popAll(signature.params);
    const labelTypes = opcode === Opcode.Loop ? signature.params : signature.results;
    stack.open(opcode, signature, labelTypes, this.initializedOrder.length);
    stack.pushAll(signature.params);
  }

  private endArm(): ControlFrame {
    const frame = this.stack.endArm();
    if (this.initializedOrder.length > frame.initializedCount) {
      for (const index of this.initializedOrder.splice(frame.initializedCount)) this.initialized.delete(index);
    }
    return frame;
  }

  private nextArm(opcode: Opcode, after: Opcode, orAfter: Opcode): ControlFrame {
    const previous = this.stack.frame.opcode;
    if (previous !== after && previous !== orAfter) this.reader.fail("this instruction does not belong in this block");
    const frame = this.endArm();
    frame.opcode = opcode;
    return frame;
  }

  private branchTable(): void {
    const { reader, stack } = this;
    const labels = reader.vector(Most.BodyBytes, "labels", () => reader.u32());
    const arity = this.readLabel().length;
    labels.push(this.instruction.index);
    this.instruction.labels = labels;
    stack.pop(Type.I32);
    for (const label of new Set(labels)) {
      const types = stack.label(label).labelTypes;
      if (types.length !== arity) reader.fail("type mismatch: the labels of a br_table differ in arity");
      stack.peekAll(types);
    }
  }

  /** Pops the callee and its arguments, and returns its results. */
  private call(opcode: Opcode): readonly ValueType[] {
    const { module, reader, stack, instruction } = this;
    if (opcode === Opcode.Call || opcode === Opcode.ReturnCall) {
      instruction.index = reader.index(module.functions.length, "function");
      instruction.signature = module.functions[instruction.index];
    } else {
      instruction.index = reader.u32();
      const type = this.types.definedType(Heap.Func, instruction.index);
      instruction.signature = type;
      if (opcode === Opcode.CallRef || opcode === Opcode.ReturnCallRef) {
        stack.pop(reference(type.heap, true));
      } else {
        instruction.second = reader.index(module.tables.length, "table");
        stack.expect(module.tables[instruction.second].element, FUNCREF);
        stack.pop(module.tables[instruction.second].address);
      }
    }
    stack.popAll(instruction.signature.params);
    return instruction.signature.results;
  }

  private select(opcode: Opcode): void {
    const { reader, stack } = this;
    stack.pop(Type.I32);
    if (opcode === Opcode.TypedSelect) {
      if (reader.u32() !== 1) reader.fail("invalid result arity");
      const type = this.types.valueType();
      stack.popAll([type, type]);
      stack.push(type);
      return;
    }
    const second = stack.popAny();
    const type = second === Type.Bottom ? stack.popAny() : second;
    if (second !== Type.Bottom) stack.pop(type);
    if (isReference(type)) reader.fail("type mismatch: a select of references needs a type");
    stack.push(type);
  }
}

/** Validates every function of a decoded module. */
export function validateBodies(module: ModuleInfo, visitor: BodyVisitor | null): void {
  const validator = new BodyValidator(module);
  validator.stack.allowance = VALUES_IN_ANY_MODULE + VALUES_PER_BYTE * module.bytes.length;
  for (let index = module.importCounts[Kind.Function]; index < module.functions.length; index++) {
    validator.validateFunction(index, visitor);
  }
}
