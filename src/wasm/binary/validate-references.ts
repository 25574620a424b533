// Validates the instructions on references, structs and arrays.
import { Opcode } from "./instruction.ts";
import { Most } from "./module.ts";
import {
  type DefinedType,
  type Field,
  Heap,
  type HeapType,
  heapOf,
  isNullable,
  isReference,
  nonNull,
  reference,
  Type,
  unpacked,
  type ValueType,
} from "./types.ts";
import type { BodyValidator } from "./validate-body.ts";
import { readDataIndex, readElementIndex } from "./validate-storage.ts";

const EQREF = reference(Heap.Eq, true);

export function validateReferenceInstruction(validator: BodyValidator, opcode: Opcode): void {
  const { module, reader, stack, types, instruction } = validator;
  switch (opcode) {
    case Opcode.RefNull:
      instruction.type = reference(types.heapType(), true);
      stack.push(instruction.type);
      break;
    case Opcode.RefIsNull:
      stack.popReference();
      stack.push(Type.I32);
      break;
    case Opcode.RefFunc:
      instruction.index = reader.index(module.functions.length, "function");
      if (reader.functionIndex < 0) module.referenced.add(instruction.index);
      if (!module.referenced.has(instruction.index)) reader.fail("undeclared function reference");
      stack.push(reference(module.functions[instruction.index].heap, false));
      break;
    case Opcode.RefEq:
      stack.popAll([EQREF, EQREF]);
      stack.push(Type.I32);
      break;
    case Opcode.RefAsNonNull:
      stack.push(nonNull(stack.popReference()));
      break;
    case Opcode.BrOnNull: {
      const labelTypes = validator.readLabel();
      const type = stack.popReference();
      stack.popAll(labelTypes);
      stack.pushAll(labelTypes);
      stack.push(nonNull(type));
      break;
    }
    case Opcode.BrOnNonNull:
      branchWith(validator, validator.readLabel(), nonNull(stack.popReference()));
      break;
    case Opcode.RefTest:
    case Opcode.RefTestNull:
    case Opcode.RefCast:
    case Opcode.RefCastNull: {
      const heap = types.heapType();
      instruction.type = reference(heap, opcode === Opcode.RefTestNull || opcode === Opcode.RefCastNull);
      stack.pop(reference(module.registry.top(heap), true));
      stack.push(opcode >= Opcode.RefCast ? instruction.type : Type.I32);
      break;
    }
    case Opcode.BrOnCast:
    case Opcode.BrOnCastFail:
      branchOnCast(validator, opcode);
      break;
    case Opcode.AnyConvertExtern:
      convert(validator, Heap.Extern, Heap.Any);
      break;
    case Opcode.ExternConvertAny:
      convert(validator, Heap.Any, Heap.Extern);
      break;
    case Opcode.RefI31:
      stack.pop(Type.I32);
      stack.push(reference(Heap.I31, false));
      break;
    case Opcode.I31GetSigned:
    case Opcode.I31GetUnsigned:
      stack.pop(reference(Heap.I31, true));
      stack.push(Type.I32);
      break;
    case Opcode.ArrayLen:
      stack.pop(reference(Heap.Array, true));
      stack.push(Type.I32);
      break;
    default:
      if (opcode < Opcode.StructNew || opcode > Opcode.ArrayInitElem) reader.fail("illegal opcode");
      instruction.index = reader.u32();
      if (opcode <= Opcode.StructSet) onStruct(validator, opcode, types.definedType(Heap.Struct, instruction.index));
      else onArray(validator, opcode, types.definedType(Heap.Array, instruction.index));
  }
}

/** Checks a conditional branch that carries one more reference than it leaves on the stack. */
function branchWith({ reader, stack }: BodyValidator, labelTypes: readonly ValueType[], carried: ValueType): void {
  if (labelTypes.length === 0) reader.fail("type mismatch: the label takes no reference");
  stack.push(carried);
  stack.popAll(labelTypes);
  stack.pushAll(labelTypes);
  stack.popAny();
}

