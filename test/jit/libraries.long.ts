// Published libraries do one short round of their benchmark's job.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { LIBRARIES } from "../../bench/suites/libraries.ts";
import { Script } from "../../src/index.ts";
import { TIERS, watched } from "./harness.ts";

const DOCUMENTS = { acorn: "commander/lib/option.js", marked: "acorn/README.md", pako: "yaml/README.md" };

for (const { name, prepare } of LIBRARIES.programs) {
  test(`${name} gives Node's output in every tier, for the same fuel`, async () => {
    const { files } = await prepare(1);
    const documents = name in DOCUMENTS ? [readFileSync(`node_modules/${DOCUMENTS[name]}`, "utf8")] : [];
    const source = `${readFileSync(files[0], "utf8")}\njob.run(1, ${JSON.stringify(documents)})`;
    const expected = runInNewContext(source);
    assert.ok(expected.length > 100);
    const script = new Script(source, { filename: `${name}.js` });
    const fuels = TIERS.map((tier) => {
      const { box, take } = watched({ tier, deterministic: true, compiler: { patience: 0.02 } });
      assert.equal(box.evaluate(script), expected, tier);
      assert.equal(take("compiled").length > 0, tier !== "interpreter", tier);
      return box.usage.fuel;
    });
    assert.deepEqual(fuels, [fuels[0], fuels[0], fuels[0]]);
  });
}
