import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { openPage, photograph } from "./chromium.ts";

const words = ["--import", "tsx", "scripts/playground.ts", "--port", "0"];
const server = spawn(process.execPath, words, { stdio: ["ignore", "pipe", "pipe"] });
// Not inherited: the server's bundler can outlive it, and the runner would wait for as long as that holds the stream.
server.stderr.pipe(process.stderr);
after(() => {
  server.kill();
  server.stderr.destroy();
});
const { value: greeting } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
const { page, faults } = await openPage(/http:\S+\//.exec(greeting)[0]);

const consoleLines = () => page.locator("#console > div").allTextContents();

async function run() {
  await page.getByRole("button", { name: "Run" }).click();
  await page.locator("#run:enabled").waitFor();
  return consoleLines();
}

async function runExample(title) {
  await page.getByLabel("Example").selectOption(title);
  return run();
}

async function runText(source) {
  await page.getByLabel("Program").fill(source);
  return run();
}

test("the first example runs, with its usage and the inspector's views", async () => {
  await page.getByLabel("Time, ms").fill("");
  assert.deepEqual(await run(), ["A short walk ends at Vector { x: 9, y: 10 }", "Vector { x: 3000000, y: 3000000 }"]);
  assert.match(await page.locator("#usage").textContent(), /Fuel[1-9][\d,]+Compilations[1-9]/);
  assert.deepEqual(await photograph(page, "playground"), []);
  await page.getByRole("button", { name: "Compiler" }).click();
  await page.locator(".event.inlined", { hasText: "walk" }).first().click();
  assert.match((await page.locator(".source .related").allTextContents()).join(), /position\.plus/);
  assert.deepEqual(await photograph(page, "playground-compiler"), []);
});

test("the other examples do what they say", async () => {
  assert.deepEqual(await runExample("Deoptimization"), ["9901"]);
  assert.match(await page.locator("#summary").textContent(), /[1-9]\d* deoptimization/);
  assert.deepEqual(await runExample("Promises and timers"), ["one", "two", "three", "hare"]);
  assert.deepEqual(await runExample("A way out?"), ["The guest's own: true", "[]"]);
  await page.getByLabel("Memory, MiB").fill("8");
  assert.match((await runExample("A memory hog"))[0], /^LimitError: .*memory/i);
});

test("Stop ends an endless loop, and so does a limit", async () => {
  await page.getByLabel("Example").selectOption("An endless loop");
  await page.getByLabel("Program").press("Control+Enter");
  await page.locator("#console", { hasText: "Spinning" }).waitFor();
  await page.getByRole("button", { name: "Stop" }).click();
  assert.equal(await page.getByRole("status").textContent(), "Stopped");
  await page.getByLabel("Fuel").fill("100000");
  assert.match((await run())[1], /^LimitError: .*fuel/i);
  await page.getByLabel("Fuel").fill("");
});

test("output stays text and stays bounded, and an error shows its place", async () => {
  const lines = await runText('for (let i = 0; i < 5000; i++) console.log("<img src=x>"); null.x');
  assert.deepEqual(
    [lines[0], lines[1000], lines.length],
    ["<img src=x>", "Only the first 1000 lines are shown.", 1002],
  );
  assert.match(lines[1001], /^TypeError: .*main\.ts:1:/s);
  assert.deepEqual(faults, []);
});
