import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { prepareHostFolder } from "../hosts/prepare.ts";
import { openPage } from "./chromium.ts";

const FOLDER = ".build/browser/hosts";
await prepareHostFolder(FOLDER);

// The page's own script runs the tests: code that a debugger evaluates may be exempt from the policy.
const PAGE = '<!doctype html><link rel="icon" href="/page.js"><script type="module" src="/page.js"></script>';
const PAGE_SCRIPT = `import * as tappet from "./index.js";
import * as wasm from "./wasm.js";
import { checkMainJob } from "./main-job.js";
const host = JSON.parse(new URLSearchParams(location.search).get("host"));
const output = document.createElement("output");
output.textContent = JSON.stringify(await checkMainJob(tappet, wasm, host));
document.body.append(output);`;

const server = createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  if (searchParams.get("policy")) response.setHeader("content-security-policy", searchParams.get("policy"));
  response.setHeader("content-type", `text/${pathname === "/" ? "html" : "javascript"}; charset=utf-8`);
  if (pathname === "/") response.end(PAGE);
  else response.end(pathname === "/page.js" ? PAGE_SCRIPT : await readFile(FOLDER + pathname).catch(() => ""));
});
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close().closeAllConnections());

for (const [policy, host] of [
  ["", { generatesCode: true, hasWasm: true }],
  ["default-src 'self'", { generatesCode: false, hasWasm: false }],
  ["default-src 'self'; script-src 'self' 'wasm-unsafe-eval'", { generatesCode: false, hasWasm: true }],
]) {
  test(`the main job works in Chromium under ${policy || "no policy"}`, async () => {
    const query = new URLSearchParams({ policy, host: JSON.stringify(host) });
    const { page } = await openPage(`http://127.0.0.1:${server.address().port}/?${query}`);
    const { passed, failures } = JSON.parse(await page.locator("output").textContent());
    assert.deepEqual(failures, []);
    assert.ok(passed > 0);
    await page.close();
  });
}
