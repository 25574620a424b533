import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { BUNDLE_OPTIONS } from "./bundle.ts";
import { BROWSER_OPTIONS } from "./bundled-text.ts";
import { enclose } from "./enclose.ts";
import { guardPatterns } from "./guard-patterns.ts";
import { licensesOf } from "./licenses.ts";
import { minifyFile } from "./minify.ts";

const LIMIT_ERROR = "limit-error";

/** The entries of one group share chunks. The host cannot fold what a chunk imports, so each engine is kept whole. */
const GROUPS: Record<string, string>[] = [
  { [LIMIT_ERROR]: `src/limits/${LIMIT_ERROR}.ts` },
  { index: "src/index.ts", pool: "src/pool.ts" },
  { wasm: "src/wasm.ts" },
  { "pool-worker": "src/pool/worker.ts" },
  { cli: "src/cli/main.ts" },
];

/** So that a `LimitError` from any entry is of the same class. */
const SHARED_LIMIT_ERROR: Plugin = {
  name: "shared-limit-error",
  setup({ onResolve }) {
    onResolve({ filter: /\/limit-error\.ts$/ }, ({ kind }) =>
      kind === "entry-point" ? undefined : { path: `./${LIMIT_ERROR}.js`, external: true },
    );
  },
};

/** Writes the package's JavaScript, and the licences of what it bundles. */
export async function buildCode(outdir: string, isReadable = false): Promise<void> {
  const results = await Promise.all(
    GROUPS.map((entryPoints) => {
      const splitting = Object.keys(entryPoints).length > 1;
      const plugins = [...BUNDLE_OPTIONS.plugins, SHARED_LIMIT_ERROR];
      const maps = { sourcemap: "external", sourcesContent: false } as const;
      return build({ ...BUNDLE_OPTIONS, ...maps, plugins, entryPoints, outdir, splitting, metafile: true });
    }),
  );
  const outputs = results.flatMap(({ metafile }) => Object.keys(metafile.outputs));
  const scripts = outputs.filter((file) => file.endsWith(".js"));
  for (const file of scripts) writeFileSync(file, guardPatterns(readFileSync(file, "utf8")));
  if (isReadable) for (const file of scripts) writeFileSync(file, enclose(readFileSync(file, "utf8")));
  else await Promise.all(scripts.map(minifyFile));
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
