import { parse } from "@bytecodealliance/jco-transpile/wasm-tools";
import loadWabt from "wabt";

const WABT_FEATURES = { exceptions: true, threads: true, tail_call: true, multi_memory: true, memory64: true };

/** Turns a module's text into bytes without validating it. wasm-tools knows GC; wabt knows the older syntax. */
export async function assemble(text: string): Promise<Uint8Array> {
  try {
    return await parse(text);
  } catch (error) {
    try {
      return (await loadWabt()).parseWat("module.wat", new TextEncoder().encode(text), WABT_FEATURES).toBinary({})
        .buffer;
    } catch (cause) {
      throw new Error(`No assembler reads this module: ${error}`, { cause });
    }
  }
}
