// The instructions on globals, tables, segments and whole memories.
import type { Node } from "../../../ir/graph.ts";
import { Type as NodeType } from "../../../ir/types.ts";
import { type Instruction, Opcode } from "../../binary/instruction.ts";
import { Kind, type Sized } from "../../binary/module.ts";
import { isReference, Type, type ValueType } from "../../binary/types.ts";
import type { AnyFunction } from "../../host-api.ts";
import type { GlobalInstance } from "../../store/global.ts";
import type { JsInstance } from "../js-instance.ts";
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

function getAnyGlobal(machine: Machine, global: GlobalInstance): unknown {
  const types = [global.type.type];
  return machine.giveResults(toWords([global.get()], types), types);
}

function setAnyGlobal(global: GlobalInstance, ...words: unknown[]): void {
  global.set(fromWords(words, [global.type.type])[0]);
}

function mayBeNative({ shared, module }: Code, index: number): boolean {
  return shared.importsNativeGlobals && index < module.importCounts[Kind.Global];
}

function getGlobal(code: Code, index: number): Value {
  const { type, mutable } = code.module.globals[index];
  const nodeType = code.nodeType(type);
  const global = code.entry("globals", index);
  return fieldsOf(type).map((field, position) => {
    if (!mayBeNative(code, index))
      return code.add(mutable ? WASM_OPS.LoadPath : WASM_OPS.LoadFixed, [global], nodeType, field);
    if (position > 0) return code.readRegister(position, nodeType);
    return code.check(getAnyGlobal, nodeType, code.constant(code.machine), global);
  });
}

function setGlobal(code: Code, index: number, value: Value): void {
  const global = code.entry("globals", index);
  if (mayBeNative(code, index)) {
    code.change(setAnyGlobal, global, ...value);
    return;
  }
  for (const [word, field] of fieldsOf(code.module.globals[index].type).entries()) {
    code.path.add(WASM_OPS.StorePath, [global, value[word]], field);
  }
}

/** A segment as it is now, since it may have been dropped. */
export function segmentOf(code: Code, kind: "data" | "elements", index: number): Node {
  return code.add(WASM_OPS.LoadIndexed, [code.own(kind), code.constant(index)], NodeType.Raw);
}

function dropSegment(instance: JsInstance, isData: boolean, index: number): void {
  if (isData) instance.dropData(index);
  else instance.dropElements(index);
}

export function lowerStorage(code: Code, { opcode, index, second }: Instruction): void {
  const { memories, tables } = code.module;
  const governor = code.constant(code.machine.governor);
  const memory = (at = index): Node => code.entry("memories", at);
  const table = (at = index): Node => code.entry("tables", at);
  const popAddress = (): Node => code.address(code.pop());
  const pushSize = ({ address }: Sized, size: Node): void => {
    code.stack.push(address === Type.I64 ? code.widen(size, true) : [size]);
  };
  const copy = (run: AnyFunction, target: Node, source: Node): void => {
    const [length, from, to] = [popAddress(), popAddress(), popAddress()];
    code.change(run, governor, target, to, source, from, length);
  };
  const fill = (run: AnyFunction, target: Node): void => {
    const [length, value, to] = [popAddress(), code.popWord(), popAddress()];
    code.change(run, governor, target, to, value, length);
  };

  switch (opcode) {
    case Opcode.GlobalGet:
      code.stack.push(getGlobal(code, index).map((word) => code.hint(word)));
      break;
    case Opcode.GlobalSet:
      setGlobal(code, index, code.pop());
      break;
    case Opcode.MemorySize:
      pushSize(memories[index], code.add(WASM_OPS.LoadMemoryField, [memory()], NodeType.Int32, "pages"));
      break;
    case Opcode.MemoryGrow:
      pushSize(memories[index], code.allocate(growMemory, NodeType.Int32, governor, memory(), popAddress()));
      break;
    case Opcode.MemoryInit:
      copy(copyMemory, memory(), segmentOf(code, "data", second));
      break;
    case Opcode.MemoryCopy:
      copy(copyMemory, memory(), code.add(WASM_OPS.LoadMemoryField, [memory(second)], NodeType.Raw, "bytes"));
      break;
    case Opcode.MemoryFill:
      fill(fillMemory, memory());
      break;
    case Opcode.DataDrop:
    case Opcode.ElemDrop:
      code.change(dropSegment, code.instance, code.constant(opcode === Opcode.DataDrop), code.constant(second));
      break;
    case Opcode.TableGet:
      code.push(code.check(getElement, code.nodeType(tables[index].element), table(), popAddress()));
      break;
    case Opcode.TableSet: {
      const value = code.popWord();
      code.change(setElement, table(), popAddress(), value);
      break;
    }
    case Opcode.TableSize:
      pushSize(tables[index], code.add(WASM_OPS.LoadPath, [table()], NodeType.Int32, "length"));
      break;
    case Opcode.TableGrow: {
      const count = popAddress();
      pushSize(tables[index], code.allocate(growTable, NodeType.Int32, governor, table(), code.popWord(), count));
      break;
    }
    case Opcode.TableInit:
      copy(initTable, table(), segmentOf(code, "elements", second));
      break;
    case Opcode.TableCopy:
      copy(copyTable, table(), table(second));
      break;
    case Opcode.TableFill:
      fill(fillTable, table());
  }
}
