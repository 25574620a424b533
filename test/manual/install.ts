import { copyFileSync, writeFileSync } from "node:fs";
import { buildCode } from "../../scripts/build-code.ts";

/** Makes a user's project in a folder: `tappet` is today's build there, and other packages come from further up. */
export async function installPackage(folder) {
  await buildCode(`${folder}/node_modules/tappet/dist`);
  copyFileSync("package.json", `${folder}/node_modules/tappet/package.json`);
  writeFileSync(`${folder}/package.json`, '{ "type": "module" }');
}
