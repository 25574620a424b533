import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { Lexer, walkTokens } from "marked";
import { triangleModule } from "../inspector/programs.ts";
import { installPackage } from "./install.ts";

const FOLDER = ".build/test/manual/project";
installPackage(FOLDER);
writeFileSync(`${FOLDER}/program.wasm`, await triangleModule());

const { scripts } = JSON.parse(readFileSync("package.json", "utf8"));
const pages = [".", "docs"].flatMap((folder) =>
  readdirSync(folder)
    .filter((file) => file.endsWith(".md"))
    .map((file) => join(folder, file)),
);

/** A block that imports the package is a whole program. A `text` block right after it is what it prints. */
function examplesOf(blocks) {
  return blocks.flatMap(({ lang, text }, index) => {
    if (!["js", "ts"].includes(lang) || !/^import .* from "tappet(?:\/\w+)?"/m.test(text)) return [];
    const next = blocks[index + 1];
    return { source: text, loader: lang, shown: next?.lang === "text" ? `${next.text}\n` : null };
  });
}

for (const page of pages) {
  const text = readFileSync(page, "utf8");
  const tokens = Lexer.lex(text);

  for (const [index, { source, loader, shown }] of examplesOf(
    tokens.filter(({ type }) => type !== "space"),
  ).entries()) {
    test(`example ${index + 1} of ${page} ${shown === null ? "runs" : "prints what the page shows"}`, async () => {
      writeFileSync(`${FOLDER}/example.js`, loader === "js" ? source : transformSync(source, { loader }).code);
      const env = { ...process.env, FORCE_COLOR: "0" };
      const { stdout } = await promisify(execFile)(process.execPath, ["example.js"], { cwd: FOLDER, env });
      if (shown !== null) assert.equal(stdout, shown);
    });
  }

  test(`the links and the npm scripts in ${page} exist`, () => {
    const missing = [...text.matchAll(/npm run (?:-s )?(\w[\w:-]*\w)/g)]
      .map(([, name]) => name)
      .filter((name) => !(name in scripts));
    walkTokens(tokens, ({ href }) => {
      if (href === undefined || /^(?:\w+:|#)/.test(href)) return;
      if (!existsSync(join(dirname(page), href.split("#")[0]))) missing.push(href);
    });
    assert.deepEqual(missing, []);
  });
}
