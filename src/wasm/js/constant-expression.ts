import { allocatesObject, type Instruction, Opcode } from "../binary/instruction.ts";
import type { ConstantExpression } from "../binary/module.ts";
import { OPERATIONS } from "../binary/operations.ts";
import { Type, type ValueType } from "../binary/types.ts";
import { joinWords } from "../store/global.ts";
import type { JsInstance } from "./js-instance.ts";
import { Frame, type Machine } from "./machine.ts";
import { defaultWords, taggedArray, toWords } from "./words.ts";

export function evaluateConstant(instance: JsInstance, expression: ConstantExpression): unknown {
  const { machine, validator } = instance;
  const { frame } = machine;
  const stack = taggedArray();
  machine.frame = new Frame(frame, { roots: () => stack }, 0);
  try {
    validator.rereadConstant(expression, (instruction) => stack.push(evaluate(instance, instruction, stack)));
  } finally {
    machine.frame = frame;
  }
  return stack[0];
}

function arithmetic(name: string, left: number | bigint, right: number | bigint): number | bigint {
  const [a, b] = [BigInt(left), BigInt(right)];
  const result = name.endsWith("add") ? a + b : name.endsWith("sub") ? a - b : a * b;
  return typeof left === "number" ? Number(BigInt.asIntN(32, result)) | 0 : BigInt.asIntN(64, result);
}

function elementWords({ numerics }: Machine, values: unknown[], element: ValueType): unknown[] {
  const floats = values as number[];
  if (element === Type.F32) return floats.map(numerics.f32Bits);
  if (element === Type.F64) return floats.flatMap((value) => [numerics.f64Low(value), numerics.f64High(value)]);
  return toWords(
    values,
    values.map(() => element),
  );
}

function evaluate({ module, spaces, heap, machine }: JsInstance, instruction: Instruction, stack: unknown[]): unknown {
  const { opcode, index, second, words } = instruction;
  // Making an object takes time that no length of code bounds.
  if (allocatesObject(opcode)) machine.governor.checkClock();
  const take = (count: number): unknown[] => stack.splice(stack.length - count);
  switch (opcode) {
    case Opcode.I32Const:
      return index;
    case Opcode.I64Const:
      return joinWords([words[0], words[1]]);
    case Opcode.V128Const:
      return joinWords([...words]);
    case Opcode.F32Const:
      return machine.numerics.f32FromBits(words[0]);
    case Opcode.F64Const:
      return machine.numerics.f64FromBits(words[0], words[1]);
    case Opcode.GlobalGet:
      return spaces.globals[index].get();
    case Opcode.RefNull:
      return null;
    case Opcode.RefFunc:
      return spaces.functions[index];
    case Opcode.RefI31:
      return ((stack.pop() as number) << 1) >> 1;
    case Opcode.AnyConvertExtern:
    case Opcode.ExternConvertAny:
      return stack.pop();
    case Opcode.StructNew:
    case Opcode.StructNewDefault: {
      const type = module.types[index];
      const types = type.fields.map((field) => field.type);
      const fields = opcode === Opcode.StructNew ? toWords(take(types.length), types) : types.flatMap(defaultWords);
      return heap.newStruct(type, ...fields);
    }
    case Opcode.ArrayNew:
    case Opcode.ArrayNewDefault: {
      const type = module.types[index];
      const element = type.fields[0].type;
      const length = stack.pop() as number;
      const values = opcode === Opcode.ArrayNew ? elementWords(machine, take(1), element) : defaultWords(element);
      return heap.newArray(type, length, ...values);
    }
    case Opcode.ArrayNewFixed: {
      const type = module.types[index];
      return heap.newFixedArray(type, ...elementWords(machine, take(second), type.fields[0].type));
    }
    default: {
      const [left, right] = take(2) as bigint[];
      return arithmetic(OPERATIONS[opcode]?.name ?? "", left, right);
    }
  }
}
