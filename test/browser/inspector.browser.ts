import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { prepareCommand } from "../inspector/command.ts";
import { MARKUP } from "../inspector/programs.ts";
import { openPage, photograph } from "./chromium.ts";

const FOLDER = ".build/browser/reports";
const tappet = await prepareCommand(FOLDER);

function openReport(...words) {
  assert.equal(tappet("inspect", ...words, "-o", "report.html").status, 0);
  return openPage(pathToFileURL(`${FOLDER}/report.html`).href);
}

async function textOf(page, selector) {
  return (await page.locator(selector).allTextContents()).join("\n");
}

test("a deoptimization leads to its line in every view", async () => {
  const { page, faults } = await openReport("shapes.ts");
  await page.locator(".event.deoptimized", { hasText: "wrong-shape" }).first().click();
  assert.match(await textOf(page, ".source .related"), /^2 +return shape\.width/);
  assert.match(await textOf(page, ".bytecode .exact"), /<width>.*\{width, height\}/);
  assert.match(await textOf(page, ".graph .exact"), /CheckShape/);
  assert.notEqual(await textOf(page, ".emitted .exact"), "");
  assert.deepEqual(await photograph(page, "inspector"), []);

  await page.locator(".source .row", { hasText: "return sum" }).click();
  assert.match(await textOf(page, ".graph .related"), /Return/);
  assert.doesNotMatch(await textOf(page, ".graph .related"), /Mul/);

  assert.ok((await textOf(page, ".source")).includes(MARKUP));
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual([await page.title(), faults], ["shapes.ts · Tappet inspector", []]);
});

test("each pass is drawn with what it changed, and no two blocks overlap", async () => {
  const { page, faults } = await openReport("shapes.ts");
  await page.locator(".event.compiled", { hasText: "total" }).last().click();
  await page.getByRole("button", { name: /^build/ }).click();
  assert.equal(await page.locator(".graph .row:is(.added, .changed, .removed)").count(), 0);
  assert.ok((await page.locator(".graph .edge.backward").count()) > 0);
  const boxes = await Promise.all((await page.locator(".block").all()).map((block) => block.boundingBox()));
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  assert.ok(boxes.length > 2 && boxes.every((a) => boxes.every((b) => a === b || !overlap(a, b))));

  const badge = page.locator(".pass .count.removed").first();
  await badge.click();
  assert.equal(await badge.textContent(), `−${await page.locator(".graph .row.removed").count()}`);
  assert.doesNotMatch(await textOf(page, ".canvas"), /FrameState/);
  await page.getByLabel("Frame states").check();
  assert.match(await textOf(page, ".canvas"), /FrameState/);
  assert.deepEqual(faults, []);
});

test("a WebAssembly instruction leads to its node and its code", async () => {
  const { page, faults } = await openReport("triangle.wasm");
  await page.getByLabel("Compilation").selectOption({ label: "#0 triangle, function 0" });
  await page.locator(".source .row", { hasText: "i32.add" }).click();
  assert.match(await textOf(page, ".graph .exact"), /Add/);
  assert.match(await textOf(page, ".emitted .exact"), /\+/);
  assert.deepEqual([await photograph(page, "inspector-wasm"), faults], [[], []]);
});

test("a report with nothing in it says why", async () => {
  const { page } = await openReport("shapes.ts", "--tier", "interpreter");
  assert.match(await page.locator(".empty").textContent(), /^Nothing was compiled/);
});
