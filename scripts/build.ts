import { rmSync } from "node:fs";
import { buildCode } from "./build-code.ts";
import { buildTypes } from "./build-types.ts";

rmSync("dist", { recursive: true, force: true });
await buildCode("dist");
if (!process.argv.includes("--no-types")) buildTypes("dist/types");
