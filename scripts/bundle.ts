import type { BuildOptions } from "esbuild";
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
