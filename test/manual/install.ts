import { copyFileSync, writeFileSync } from "node:fs";
import { copyPackage } from "../built-package.ts";

/** Makes a user's project in a folder: `tappet` is today's build there, and other packages come from further up. */
export function installPackage(folder) {
  copyPackage(`${folder}/node_modules/tappet/dist`);
  copyFileSync("package.json", `${folder}/node_modules/tappet/package.json`);
  writeFileSync(`${folder}/package.json`, '{ "type": "module" }');
}