function branchOnCast(validator: BodyValidator, opcode: Opcode): void {
  const { reader, stack, types, instruction } = validator;
  const flags = reader.byte();
  if (flags > 3) reader.fail("malformed cast flags");
  const labelTypes = validator.readLabel();
  const source = reference(types.heapType(), (flags & 1) !== 0);
  const target = reference(types.heapType(), (flags & 2) !== 0);
  const rest = reference(heapOf(source), isNullable(source) && !isNullable(target));
  instruction.type = target;
  stack.expect(target, source);
  stack.pop(source);
  branchWith(validator, labelTypes, opcode === Opcode.BrOnCast ? target : rest);
  stack.push(opcode === Opcode.BrOnCast ? rest : target);
}

function convert({ stack }: BodyValidator, from: HeapType, to: HeapType): void {
  stack.push(reference(to, isNullable(stack.pop(reference(from, true)))));
}

function checkRead({ reader }: BodyValidator, field: Field, extending: boolean): ValueType {
  const type = unpacked(field.type);
  if (extending !== (type !== field.type)) reader.fail("type mismatch: only a packed field is read with a sign");
  return type;
}

function onStruct(validator: BodyValidator, opcode: Opcode, type: DefinedType): void {
  const { reader, stack, instruction } = validator;
  const { fields, heap } = type;
  if (opcode <= Opcode.StructNewDefault) {
    instruction.second = fields.length;
    if (opcode === Opcode.StructNew) stack.popEach(fields.length, (index) => unpacked(fields[index].type));
    else if (!type.defaultable) reader.fail("field type is not defaultable");
    stack.push(reference(heap, false));
    return;
  }
  instruction.second = reader.index(fields.length, "field");
  const field = fields[instruction.second];
  if (opcode === Opcode.StructSet) {
    if (!field.mutable) reader.fail("immutable field");
    stack.popAll([reference(heap, true), unpacked(field.type)]);
  } else {
    stack.pop(reference(heap, true));
    stack.push(checkRead(validator, field, opcode !== Opcode.StructGet));
  }
}

function onArray(validator: BodyValidator, opcode: Opcode, type: DefinedType): void {
  const { reader, stack, types, instruction } = validator;
  const [field] = type.fields;
  const element = unpacked(field.type);
  const array = reference(type.heap, true);
  if (opcode >= Opcode.ArraySet && !field.mutable) reader.fail("immutable array");
  if (opcode === Opcode.ArrayNewData || opcode === Opcode.ArrayInitData) {
    if (isReference(element)) reader.fail("array type is not numeric or vector");
    readDataIndex(validator);
  } else if (opcode === Opcode.ArrayNewElem || opcode === Opcode.ArrayInitElem) {
    stack.expect(readElementIndex(validator), element);
  }
  switch (opcode) {
    case Opcode.ArrayNew:
      stack.popAll([element, Type.I32]);
      break;
    case Opcode.ArrayNewDefault:
      if (!type.defaultable) reader.fail("array type is not defaultable");
      stack.pop(Type.I32);
      break;
    case Opcode.ArrayNewFixed:
      instruction.second = reader.u32();
      if (instruction.second > Most.Fields) reader.fail("too many operands for array.new_fixed");
      stack.popEach(instruction.second, () => element);
      break;
    case Opcode.ArrayNewData:
    case Opcode.ArrayNewElem:
      stack.popAll([Type.I32, Type.I32]);
      break;
    case Opcode.ArraySet:
      stack.popAll([array, Type.I32, element]);
      break;
    case Opcode.ArrayFill:
      stack.popAll([array, Type.I32, element, Type.I32]);
      break;
    case Opcode.ArrayCopy: {
      const source = types.definedType(Heap.Array);
      stack.expect(source.fields[0].type, field.type);
      stack.popAll([array, Type.I32, reference(source.heap, true), Type.I32, Type.I32]);
      break;
    }
    case Opcode.ArrayInitData:
    case Opcode.ArrayInitElem:
      stack.popAll([array, Type.I32, Type.I32, Type.I32]);
      break;
    default:
      stack.popAll([array, Type.I32]);
      stack.push(checkRead(validator, field, opcode !== Opcode.ArrayGet));
  }
  if (opcode <= Opcode.ArrayNewElem) stack.push(nonNull(array));
}
