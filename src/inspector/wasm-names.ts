import { Kind, type ModuleInfo } from "../wasm/binary/module.ts";
import { Reader } from "../wasm/binary/reader.ts";
import { CompileError } from "../wasm/errors.ts";

const FUNCTION_NAMES = 1;

/** https://webassembly.github.io/spec/core/appendix/custom.html#name-section */
function declaredName(section: Uint8Array, index: number): string | undefined {
  const reader = new Reader(section);
  try {
    while (reader.byte() !== FUNCTION_NAMES) reader.sizedBytes();
    const names = new Reader(reader.sizedBytes());
    for (let count = names.u32(); count > 0; count--) {
      if (names.u32() === index) return names.name();
      names.sizedBytes();
    }
  } catch (error) {
    // A custom section may be malformed, and the module is valid all the same.
    if (!(error instanceof CompileError)) throw error;
  }
  return undefined;
}

/** From the name section, or else from an export. */
export function wasmFunctionName({ customSections, exports }: ModuleInfo, index: number): string {
  const section = customSections.find(({ name }) => name === "name");
  const exported = exports.find((entry) => entry.kind === Kind.Function && entry.index === index);
  return (section && declaredName(section.bytes, index)) ?? exported?.name ?? `func${index}`;
}
