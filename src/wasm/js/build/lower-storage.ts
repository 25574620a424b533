// The instructions on globals, tables, segments and whole memories.
import type { Node } from "../../../ir/graph.ts";
import { Type as NodeType } from "../../../ir/types.ts";
import { type Instruction, Opcode } from "../../binary/instruction.ts";
import type { Sized } from "../../binary/module.ts";
import { isReference, Type, type ValueType } from "../../binary/types.ts";
import type { GlobalInstance } from "../../store/global.ts";
import type { Machine } from "../machine.ts";
import {
  copyMemory,
  copyTable,
  fillMemory,
  fillTable,
  getElement,
  growMemory,
  growTable,
  initTable,
  setElement,
} from "../storage.ts";
import { fromWords, toWords, wordCount } from "../words.ts";
import type { Code, Value } from "./code.ts";
import { WASM_OPS } from "./ops.ts";

function fieldsOf(type: ValueType): (keyof GlobalInstance)[] {
  if (isReference(type)) return ["reference"];
  if (type === Type.F32 || type === Type.F64) return ["float"];
  return (["word0", "word1", "word2", "word3"] as const).slice(0, wordCount(type));
}

function getNativeGlobal(machine: Machine, global: GlobalInstance): unknown {
  const types = [global.type.type];
  return machine.giveResults(toWords([global.get()], types), types);
}

function setNativeGlobal(global: GlobalInstance, ...words: unknown[]): void {
  global.set(fromWords(words, [global.type.type])[0]);
}

function getGlobal(code: Code, global: GlobalInstance): Value {
  const { type, mutable } = global.type;
  const nodeType = code.nodeType(type);
  const holder = code.constant(global);
  return fieldsOf(type).map((field, position) => {
    if (global.native !== null) {
      if (position > 0) return code.readRegister(position, nodeType);
      return code.check(getNativeGlobal, nodeType, code.constant(code.machine), holder);
    }
    const isKnown = !mutable && !isReference(type) && !Number.isNaN(global[field]);
    return isKnown ? code.constant(global[field]) : code.add(WASM_OPS.LoadPath, [holder], nodeType, field);
  });
}

function setGlobal(code: Code, global: GlobalInstance, value: Value): void {
  const holder = code.constant(global);
  if (global.native !== null) code.change(setNativeGlobal, holder, ...value);
  else
    fieldsOf(global.type.type).map((field, index) => code.path.add(WASM_OPS.StorePath, [holder, value[index]], field));
}

/** A segment as it is now, since it may have been dropped. */
export function segmentOf(code: Code, kind: "data" | "elements", index: number): Node {
  return code.add(WASM_OPS.LoadIndexed, [code.constant(code.instance[kind]), code.constant(index)], NodeType.Raw);
}

export function lowerStorage(code: Code, { opcode, index, second }: Instruction): void {
  const { instance } = code;
  const { globals, memories, tables } = instance.spaces;
  const governor = code.constant(code.machine.governor);
  const popAddress = (): Node => code.address(code.pop());
  const pushSize = ({ address }: Sized, size: Node): void => {
    code.stack.push(address === Type.I64 ? code.widen(size, true) : [size]);
  };
  /** Each takes a target, where to write, a source, where to read, and a length. */
  const copy = (run: (...values: never[]) => void, target: object, source: Node): void => {
    const [length, from, to] = [popAddress(), popAddress(), popAddress()];
    code.change(run, governor, code.constant(target), to, source, from, length);
  };
  const fill = (run: (...values: never[]) => void, target: object): void => {
    const [length, value, to] = [popAddress(), code.popWord(), popAddress()];
    code.change(run, governor, code.constant(target), to, value, length);
  };
  const memoryField = (at: number, name: string, type: NodeType): Node =>
    code.add(WASM_OPS.LoadMemoryField, [code.constant(memories[at])], type, name);

  switch (opcode) {
    case Opcode.GlobalGet:
      code.stack.push(getGlobal(code, globals[index]));
      break;
    case Opcode.GlobalSet:
      setGlobal(code, globals[index], code.pop());
      break;
    case Opcode.MemorySize:
      pushSize(memories[index].type, memoryField(index, "pages", NodeType.Int32));
      break;
    case Opcode.MemoryGrow: {
      const memory = memories[index];
      pushSize(memory.type, code.allocate(growMemory, NodeType.Int32, governor, code.constant(memory), popAddress()));
      break;
    }
    case Opcode.MemoryInit:
      copy(copyMemory, memories[index], segmentOf(code, "data", second));
      break;
    case Opcode.MemoryCopy:
      copy(copyMemory, memories[index], memoryField(second, "bytes", NodeType.Raw));
      break;
    case Opcode.MemoryFill:
      fill(fillMemory, memories[index]);
      break;
    case Opcode.DataDrop:
      code.change(instance.dropData, code.constant(second));
      break;
    case Opcode.TableGet: {
      const table = tables[index];
      code.push(code.check(getElement, code.nodeType(table.type.element), code.constant(table), popAddress()));
      break;
    }
    case Opcode.TableSet: {
      const value = code.popWord();
      code.change(setElement, code.constant(tables[index]), popAddress(), value);
      break;
    }
    case Opcode.TableSize:
      pushSize(
        tables[index].type,
        code.add(WASM_OPS.LoadPath, [code.constant(tables[index])], NodeType.Int32, "length"),
      );
      break;
    case Opcode.TableGrow: {
      const [table, count] = [tables[index], popAddress()];
      pushSize(
        table.type,
        code.allocate(growTable, NodeType.Int32, governor, code.constant(table), code.popWord(), count),
      );
      break;
    }
    case Opcode.TableInit:
      copy(initTable, tables[index], segmentOf(code, "elements", second));
      break;
    case Opcode.TableCopy:
      copy(copyTable, tables[index], code.constant(tables[second]));
      break;
    case Opcode.TableFill:
      fill(fillTable, tables[index]);
      break;
    case Opcode.ElemDrop:
      code.change(instance.dropElements, code.constant(second));
  }
}
