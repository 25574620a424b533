import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "../../scripts/bundle.ts";
import { SHAPES, triangleModule } from "./programs.ts";

/** Puts the command and the programs in a folder, and gives a function that runs it there. */
export async function prepareCommand(folder) {
  await build({ ...BUNDLE_OPTIONS, entryPoints: ["src/cli/main.ts"], outfile: `${folder}/tappet.js` });
  writeFileSync(`${folder}/shapes.ts`, SHAPES);
  writeFileSync(`${folder}/triangle.wasm`, await triangleModule());
  return (...words) => spawnSync(process.execPath, ["tappet.js", ...words], { cwd: folder, encoding: "utf8" });
}
