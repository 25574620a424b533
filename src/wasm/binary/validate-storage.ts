// Validates the instructions on globals, memories, tables and segments.
import { Opcode } from "./instruction.ts";
import type { MemoryType, Sized, TableType } from "./module.ts";
import type { Operation } from "./operations.ts";
import { Type, type ValueType } from "./types.ts";
import type { BodyValidator } from "./validate-body.ts";

const HAS_MEMORY_INDEX = 0x40;

/** Reads the immediates of a load or store, and returns the type of its address. */
export function readMemoryAccess({ module, reader, instruction }: BodyValidator, operation: Operation): ValueType {
  const flags = reader.u32();
  if (flags >= 2 * HAS_MEMORY_INDEX) reader.fail("malformed memop flags");
  const index = flags & HAS_MEMORY_INDEX ? reader.u32() : 0;
  if (index >= module.memories.length) reader.fail(`unknown memory ${index}`);
  const alignment = flags & ~HAS_MEMORY_INDEX;
  if (alignment > 4 || 1 << alignment > operation.width) reader.fail("alignment must not be larger than natural");
  if (operation.atomic && 1 << alignment !== operation.width) reader.fail("atomic alignment must be natural");
  const { address } = module.memories[index];
  const offset = reader.u64();
  if (offset > 0xffff_ffff && address === Type.I32) reader.fail("offset out of range");
  instruction.index = index;
  instruction.offset = offset;
  return address;
}

export function readDataIndex({ module, reader, instruction }: BodyValidator): void {
  if (module.dataCount === undefined) reader.fail("data count section required");
  instruction.second = reader.index(module.dataCount ?? 0, "data segment");
}

/** Returns the type of the segment's elements. */
export function readElementIndex({ module, reader, instruction }: BodyValidator): ValueType {
  instruction.second = reader.index(module.elements.length, "elem segment");
  return module.elements[instruction.second].type;
}

function readMemory({ module, reader, instruction }: BodyValidator, field: "index" | "second" = "index"): MemoryType {
  instruction[field] = reader.index(module.memories.length, "memory");
  return module.memories[instruction[field]];
}

function readTable({ module, reader, instruction }: BodyValidator, field: "index" | "second" = "index"): TableType {
  instruction[field] = reader.index(module.tables.length, "table");
  return module.tables[instruction[field]];
}

/** The type of the length of a copy: the narrower of its two address types. */
export function copyLengthType(target: Sized, source: Sized): ValueType {
  return Math.min(target.address, source.address);
}

export function validateStorageInstruction(validator: BodyValidator, opcode: Opcode): void {
  const { module, reader, stack, instruction } = validator;
  switch (opcode) {
    case Opcode.GlobalGet:
    case Opcode.GlobalSet: {
      instruction.index = reader.index(module.globals.length, "global");
      const { type, mutable } = module.globals[instruction.index];
      if (opcode === Opcode.GlobalGet) stack.push(type);
      else if (mutable) stack.pop(type);
      else reader.fail("immutable global");
      break;
    }
    case Opcode.MemorySize:
      stack.push(readMemory(validator).address);
      break;
    case Opcode.MemoryGrow: {
      const { address } = readMemory(validator);
      stack.pop(address);
      stack.push(address);
      break;
    }
    case Opcode.MemoryInit:
      readDataIndex(validator);
      stack.popAll([readMemory(validator).address, Type.I32, Type.I32]);
      break;
    case Opcode.DataDrop:
      readDataIndex(validator);
      break;
    case Opcode.MemoryCopy: {
      const target = readMemory(validator);
      const source = readMemory(validator, "second");
      stack.popAll([target.address, source.address, copyLengthType(target, source)]);
      break;
    }
    case Opcode.MemoryFill: {
      const { address } = readMemory(validator);
      stack.popAll([address, Type.I32, address]);
      break;
    }
    case Opcode.TableGet: {
      const { address, element } = readTable(validator);
      stack.pop(address);
      stack.push(element);
      break;
    }
    case Opcode.TableSet: {
      const { address, element } = readTable(validator);
      stack.popAll([address, element]);
      break;
    }
    case Opcode.TableInit: {
      const segmentType = readElementIndex(validator);
      const { address, element } = readTable(validator);
      stack.expect(segmentType, element);
      stack.popAll([address, Type.I32, Type.I32]);
      break;
    }
    case Opcode.ElemDrop:
      readElementIndex(validator);
      break;
    case Opcode.TableCopy: {
      const target = readTable(validator);
      const source = readTable(validator, "second");
      stack.expect(source.element, target.element);
      stack.popAll([target.address, source.address, copyLengthType(target, source)]);
      break;
    }
    case Opcode.TableGrow: {
      const { address, element } = readTable(validator);
      stack.popAll([element, address]);
      stack.push(address);
      break;
    }
    case Opcode.TableSize:
      stack.push(readTable(validator).address);
      break;
    case Opcode.TableFill: {
      const { address, element } = readTable(validator);
      stack.popAll([address, element, address]);
      break;
    }
    case Opcode.AtomicFence:
      if (reader.byte() !== 0) reader.fail("zero byte expected");
      break;
    default:
      reader.fail("illegal opcode");
  }
}
