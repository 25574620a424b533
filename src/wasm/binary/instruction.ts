import type { LocalTypes } from "./local-types.ts";
import type { Signature, ValueType } from "./types.ts";

/**
 * The instructions that need a case of their own; `operations.ts` has the regular ones. Those behind a prefix byte are
 * numbered from that prefix's base.
 */
export const enum Opcode {
  Unreachable = 0x00,
  Nop,
  Block,
  Loop,
  If,
  Else,
  Try,
  Catch,
  Throw,
  Rethrow,
  ThrowRef,
  End,
  Br,
  BrIf,
  BrTable,
  Return,
  Call,
  CallIndirect,
  ReturnCall,
  ReturnCallIndirect,
  CallRef,
  ReturnCallRef,
  Delegate = 0x18,
  CatchAll,
  Drop,
  Select,
  TypedSelect,
  TryTable = 0x1f,
  LocalGet,
  LocalSet,
  LocalTee,
  GlobalGet,
  GlobalSet,
  TableGet,
  TableSet,
  MemorySize = 0x3f,
  MemoryGrow,
  I32Const,
  I64Const,
  F32Const,
  F64Const,
  RefNull = 0xd0,
  RefIsNull,
  RefFunc,
  RefEq,
  RefAsNonNull,
  BrOnNull,
  BrOnNonNull,
  GcPrefix = 0xfb,
  BulkPrefix,
  VectorPrefix,
  AtomicPrefix,

  StructNew = 0x100,
  StructNewDefault,
  StructGet,
  StructGetSigned,
  StructGetUnsigned,
  StructSet,
  ArrayNew,
  ArrayNewDefault,
  ArrayNewFixed,
  ArrayNewData,
  ArrayNewElem,
  ArrayGet,
  ArrayGetSigned,
  ArrayGetUnsigned,
  ArraySet,
  ArrayLen,
  ArrayFill,
  ArrayCopy,
  ArrayInitData,
  ArrayInitElem,
  RefTest,
  RefTestNull,
  RefCast,
  RefCastNull,
  BrOnCast,
  BrOnCastFail,
  AnyConvertExtern,
  ExternConvertAny,
  RefI31,
  I31GetSigned,
  I31GetUnsigned,

  BulkBase = 0x120,
  MemoryInit = 0x128,
  DataDrop,
  MemoryCopy,
  MemoryFill,
  TableInit,
  ElemDrop,
  TableCopy,
  TableGrow,
  TableSize,
  TableFill,

  AtomicBase = 0x140,
  AtomicWait32,
  AtomicWait64,
  AtomicFence,

  VectorBase = 0x1a0,
  V128Const = 0x1ac,
  Shuffle,
  Count = 0x2c0,
}

export function allocatesObject(opcode: Opcode): boolean {
  if (opcode === Opcode.StructNew || opcode === Opcode.StructNewDefault) return true;
  return opcode >= Opcode.ArrayNew && opcode <= Opcode.ArrayNewElem;
}

export interface CatchClause {
  /** Or -1 for every exception. */
  readonly tag: number;
  readonly withReference: boolean;
  /** Counted from outside the `try_table`. */
  readonly label: number;
  readonly labelStart: number;
  readonly labelEnd: number;
}

const NO_VALUES: Signature = { params: [], results: [] };

/** One validated instruction. The validator reuses the record, and sets only the fields that the opcode has. */
export class Instruction {
  opcode: Opcode = Opcode.Nop;
  start = 0;
  end = 0;
  /** The operands on the stack before it, in all blocks. */
  height = 0;
  /** The first index: a label, local, global, function, tag, type, or the table or memory written. Or an `i32`. */
  index = 0;
  /** The second index: a field, lane, segment or count of values, the table called through, or the source of a copy. */
  second = 0;
  /** The bytes of its label. */
  labelStart = 0;
  labelEnd = 0;
  /** Of a memory access. */
  offset = 0;
  /** The target of a cast. */
  type: ValueType = 0;
  /** Of a block or a callee. */
  signature = NO_VALUES;
  /** The bits of a constant other than an `i32`, or the lanes of a shuffle. */
  words = new Int32Array(4);
  /** Of a `br_table`, the default last. */
  labels: readonly number[] = [];
  catches: readonly CatchClause[] = [];
}

/** What the validator drives. It sees each instruction once that is known to be valid, unreachable ones too. */
export interface BodyVisitor {
  /** `codeStart` is the offset of the first instruction. */
  begin(functionIndex: number, locals: LocalTypes, codeStart: number): void;
  visit(instruction: Instruction): void;
}
