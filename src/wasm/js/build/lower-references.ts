// The instructions on references, structs and arrays.
import type { Node } from "../../../ir/graph.ts";
import { OPS } from "../../../ir/ops.ts";
import { Type as NodeType } from "../../../ir/types.ts";
import { type Instruction, Opcode } from "../../binary/instruction.ts";
import {
  byteSize,
  type DefinedType,
  Heap,
  heapOf,
  isNullable,
  isReference,
  Type,
  unpacked,
  type ValueType,
} from "../../binary/types.ts";
import { TRAPS, trap } from "../../errors.ts";
import type { AnyFunction } from "../../host-api.ts";
import { elementSlots, GcHeap, hasAbstractType, hasDefinedType, nonNull, slotsAt } from "../gc-heap.ts";
import { defaultWords, totalWords, wordCount } from "../words.ts";
import { type Code, OBJECT_REFERENCE, type Value } from "./code.ts";
import { bitsOfFloat, floatFromBits } from "./lower-floats.ts";
import { segmentOf } from "./lower-storage.ts";
import { WASM_OPS } from "./ops.ts";

export function isNull(code: Code, reference: Node): Node {
  return code.apply(OPS.Identical, reference, code.constant(null));
}

/** Truthy if the reference is of that type. */
export function hasType(code: Code, reference: Node, type: ValueType): Node {
  const heap = heapOf(type);
  const [test, wanted] =
    heap < Heap.FirstDefined ? [hasAbstractType, heap] : [hasDefinedType, code.module.registry.defined(heap)];
  const result = code.compute(test, NodeType.Int32, reference, code.constant(wanted));
  return code.select(isNull(code, reference), code.constant(Number(isNullable(type))), result);
}

function checkCast(holds: number): void {
  if (!holds) trap(TRAPS.badCast);
}

/** What is read through it stays below the check, since it is the check's result. */
export function popNonNull(code: Code): Node {
  const reference = code.popWord();
  return code.check(nonNull, reference.type | NodeType.Raw, reference);
}

export function lowerReference(code: Code, instruction: Instruction): void {
  const { opcode, index, type } = instruction;
  switch (opcode) {
    case Opcode.RefNull:
      code.push(code.constant(null));
      break;
    case Opcode.RefFunc:
      code.push(code.entry("functions", index));
      break;
    case Opcode.RefIsNull:
      code.push(code.fromBoolean(isNull(code, code.popWord())));
      break;
    case Opcode.RefEq:
      code.push(code.fromBoolean(code.equal(code.popWord(), code.popWord())));
      break;
    case Opcode.RefAsNonNull:
      code.push(popNonNull(code));
      break;
    case Opcode.RefTest:
    case Opcode.RefTestNull:
      code.push(hasType(code, code.popWord(), type));
      break;
    case Opcode.RefCast:
    case Opcode.RefCastNull:
      code.check(checkCast, NodeType.Undefined, hasType(code, code.stack[code.stack.length - 1][0], type));
      break;
    case Opcode.AnyConvertExtern:
    case Opcode.ExternConvertAny:
      break;
    case Opcode.RefI31:
      code.push(code.extend(code.popWord(), 31, true));
      break;
    case Opcode.I31GetSigned:
    case Opcode.I31GetUnsigned:
      code.push(code.extend(code.check(nonNull, NodeType.Number, code.popWord()), 31, opcode === Opcode.I31GetSigned));
      break;
    case Opcode.ArrayLen:
      code.push(code.add(WASM_OPS.LoadPath, [popNonNull(code)], NodeType.Int32, "length"));
      break;
    default:
      if (opcode <= Opcode.StructSet) onStruct(code, instruction, code.module.types[index]);
      else onArray(code, instruction, code.module.types[index]);
  }
}

function defaults(code: Code, type: ValueType): Node[] {
  return defaultWords(type).map((word) => code.constant(word));
}

/** A packed field holds whatever was stored, and is cut to size when it is read. */
function unpack(code: Code, words: Value, type: ValueType, signed: boolean): Value {
  return type === unpacked(type) ? words : [code.extend(words[0], 8 * byteSize(type), signed)];
}

