// Bundles one program that imports the engine's source, and runs it: `exec.ts [node flags] FILE [arguments]`.
import { spawnSync } from "node:child_process";
import { parse } from "node:path";
import { bundleProgram } from "./bundle.ts";

const words = process.argv.slice(2);
const entryIndex = words.findIndex((word) => !word.startsWith("-"));
const entry = words[entryIndex];
if (entry === undefined) throw new Error("Usage: exec.ts [node flags] FILE [arguments]");

const { dir, name } = parse(entry);
const outfile = `.build/exec/${`${dir}/${name}`.replaceAll(/\W+/g, "-")}.js`;
await bundleProgram(entry, outfile);
const nodeWords = [...words.slice(0, entryIndex), outfile, ...words.slice(entryIndex + 1)];
process.exitCode = spawnSync(process.execPath, nodeWords, { stdio: "inherit" }).status ?? 1;
