import { cpSync } from "node:fs";

/** `scripts/test.ts` builds the package here, once, for any test that imports this file. */
const BUILT_PACKAGE = ".build/test-package";

export function copyPackage(folder) {
  cpSync(BUILT_PACKAGE, folder, { recursive: true });
}
