// Builds the playground as a static page, and serves it on this machine alone. `--port 0` picks a free port.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { context } from "esbuild";
import { BUNDLE_OPTIONS } from "./bundle.ts";
import { licensesOf } from "./licenses.ts";

const FOLDER = ".build/playground";
const HOST = "127.0.0.1";

const { values } = parseArgs({ options: { port: { type: "string" } } });
const builder = await context({
  ...BUNDLE_OPTIONS,
  platform: "browser",
  target: "es2023",
  entryPoints: ["index.html", "style.css", "main.ts", "worker.ts"].map((file) => `playground/${file}`),
  loader: { ".html": "copy" },
  outdir: FOLDER,
  metafile: true,
});
const { metafile } = await builder.rebuild();
writeFileSync(`${FOLDER}/LICENSES.md`, licensesOf(Object.keys(metafile.inputs)));
const { port } = await builder.serve({ host: HOST, port: values.port === undefined ? undefined : Number(values.port) });
console.log(`The playground is at http://${HOST}:${port}/, and its files are in ${FOLDER}. Ctrl-C stops it.`);
