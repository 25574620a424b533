import { rmSync } from "node:fs";
import { buildCode } from "./build-code.ts";
import { buildTypes } from "./build-types.ts";

rmSync("dist", { recursive: true, force: true });
// A profile needs the names of functions.
await buildCode("dist", process.argv.includes("--readable"));
if (!process.argv.includes("--no-types")) buildTypes("dist/types");
