// Libraries as published on npm, each bundled with a job from ../libraries.
import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { BUILD_FOLDER } from "../measure.ts";
import { type Program, type Suite, scaled } from "../task.ts";

/** Makes a script whose global `job` has the entry's exports, and whose global `documents` has `texts`. Gives its path. */
export async function bundleJob(entry: string, name: string, texts: readonly string[] = []): Promise<string> {
  const outfile = `${BUILD_FOLDER}/${name}.js`;
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    format: "iife",
    globalName: "job",
    platform: "browser",
    target: "es2022",
    define: { "process.env.NODE_ENV": '"production"' },
    footer: { js: `var documents = ${JSON.stringify(texts)};` },
    logLevel: "warning",
  });
  return outfile;
}

/** `documents` are files of the development dependencies, which the job takes as its input. */
function library(name: string, rounds: number, documents: readonly string[] = []): Program {
  return {
    name,
    async prepare(scale, isWarm) {
      const texts = documents.map((path) => readFileSync(`node_modules/${path}`, "utf8"));
      const outfile = await bundleJob(`bench/libraries/${name}.ts`, name, texts);
      const count = scaled(rounds, scale);
      const roundsFrom = (first: number): string =>
        `Array.from({ length: ${count} }, (_, round) => job.run(${first} + round, documents)).join()`;
      if (isWarm) return { kind: "program", files: [outfile], warmUp: roundsFrom(0), call: roundsFrom(count) };
      return { kind: "program", files: [outfile], call: roundsFrom(0) };
    },
  };
}

const MARKDOWN = ["commander/Readme.md", "acorn/CHANGELOG.md", "handlebars/release-notes.md", "yaml/README.md"];

export const LIBRARIES: Suite = {
  name: "libraries",
  repeats: 1,
  comparesInterpreter: true,
  hasMean: true,
  programs: [
    library("acorn", 9, ["acorn/dist/acorn.js", "marked/lib/marked.umd.js", "commander/lib/command.js"]),
    library("lodash", 50),
    library("marked", 8, MARKDOWN),
    library("zod", 60),
    library("handlebars", 60),
    library("date-fns", 50),
    library("pako", 6, ["acorn/dist/acorn.js", "commander/Readme.md"]),
    library("immer", 40),
  ],
};
