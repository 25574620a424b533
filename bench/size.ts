// Prints what each entry adds to a user's bundle.
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "../scripts/bundle.ts";

const ENTRIES = { tappet: "src/index.ts", "tappet/wasm": "src/wasm.ts" };

function kilobytes(bytes: Uint8Array): string {
  return `${Math.round(bytes.length / 1000)} kB`;
}

for (const [name, entry] of Object.entries(ENTRIES)) {
  const { outputFiles } = await build({ ...BUNDLE_OPTIONS, entryPoints: [entry], minify: true, write: false });
  const [{ contents }] = outputFiles;
  console.log(`${name}: ${kilobytes(contents)} minified, ${kilobytes(gzipSync(contents))} gzipped`);
}
