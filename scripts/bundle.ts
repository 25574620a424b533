import { mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { join, parse } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { BUNDLED_TEXT } from "./bundled-text.ts";
import { NODE_REQUIRES } from "./node-requires.ts";
import { PATCHED_PARSERS } from "./patched-parsers.ts";
import { RESTORED_CONSTANTS } from "./restore-constants.ts";

/**
 * The engine always runs bundled, in tests too: only a bundler inlines `const enum` members across files, and the
 * interpreter's `switch` becomes a jump table only when its cases are literals.
 */
export const BUNDLE_OPTIONS = {
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "warning",
  plugins: [PATCHED_PARSERS, NODE_REQUIRES, BUNDLED_TEXT, RESTORED_CONSTANTS],
} as const satisfies BuildOptions;

/** Several commands may make and run one program at the same time, so its files take their places whole. */
export async function bundleProgram(entry: string, outfile: string): Promise<void> {
  const { dir, base } = parse(outfile);
  await mkdir(dir, { recursive: true });
  // Beside the final folder, so that the paths in the source map hold there too.
  const staging = await mkdtemp(`${dir}-`);
  try {
    const options = { entryPoints: [entry], outfile: join(staging, base), sourcemap: true };
    await build({ ...BUNDLE_OPTIONS, ...options, packages: "external" });
    for (const file of await readdir(staging)) await rename(join(staging, file), join(dir, file));
  } finally {
    await rm(staging, { recursive: true });
  }
}
