import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

const EMITTED = ".build/types";
const ENTRIES = ["index.d.ts", "wasm.d.ts", "pool.d.ts"];
/** A public declaration that leads anywhere else has let out a part of the engine. */
const PUBLIC = /^(?:\w+|limits.limit[\w-]+|sandbox.[\w-]+|pool.[\w-]+|wasm.errors|wasm.(?:api|wasi).[\w-]+)\.d\.ts$/;

/** Writes the declarations that the entries lead to, and no others. */
export function buildTypes(outdir: string): void {
  rmSync(EMITTED, { recursive: true, force: true });
  const compiler = "node_modules/typescript/bin/tsc";
  execFileSync(process.execPath, [compiler, "--project", "tsconfig.types.json"], { stdio: "inherit" });
  const reached = new Set(ENTRIES);
  for (const file of reached) {
    const text = readFileSync(join(EMITTED, file), "utf8");
    for (const [, specifier] of text.matchAll(/(?:from |import\()"(\.[^"]+)\.ts"/g)) {
      const target = join(dirname(file), `${specifier}.d.ts`);
      if (!PUBLIC.test(target)) throw new Error(`The public ${file} imports ${target}. Mark its use @internal.`);
      reached.add(target);
    }
    cpSync(join(EMITTED, file), join(outdir, file));
  }
}
