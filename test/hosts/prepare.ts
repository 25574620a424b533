import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { copyPackage } from "../built-package.ts";

const PROGRAM = `import * as tappet from "./index.js";
import * as wasm from "./wasm.js";
import { checkMainJob } from "./main-job.js";

const { passed, failures } = await checkMainJob(tappet, wasm, JSON.parse(process.argv[2]));
console.log([...failures, "passed " + passed + " of " + (passed + failures.length)].join("\\n"));
`;

/** Fills a folder with the built package, the tests, and `check.js`, which runs them in a host that has `process`. */
export async function prepareHostFolder(folder) {
  copyPackage(folder);
  await build({ entryPoints: ["test/hosts/main-job.ts"], outdir: folder, format: "esm" });
  writeFileSync(`${folder}/check.js`, PROGRAM);
}
