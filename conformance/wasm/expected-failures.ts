/** The commands that fail on every back end, by script and line. */
export const EXPECTED_FAILURES: readonly { script: string; lines: readonly number[]; reason: string }[] = [
  {
    script: "proposals/threads/imports.wast",
    lines: [309, 313, 317, 404, 408, 412],
    reason: "written for WebAssembly 1.0: it wants a second table or memory refused, which 3.0 requires to be accepted",
  },
  {
    script: "proposals/threads/memory.wast",
    lines: [14, 15],
    reason: "written for WebAssembly 1.0: it wants a second memory refused, which 3.0 requires to be accepted",
  },
];
