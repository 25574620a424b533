import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "./bundle.ts";
import { BROWSER_OPTIONS } from "./bundled-text.ts";
import { licensesOf } from "./licenses.ts";

/** The entries of one group share chunks, so that an error from any of them is of the same class. */
const GROUPS: Record<string, string>[] = [
  { index: "src/index.ts", wasm: "src/wasm.ts", pool: "src/pool.ts" },
  { "pool-worker": "src/pool/worker.ts" },
  { cli: "src/cli/main.ts" },
];

/** Writes the package's JavaScript, and the licences of what it bundles. */
export async function buildCode(outdir: string): Promise<void> {
  const results = await Promise.all(
    GROUPS.map((entryPoints) => {
      const splitting = Object.keys(entryPoints).length > 1;
      return build({ ...BUNDLE_OPTIONS, entryPoints, outdir, splitting, metafile: true });
    }),
  );
  // The command holds the viewer as text, which hides what that bundles.
  const viewer = await build({
    ...BROWSER_OPTIONS,
    entryPoints: ["src/inspector/viewer/main.ts"],
    write: false,
    metafile: true,
  });
  const inputs = [...results, viewer].flatMap(({ metafile }) => Object.keys(metafile.inputs));
  writeFileSync(join(outdir, "LICENSES.md"), licensesOf(inputs));
}
