// Fails when a file under src/ imports from a layer above its own, or imports a `node:` module where none may be.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { parse } from "@babel/parser";

/** A layer may import itself and those before it. Files directly in src/ are entries, and come last. */
const LAYERS = [
  "process",
  "limits",
  "syntax",
  "bytecode",
  "regexp",
  "runtime",
  "builtins",
  "interpreter",
  "ir",
  "opt",
  "emit",
  "jit",
  "wasm",
  "sandbox",
  "inspector",
  "pool",
  "cli",
];
const MAY_IMPORT_NODE = new Set(["pool", "cli"]);
/** These serve both front ends, so they must know neither. */
const LANGUAGE_NEUTRAL = new Set(["ir", "opt", "emit"]);
const FRONT_END = new Set(["syntax", "bytecode", "interpreter"]);

function layerOf(file: string): string {
  const [first = "", ...rest] = file.split(sep);
  return rest.length === 0 ? "" : first;
}

function rank(layer: string): number {
  return layer === "" ? LAYERS.length : LAYERS.indexOf(layer);
}

function faultOf(file: string, specifier: string): string | null {
  const layer = layerOf(file);
  if (rank(layer) < 0) return `the folder ${layer} is not a known layer`;
  if (specifier.startsWith("node:")) return MAY_IMPORT_NODE.has(layer) ? null : "only pool and cli may use Node";
  if (!specifier.startsWith(".") || specifier.endsWith(".json")) return null;
  const target = layerOf(join(dirname(file), specifier));
  if (rank(target) > rank(layer)) return `${layer} is below ${target || "the entries"}`;
  if (LANGUAGE_NEUTRAL.has(layer) && FRONT_END.has(target)) return `${layer} must not know ${target}`;
  return null;
}

for (const file of readdirSync("src", { recursive: true, encoding: "utf8" })) {
  if (!file.endsWith(".ts")) continue;
  const { program } = parse(readFileSync(join("src", file), "utf8"), { sourceType: "module", plugins: ["typescript"] });
  for (const statement of program.body) {
    const specifier = "source" in statement ? statement.source?.value : undefined;
    const fault = specifier === undefined ? null : faultOf(file, specifier);
    if (fault === null) continue;
    console.error(`src/${file} imports ${specifier}: ${fault}`);
    process.exitCode = 1;
  }
}
