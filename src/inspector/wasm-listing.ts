// A WebAssembly function's instructions, as text.
import { type Instruction, Opcode } from "../wasm/binary/instruction.ts";
import type { ModuleInfo } from "../wasm/binary/module.ts";
import { OPERATIONS } from "../wasm/binary/operations.ts";
import { Reader } from "../wasm/binary/reader.ts";
import { BodyValidator } from "../wasm/binary/validate-body.ts";
import type { Row } from "./report.ts";

const MAX_INDENT = 20;
const OPENERS = new Set([Opcode.Block, Opcode.Loop, Opcode.If, Opcode.Try, Opcode.TryTable]);
const ARMS = new Set([Opcode.Else, Opcode.Catch, Opcode.CatchAll]);

/** Runs of consecutive opcodes that have no row in `OPERATIONS`. */
const RUNS: readonly (readonly [first: Opcode, names: string])[] = [
  [Opcode.Unreachable, "unreachable nop block loop if else try catch throw rethrow throw_ref end br br_if br_table"],
  [Opcode.Return, "return call call_indirect return_call return_call_indirect call_ref return_call_ref"],
  [Opcode.Delegate, "delegate catch_all drop select select"],
  [Opcode.TryTable, "try_table local.get local.set local.tee global.get global.set table.get table.set"],
  [Opcode.MemorySize, "memory.size memory.grow i32.const i64.const f32.const f64.const"],
  [Opcode.RefNull, "ref.null ref.is_null ref.func ref.eq ref.as_non_null br_on_null br_on_non_null"],
  [Opcode.StructNew, "struct.new struct.new_default struct.get struct.get_s struct.get_u struct.set"],
  [Opcode.ArrayNew, "array.new array.new_default array.new_fixed array.new_data array.new_elem"],
  [Opcode.ArrayGet, "array.get array.get_s array.get_u array.set array.len array.fill array.copy"],
  [
    Opcode.ArrayInitData,
    "array.init_data array.init_elem ref.test ref.test ref.cast ref.cast br_on_cast br_on_cast_fail",
  ],
  [Opcode.AnyConvertExtern, "any.convert_extern extern.convert_any ref.i31 i31.get_s i31.get_u"],
  [Opcode.MemoryInit, "memory.init data.drop memory.copy memory.fill"],
  [Opcode.TableInit, "table.init elem.drop table.copy table.grow table.size table.fill"],
  [Opcode.AtomicFence, "atomic.fence"],
  [Opcode.V128Const, "v128.const i8x16.shuffle"],
];

const NAMES = new Map(RUNS.flatMap(([first, names]) => names.split(" ").map((name, step) => [first + step, name])));

function immediatesOf(bytes: Uint8Array, { opcode, index, second, offset, words, start, end }: Instruction): unknown[] {
  const operation = OPERATIONS[opcode];
  if (operation !== null)
    return [
      ...(operation.width > 0 && offset > 0 ? [`offset=${offset}`] : []),
      ...(operation.lanes > 0 ? [second] : []),
    ];
  if (OPENERS.has(opcode)) return [];
  switch (opcode) {
    case Opcode.I32Const:
      return [index];
    case Opcode.I64Const:
      return [new BigInt64Array(words.buffer)[0]];
    case Opcode.F32Const:
      return [new Float32Array(words.buffer)[0]];
    case Opcode.F64Const:
      return [new Float64Array(words.buffer)[0]];
    case Opcode.V128Const:
      return ["i32x4", ...words];
    case Opcode.Shuffle:
      return [...new Uint8Array(words.buffer)];
  }
  // What is left are indices, and types, which show as their codes.
  const reader = new Reader(bytes, start, end);
  if (reader.byte() >= Opcode.GcPrefix) reader.u32();
  const numbers: number[] = [];
  while (reader.position < end) numbers.push(reader.u64());
  return opcode === Opcode.BrTable ? numbers.slice(1) : numbers;
}

/** `placeAt` numbers the instruction that starts at a byte offset. */
export function listInstructions(module: ModuleInfo, index: number, placeAt: (offset: number) => number): Row[] {
  const rows: Row[] = [];
  let depth = 0;
  const visit = (instruction: Instruction): void => {
    const { opcode, start } = instruction;
    if (opcode === Opcode.End || opcode === Opcode.Delegate) depth--;
    const indent = Math.min(MAX_INDENT, Math.max(0, ARMS.has(opcode) ? depth - 1 : depth));
    const words = [OPERATIONS[opcode]?.name ?? NAMES.get(opcode), ...immediatesOf(module.bytes, instruction)];
    rows.push({ text: "  ".repeat(indent) + words.join(" "), label: start.toString(16), places: [placeAt(start)] });
    if (OPENERS.has(opcode)) depth++;
  };
  new BodyValidator(module).validateFunction(index, { begin: () => undefined, visit });
  return rows;
}
