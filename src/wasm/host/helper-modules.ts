// The small modules that the host back end needs beside the guest's.
import { Opcode } from "../binary/instruction.ts";
import { Kind, Most, Section } from "../binary/module.ts";
import { TypeCode } from "../binary/read-types.ts";
import { type Signature, Type, type ValueType } from "../binary/types.ts";
import type { NativeGlobal } from "../host-api.ts";
import type { NativeCounters } from "../store/governor.ts";
import { Writer } from "./writer.ts";

export interface CounterExports extends NativeCounters {
  readonly fuel: NativeGlobal;
  readonly depth: NativeGlobal;
  /** Throws what no handler in the guest can catch. */
  trap(): never;
}

function refuseDefinedType(): never {
  throw new TypeError("A function whose signature names a defined type cannot move to the host back end");
}

/** Holds the fuel and depth counters. Calling its accessors is several times as fast as `Global.prototype.value`. */
export function counterModule(): Uint8Array {
  const signatures: Signature[] = [
    { params: [], results: [Type.I32] },
    { params: [Type.I32], results: [] },
    { params: [], results: [] },
  ];
  const functions: [name: string, type: number, code: number[]][] = [
    ["getFuel", 0, [Opcode.GlobalGet, 0]],
    ["getDepth", 0, [Opcode.GlobalGet, 1]],
    ["setFuel", 1, [Opcode.LocalGet, 0, Opcode.GlobalSet, 0]],
    ["setDepth", 1, [Opcode.LocalGet, 0, Opcode.GlobalSet, 1]],
    ["trap", 2, [Opcode.Unreachable]],
  ];
  const counter = [TypeCode.I32, 1, Opcode.I32Const, 0, Opcode.End];
  const out = Writer.module();
  out.section(Section.Type, () => {
    out.unsigned(signatures.length);
    for (const signature of signatures) out.functionType(signature, refuseDefinedType);
  });
  out.section(Section.Function, () => out.unsigned(functions.length).bytes(functions.map(([, type]) => type)));
  out.section(Section.Global, () => out.unsigned(2).bytes(counter).bytes(counter));
  out.section(Section.Export, () => {
    out.unsigned(functions.length + 2);
    for (const [index, [name]] of functions.entries()) out.name(name).op(Kind.Function, index);
    out.name("fuel").op(Kind.Global, 0).name("depth").op(Kind.Global, 1);
  });
  out.section(Section.Code, () => {
    out.unsigned(functions.length);
    for (const [, , code] of functions) out.sized(() => out.byte(0).bytes(code).byte(Opcode.End));
  });
  return out.finish();
}

/** Exports the function that it imports, which makes a host function fit for a table. All its names are empty. */
export function bridgeModule(signature: Signature): Uint8Array {
  const out = Writer.module();
  out.section(Section.Type, () => out.unsigned(1).functionType(signature, refuseDefinedType));
  out.section(Section.Import, () => out.unsigned(1).name("").name("").op(Kind.Function, 0));
  out.section(Section.Export, () => out.unsigned(1).name("").op(Kind.Function, 0));
  return out.finish();
}

/**
 * Exports a function that returns at once, unless given a number. On its other path it holds so many batches of 1,000
 * words, and a host checks for a whole frame on entry. So it probes the stack in nanoseconds, without writing to it.
 */
export function wideFrameModule(batches: number): Uint8Array {
  const words = new Array<ValueType>(Most.Params).fill(Type.I64);
  const signatures: Signature[] = [
    { params: [Type.I32], results: [] },
    { params: [], results: words },
    { params: words, results: [] },
  ];
  const out = Writer.module();
  const callEachBatch = (type: number): void => {
    for (let left = batches; left > 0; left--) out.op(Opcode.LocalGet, 0).op(Opcode.CallIndirect, type).byte(0);
  };
  out.section(Section.Type, () => {
    out.unsigned(signatures.length);
    for (const signature of signatures) out.functionType(signature, refuseDefinedType);
  });
  out.section(Section.Function, () => out.unsigned(1).unsigned(0));
  out.section(Section.Table, () => out.unsigned(1).byte(TypeCode.Funcref).byte(0).unsigned(1));
  out.section(Section.Export, () => out.unsigned(1).name("").op(Kind.Function, 0));
  out.section(Section.Code, () =>
    out.unsigned(1).sized(() => {
      out.byte(0).op(Opcode.LocalGet, 0).byte(Opcode.If).byte(TypeCode.Empty);
      callEachBatch(1);
      callEachBatch(2);
      out.byte(Opcode.End).byte(Opcode.End);
    }),
  );
  return out.finish();
}
