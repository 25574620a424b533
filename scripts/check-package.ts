// Installs the package in an empty folder, from a packed archive and from a git URL, and uses it as a newcomer would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const USE = `import { GuestError, run } from "tappet";
import { Pool } from "tappet/pool";
import { createWebAssembly } from "tappet/wasm";

const pool = new Pool({ workers: 1 });
const fault = await pool.run("null.x").catch((error) => error);
await pool.close();
const isValid = createWebAssembly().validate(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]));
console.log([await run("6 * 7"), fault instanceof GuestError, isValid].join());
`;
const MISUSE = `// @ts-expect-error: only the project's own tools have this option
await run("1", { compiler: {} });
// @ts-expect-error: there is no such limit
new Pool({ limits: { cpu: 1 } });
`;
const COMPILER = resolve("node_modules/typescript/bin/tsc");

function run(cwd: string, command: string, ...words: string[]): string {
  return execFileSync(command, words, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function checkInstall(folder: string, from: string): void {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", "--loglevel=error", from);
  const installed = readdirSync(join(folder, "node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(installed, ["tappet"]);
  assert.ok(existsSync(join(folder, "node_modules/tappet/dist/LICENSES.md")));

  writeFileSync(join(folder, "a.ts"), "const answer: number = 6 * 7;\nconsole.log(answer);\n");
  assert.equal(run(folder, "npx", "--no", "tappet", "run", "a.ts"), "42\n");
  writeFileSync(join(folder, "use.js"), USE);
  assert.equal(run(folder, process.execPath, "use.js"), "42,true,true\n");
  writeFileSync(join(folder, "use.ts"), USE + MISUSE);
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  execFileSync(process.execPath, [COMPILER, ...flags, "use.ts"], { cwd: folder, stdio: "inherit" });
  console.log(`Installed and used ${from}`);
}

/** A repository of the files as they are now, so that changes not yet committed are checked too. */
function createRepository(folder: string): string {
  const files = run(".", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files) if (existsSync(file)) cpSync(file, join(folder, file));
  run(folder, "git", "init", "--quiet");
  run(folder, "git", "add", "--all");
  run(folder, "git", "-c", "user.name=Tappet", "-c", "user.email=tappet@localhost", "commit", "--quiet", "-m", "Copy");
  return `git+${pathToFileURL(folder)}`;
}

const scratch = mkdtempSync(join(tmpdir(), "tappet-package-"));
try {
  run(".", "npm", "pack", "--loglevel=error", "--pack-destination", scratch);
  checkInstall(join(scratch, "from-archive"), join(scratch, readdirSync(scratch)[0]));
  checkInstall(join(scratch, "from-git"), createRepository(join(scratch, "repository")));
} finally {
  rmSync(scratch, { recursive: true });
}
