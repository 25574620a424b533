// What a census must reach, and what it must leave usable.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../../src/index.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { globalOf, IMPATIENT, watched } from "../jit/harness.ts";
import { MIB, testInEveryTier } from "../sandbox/harness.ts";

const census = (box) => box[ISOLATE].realm.meter.census();

/** Code that is this far from the roots is reached after the table of objects that belong to its text. */
const BURY = "const bury = (value) => { for (let n = 0; n < 50; n++) value = [value]; return value };";

testInEveryTier("what `import.meta` holds counts as memory, wherever its module is held", async (create) => {
  const keeper = "export const keep = (value) => void (import.meta.kept ??= []).push(value)";
  const box = create({ modules: { keeper }, limits: { memoryBytes: 2 * MIB } });
  await box.run("globalThis.keep = (await import('keeper')).keep");
  assert.throws(() => box.evaluate("for (let n = 0; n < 200; n++) keep(new ArrayBuffer(1e5))"), { limit: "memory" });
});

testInEveryTier("a template's strings live while its code does, wherever that is held", (create) => {
  const box = create();
  box.evaluate(`${BURY} var buried = bury((0, eval)("() => ((strings) => strings)\`a\`"));
    var strings = () => buried.flat(99)[0]();
    var weak = new WeakRef(strings());
    0`);
  census(box);
  assert.equal(box.evaluate("weak.deref() === strings()"), true);
  census(box);
  census(box);
  assert.deepEqual(box.evaluate("[strings().raw, /a/.exec('ba').index]"), [["a"], 1]);
});

test("the keys of dead shapes go, also past a shape that has a variant", () => {
  const box = new Sandbox();
  box.evaluate(
    "var kept = { unusual: 1 }; void { ...kept, ['dead' + kept.unusual]: 2 }; Object.preventExtensions(kept)",
  );
  const keys = () => globalOf(box, "kept").shape.list.items.map(({ key }) => key);
  assert.deepEqual(keys(), ["unusual", "dead1"]);
  census(box);
  assert.deepEqual(keys(), ["unusual"]);
});

test("an object that a census did not see keeps its properties, and so do the others", () => {
  const makers = ["{ first: 1, second: 2 }", "Object.preventExtensions({ first: 1 })"];
  for (const maker of makers) {
    const box = new Sandbox();
    box.evaluate(`var seen = { first: 1 }, unseen = ${maker}`);
    const expected = box.evaluate("unseen");
    const variable = box[ISOLATE].realm.globalObject.shape.find("unseen");
    const { value } = variable;
    variable.value = undefined;
    census(box);
    variable.value = value;
    box.evaluate("seen.third = 3");
    census(box);
    assert.deepEqual(box.evaluate("[seen, unseen]"), [{ first: 1, third: 3 }, expected], maker);
  }
});

test("discarded code that is still running keeps the shapes that it allocates", () => {
  const { box, names } = watched({ compiler: IMPATIENT });
  const { arrayShape } = box[ISOLATE].realm;
  let variantCount = 0;
  box.set("census", () => {
    census(box);
    variantCount = arrayShape.variants.length;
  });
  box.evaluate(`var step = 1;
    function change(isLast) { if (isLast) { step = 2; census() } }
    function f(isLast) { const before = step; Reflect.apply(change, null, [isLast]); return [before + 0.5] }
    for (let n = 0; n < 200; n++) Reflect.apply(f, null, [false]);
    0`);
  assert.ok(names("compiled").includes("f"));
  assert.deepEqual(box.evaluate("f(true)"), [1.5]);
  assert.equal(variantCount, 2);
});

test("compiled code gives way to a guest that fits without it", () => {
  const source = `var functions = Array.from({ length: 40 }, (_, index) =>
      Function("o", "return " + "Math.max(o.a, String(o.b).length) + ".repeat(20) + index));
    var runAll = () => functions.reduce((sum, f) => sum + f({ a: 1, b: 22 }), 0);
    for (let n = 0; n < 150; n++) runAll();`;
  const interpreted = new Sandbox({ tier: "interpreter" });
  interpreted.evaluate(source);
  const { box, names } = watched({ compiler: { patience: 1e-4 } });
  box.evaluate(source);
  const codeBytes = census(box) - census(interpreted);
  assert.ok(codeBytes > MIB, `${codeBytes}`);
  names("discarded");

  const limits = { memoryBytes: census(box) + MIB };
  const holding = (bytes) => `new ArrayBuffer(${bytes}).byteLength && runAll()`;
  assert.throws(() => box.evaluate(holding(2 * MIB + codeBytes), { limits }), { limit: "memory" });
  assert.equal(names("discarded").length, 0);
  assert.equal(box.evaluate(holding(MIB + (codeBytes >> 1)), { limits }), 2380);
  const { length } = names("discarded");
  assert.ok(length > 10 && length < 30, `${length}`);
});
