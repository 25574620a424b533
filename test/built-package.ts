import { cpSync } from "node:fs";
import { BUILT_PACKAGE } from "../scripts/built-package.ts";

export function copyPackage(folder) {
  cpSync(BUILT_PACKAGE, folder, { recursive: true });
}
