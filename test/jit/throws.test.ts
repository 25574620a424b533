// Functions that leave only by throwing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, TIERS, watched } from "./harness.ts";

/** `Reflect.apply` keeps `f` from being inlined into the handler. */
const CATCH_ALL = `Array.from({ length: 60 }, (_, n) => {
  try { return ["returned", Reflect.apply(f, null, [n])] } catch (thrown) { return ["threw", thrown] } })`;

const THROWERS = {
  "any value": "function f(n) { throw [undefined, null, 0, false, { n }][n % 5] }",
  "from several places": "function f(n) { if (n & 1) throw n; if (n & 2) throw -n; throw `${n}` }",
  "from inside loops": "function f(n) { for (let i = 0; ; i++) for (const j of [1, 2]) if (i * j > n) throw [i, j] }",
  "through a finally": "let runs = 0; function f(n) { try { throw n } finally { if (++runs % 3 === 0) throw runs } }",
  "after catching": "function f(n) { try { null.x } catch ({ name }) { throw name + n } }",
  "until it returns": "function f(n) { if (n < 50) throw n; return n }",
};

for (const [name, source] of Object.entries(THROWERS)) {
  test(`a function always throws: ${name}`, () => assertSameAsNode(`${source}; ${CATCH_ALL}`));
}

test("only a function that never returns goes round a loop to throw", () => {
  const textOf = (source) => {
    const { box, take } = watched({ compiler: IMPATIENT });
    box.evaluate(`${source}; ${CATCH_ALL}`);
    return take("compiled").find(({ name }) => name === "f").text;
  };
  assert.match(textOf("function f(n) { throw n }"), /continue leaving/);
  assert.doesNotMatch(textOf("function f(n) { if (n & 1) throw n; return n }"), /continue leaving/);
});

test("a thrown value that is no error keeps the place of its throw", () => {
  for (const tier of TIERS) {
    const { box } = watched({ tier, compiler: IMPATIENT });
    box.evaluate(`function f(n) {\n\n  throw n }; ${CATCH_ALL}`);
    assert.throws(() => box.evaluate("f(7)"), { line: 3, column: 3 }, tier);
  }
});
