import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "../../scripts/bundle.ts";
import { Sandbox } from "../../src/index.ts";
import { prepareHostFolder } from "./prepare.ts";

const FOLDER = ".build/test/hosts/dist";
await prepareHostFolder(FOLDER);

const OPEN = { generatesCode: true, hasWasm: true };
const HOSTS = [
  ["Node", [process.execPath], OPEN],
  [
    "Node without code generation",
    [process.execPath, "--disallow-code-generation-from-strings"],
    { ...OPEN, generatesCode: false },
  ],
  [
    "Node without WebAssembly",
    [process.execPath, "--import", "data:text/javascript,delete globalThis.WebAssembly"],
    { ...OPEN, hasWasm: false },
  ],
  // Such as TAPPET_HOSTS="bun,deno run --allow-read".
  ...(process.env.TAPPET_HOSTS?.split(",") ?? []).map((command) => [command, command.split(" "), OPEN]),
];

for (const [name, [command, ...flags], host] of HOSTS) {
  test(`the main job works in ${name}`, async () => {
    const { stdout } = await promisify(execFile)(command, [...flags, `${FOLDER}/check.js`, JSON.stringify(host)]);
    assert.match(stdout, /^passed ([1-9]\d*) of \1\n$/);
  });
}

test("the minified package keeps its public names", async () => {
  for (const entry of ["index", "wasm", "pool"]) {
    const exported = await import(pathToFileURL(`${FOLDER}/${entry}.js`).href);
    for (const [name, value] of Object.entries(exported)) assert.equal(value.name, name);
  }
});

test("every built-in of the package can be made at first use, as it is from source", async () => {
  const walk = `const seen = new Set([globalThis, function* () {}, async function* () {}, [].values(), "".matchAll(/a/g)]);
    const keys = [];
    for (const object of seen) {
      seen.add(Object.getPrototypeOf(object) ?? object);
      for (const key of Reflect.ownKeys(object)) {
        const { value } = Object.getOwnPropertyDescriptor(object, key);
        keys.push(String(key));
        if (Object(value) === value) seen.add(value);
      }
    }
    keys`;
  const built = await import(pathToFileURL(`${FOLDER}/index.js`).href);
  const keys = new built.Sandbox().evaluate(walk);
  assert.ok(keys.includes("getFloat64"));
  assert.deepEqual(keys, new Sandbox().evaluate(walk));
});

test("the source map leads from deferred code back to its file", () => {
  const file = `${FOLDER}/pool-worker.js`;
  const before = readFileSync(file, "utf8").split('"Boolean.prototype.valueOf"')[0].split("\n");
  const map = new SourceMap(JSON.parse(readFileSync(`${file}.map`, "utf8")));
  assert.match(map.findEntry(before.length - 1, before.at(-1).length).originalSource, /src\/builtins\/boolean\.ts$/);
});

test("the engine's entries load nothing of Node, the pool, the command or the inspector", async () => {
  const entryPoints = ["src/index.ts", "src/wasm.ts"];
  const { metafile } = await build({ ...BUNDLE_OPTIONS, entryPoints, outdir: FOLDER, write: false, metafile: true });
  assert.deepEqual(
    Object.keys(metafile.inputs).filter((file) => /^src\/(?:pool|cli|inspector)\//.test(file)),
    [],
  );
  assert.deepEqual(
    Object.values(metafile.outputs).flatMap(({ imports }) => imports),
    [],
  );
});
