import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { format } from "node:util";
import * as tappet from "../../src/index.ts";

const AsyncFunction = (async () => {}).constructor;

for (const page of ["docs/api.md", "docs/tools.md"]) {
  test(`the examples in ${page} print what it shows`, async () => {
    const text = readFileSync(page, "utf8");
    const examples = [...text.matchAll(/^```js\n(.*?)^```\n\n```text\n(.*?)^```/gms)];
    assert.equal(examples.length, text.match(/^```js$/gm).length);
    for (const [, source, shown] of examples) {
      let printed = "";
      const log = (...values) => {
        printed += `${format(...values)}\n`;
      };
      const body = source.replace(/^import (.*) from "tappet";/, "const $1 = tappet;");
      await new AsyncFunction("tappet", "console", body)(tappet, { log });
      assert.equal(printed, shown);
    }
  });
}
