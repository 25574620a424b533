import assert from "node:assert/strict";
import { test } from "node:test";
import { LimitError, Sandbox } from "../../src/index.ts";
import { recordOf } from "../../src/jit/function-record.ts";
import { globalOf, IMPATIENT, watched } from "./harness.ts";

const HEAT = "for (let n = 0; n < 200; n++) f(n);";

/** Runs `source`, makes its `f` hot, and says whether that got another sandbox's code. */
function heat(source, options = {}) {
  const { box } = watched({ compiler: IMPATIENT, ...options });
  box.evaluate(source);
  box.evaluate(HEAT);
  return { box, isShared: isShared(box) };
}

function isShared(box) {
  const [code] = recordOf(globalOf(box, "f").data).codes.values();
  return code.isShared;
}

test("sandboxes that share code keep their own values, names and prototypes", () => {
  const program = (word) => `var tally = { calls: 0 };
    class Greeter { greet() { return "${word}" } }
    var greeter = new Greeter();
    function f(n) { tally.calls++; return { ${word}: greeter.greet() + n } }`;
  const [first, second] = [heat(program("hello")), heat(program("hallo"))];
  assert.deepEqual([first.isShared, second.isShared], [false, true]);
  first.box.evaluate("Greeter.prototype.greet = () => 'bye'; f(0)");
  assert.deepEqual(first.box.evaluate("[f(1), tally.calls]"), [{ hello: "bye1" }, 202]);
  assert.deepEqual(second.box.evaluate("[f(1), tally.calls]"), [{ hallo: "hallo1" }, 201]);
});

test("code is shared whatever was compiled before it, and each sandbox has its own traces and limits", () => {
  const program = `var steps = [JSON.parse, String]; function f(n) { return steps[n < 0 ? 0 : 1](n < 0 ? "{" : n) + steps[0](n) }`;
  const first = heat(`${program}; f(1)`);
  const second = heat(`function other(n) { return JSON.parse(n) }
    for (let n = 0; n < 200; n++) other(n);
    ${program}; f(1)`);
  assert.deepEqual([first.isShared, second.isShared], [false, true]);
  const placeOfFault = ({ box }) =>
    box.evaluate("try { f(NaN) } catch ({ stack }) { /at f .*:(\\d+):/.exec(stack)[1] }");
  assert.deepEqual([first, second].map(placeOfFault), ["1", "3"]);
  assert.throws(() => second.box.evaluate("for (;;) f(1)", { limits: { cpuMs: 20 } }), LimitError);
  assert.equal(first.box.evaluate("f(2)"), "22");
});

test("one text is not shared between kinds of array that the host tells apart", () => {
  const program = (kind) => `const cells = new ${kind}(256); function f(n) { return cells[n & 255] + 17 }`;
  const kinds = ["Int8Array", "Int16Array", "Int8Array"];
  assert.deepEqual(
    kinds.map((kind) => heat(program(kind)).isShared),
    [false, false, true],
  );
});

test("a sandbox does not share with itself, nor with the switch off", () => {
  const program = "function f(n) { return n * 4711 }";
  const { box } = heat(program);
  box.evaluate(`${program} /* again */`);
  box.evaluate(HEAT);
  assert.equal(isShared(box), false);
  assert.equal(heat(program, { compiler: { ...IMPATIENT, disabledPasses: ["shared-code"] } }).isShared, false);
  assert.equal(heat(program).isShared, true);
});

/** With the default thresholds, which heed other sandboxes. */
const USUAL = { compiler: { patience: undefined } };

test("a large program is compiled sooner once its code proves to be shared", () => {
  const callsUntilCompiled = (options) => {
    const { box, names } = watched(options);
    box.evaluate(`${Array.from({ length: 200 }, (_, n) => `(() => ${n})();`).join("")}
      function first(n) { return n * 31 } function second(n) { return n * 37 }
      var callAll = (callee, count) => Array(count).fill(1).map(callee.bind(null)).length`);
    box.evaluate("callAll(first, 50_000)");
    assert.ok(names("compiled").includes("first"));
    let calls = 0;
    while (!names("compiled").includes("second")) calls += box.evaluate("callAll(second, 200)");
    return calls;
  };
  const [alone, repeated] = [callsUntilCompiled(USUAL), callsUntilCompiled(USUAL)];
  assert.ok(2 * repeated < alone, `${repeated}, ${alone}`);
  assert.equal(callsUntilCompiled({}), alone);
});

test("a sandbox that runs for long gets code of its own", () => {
  // A loop's turn costs its whole body's fuel, whatever it skips.
  const program = `function f(n) { return n * 41 }
    function spend(turns) { for (let n = 0; n < turns; n++) if (n < 0) { ${"spend(n);".repeat(1000)} } }`;
  heat(program);
  const { box } = watched(USUAL);
  const use = () => box.evaluate("Array(50_000).fill(1).map(f.bind(null))[0]");
  box.evaluate(program);
  assert.deepEqual([use(), isShared(box)], [41, true]);
  while (box.usage.fuel < 2 ** 32) box.evaluate("spend(100_000)");
  assert.deepEqual([use(), isShared(box)], [41, false]);
});

test("once many sandboxes have had hot code, a brief one stays interpreted, unless runs must repeat", () => {
  const compilations = (count, options) => {
    const box = new Sandbox(options);
    box.evaluate(`function f(n) { return n + 1 } for (let n = 0; n < ${count}; n++) f(n)`);
    return box.usage.optimized;
  };
  const brief = Array.from({ length: 20 }, () => compilations(12_000) > 0);
  assert.deepEqual([brief[0], brief.at(-1)], [true, false]);
  assert.ok(compilations(50_000) > 0);
  assert.ok(compilations(12_000, { deterministic: true }) > 0);
});