function onStruct(code: Code, { opcode, second }: Instruction, type: DefinedType): void {
  const types = type.fields.map((field) => field.type);
  if (opcode <= Opcode.StructNewDefault) {
    const fields =
      opcode === Opcode.StructNew ? code.popAll(types.length) : types.map((field) => defaults(code, field));
    code.push(
      code.callMethod(
        GcHeap.prototype.newStruct,
        OBJECT_REFERENCE,
        code.own("heap"),
        code.constant(type),
        ...fields.flat(),
      ),
    );
    return;
  }
  const first = totalWords(types.slice(0, second));
  const paths = Array.from({ length: wordCount(types[second]) }, (_, word) => `slots[${first + word}]`);
  const stored = opcode === Opcode.StructSet ? code.pop() : null;
  const struct = popNonNull(code);
  if (stored !== null) {
    for (const [word, path] of paths.entries()) code.path.add(WASM_OPS.StorePath, [struct, stored[word]], path);
    return;
  }
  const words = paths.map((path) => code.add(WASM_OPS.LoadPath, [struct], code.nodeType(types[second]), path));
  code.stack.push(unpack(code, words, types[second], opcode === Opcode.StructGetSigned));
}

function onArray(code: Code, { opcode, second }: Instruction, type: DefinedType): void {
  const heap = GcHeap.prototype;
  const element = type.fields[0].type;
  const isFloat = element === Type.F32 || element === Type.F64;
  const toSlots = (value: Value): Value => (isFloat ? bitsOfFloat(code, value[0], element === Type.F64) : value);
  const popWords = (count: number): Node[] => code.popAll(count).flat();
  const segment = (): Node => segmentOf(code, isReference(element) ? "elements" : "data", second);
  const create = (make: AnyFunction, ...inputs: Node[]): void =>
    code.push(code.callMethod(make, OBJECT_REFERENCE, code.own("heap"), code.constant(type), ...inputs));
  const change = (method: AnyFunction, ...inputs: Node[]): Node =>
    code.callMethod(method, NodeType.Undefined, code.own("heap"), ...inputs);
  const popSlots = (): [Node, Node[]] => {
    const [array, index] = popWords(2);
    const count = elementSlots(element);
    const slots = code.check(slotsAt, NodeType.Raw, array, index);
    return [slots, Array.from({ length: count }, (_, word) => code.plus(code.times(index, count), word))];
  };

  switch (opcode) {
    case Opcode.ArrayNew:
      create(heap.newArray, code.popWord(), ...toSlots(code.pop()));
      break;
    case Opcode.ArrayNewDefault:
      create(heap.newArray, code.popWord(), ...defaults(code, element));
      break;
    case Opcode.ArrayNewFixed:
      create(heap.newFixedArray, ...code.popAll(second).flatMap(toSlots));
      break;
    case Opcode.ArrayNewData:
    case Opcode.ArrayNewElem:
      create(heap.newArrayFrom, segment(), ...popWords(2));
      break;
    case Opcode.ArrayInitData:
    case Opcode.ArrayInitElem: {
      const [array, to, from, length] = popWords(4);
      change(heap.init, array, to, segment(), from, length);
      break;
    }
    case Opcode.ArrayFill: {
      const [length, value] = [code.popWord(), toSlots(code.pop())];
      change(heap.fill, ...popWords(2), length, ...value);
      break;
    }
    case Opcode.ArrayCopy:
      change(heap.copy, ...popWords(5));
      break;
    case Opcode.ArraySet: {
      const value = toSlots(code.pop());
      const [slots, indices] = popSlots();
      for (const [word, index] of indices.entries()) code.path.add(WASM_OPS.StoreIndexed, [slots, index, value[word]]);
      break;
    }
    default: {
      const [slots, indices] = popSlots();
      const slotType = isFloat ? NodeType.Int32 : code.nodeType(element);
      const words = indices.map((index) => code.add(WASM_OPS.LoadIndexed, [slots, index], slotType));
      code.stack.push(
        isFloat ? [floatFromBits(code, words)] : unpack(code, words, element, opcode === Opcode.ArrayGetSigned),
      );
    }
  }
}
