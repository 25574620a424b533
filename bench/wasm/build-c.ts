import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Compiles a C file for WASI. Returns null where Debian's clang, lld, wasi-libc or libclang-rt-dev-wasm32 is missing. */
export function buildForWasi(source: string): Uint8Array | null {
  const folder = mkdtempSync(join(tmpdir(), "tappet-"));
  const [object, program] = [join(folder, "main.o"), join(folder, "main.wasm")];
  const clang = (...words: string[]): boolean => spawnSync("clang", ["--target=wasm32-wasi", ...words]).status === 0;
  try {
    // In two steps, because an optimizing link also runs whatever wasm-opt is on the path.
    return clang("-O2", "-c", "-o", object, source) && clang("-s", "-o", program, object)
      ? readFileSync(program)
      : null;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
