// What each of the runtime's shortcuts does to the engine's state, step by step.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openEnumerator } from "../../src/interpreter/enumeration.ts";
import { RUNTIME_PATHS } from "../../src/runtime/agent.ts";
import { ElementsKind } from "../../src/runtime/shape.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { globalOf, watched } from "./harness.ts";

const covered = new Set();

/** Numbers things by first appearance, to show which are the same. */
function numbering() {
  const seen = [];
  return (thing) => (seen.includes(thing) ? seen.indexOf(thing) + 1 : seen.push(thing));
}

/** Each step is an expression, and what `describe` must say of its value. Only the path's own switch may change that. */
function goldenPath(path, setUp, describe, steps) {
  covered.add(path);
  const traceWithout = (disabledPasses) => {
    const { box } = watched({ compiler: { disabledPasses } });
    const { realm } = box[ISOLATE];
    const numberOf = numbering();
    box.evaluate(`var subject; ${setUp}; 0`);
    const states = steps.map(([source]) => {
      box.evaluate(`subject = (${source}); 0`);
      return describe(globalOf(box, "subject"), numberOf, realm);
    });
    return { states, values: [box.evaluate("JSON.stringify(subject)"), box.usage.fuel] };
  };
  test(path, () => {
    const usual = traceWithout([]);
    assert.deepEqual(
      usual.states,
      steps.map(([, state]) => state),
    );
    for (const other of RUNTIME_PATHS) {
      const { states, values } = traceWithout([other]);
      assert.deepEqual(values, usual.values, other);
      assert.equal(states.join() !== usual.states.join(), other === path, other);
    }
  });
}

goldenPath(
  "for-in-cache",
  "var parent = {}, make = () => Object.assign(Object.create(parent), { a: 1, b: 2 })",
  (object, numberOf, realm) => {
    const { keys } = openEnumerator(realm, object);
    return `list ${numberOf(keys)}: ${keys}`;
  },
  [
    ["make()", "list 1: a,b"],
    ["make()", "list 1: a,b"],
    ["subject.c = 3, subject", "list 2: a,b,c"],
    ["parent.z = 4, make()", "list 3: a,b,z"],
    ["delete parent.z, make()", "list 1: a,b"],
    ["subject[0] = 5, subject", "list 4: 0,a,b"],
  ],
);

goldenPath(
  "access-cache",
  `var parent = { size: 0 }, read = (object) => object.size,
    kin = Array.from({ length: 8 }, (_, n) => ({ __proto__: parent, ["k" + n]: n })),
    readAll = (rounds) => { while (rounds-- > 0) kin.forEach(read); return kin.map(read) }`,
  (_, __, { agent: { accessCache } }) => {
    const { entries } = accessCache.loads;
    return `${entries.filter(({ shape, key }) => shape !== null && key === "size").length} of ${entries.length}`;
  },
  [
    ["readAll(1)", "1 of 1"],
    // The instruction keeps three of them to itself.
    ["readAll(100)", "5 of 1024"],
    ["delete parent.size", "0 of 1024"],
    ["readAll(1)", "8 of 1024"],
  ],
);

goldenPath(
  "dictionary-sharing",
  `var fill = (count) => { const table = {}; for (let n = 0; n < count; n++) table["k" + n] = n; return table },
    read = (table) => (table.k3, table)`,
  ({ shape }, numberOf) => (shape.dictionary === null ? `shape ${numberOf(shape)}` : "dictionary"),
  [
    ["fill(40)", "dictionary"],
    ["read(subject)", "shape 1"],
    ["read(fill(40))", "shape 1"],
    ["read(fill(200))", "dictionary"],
    ["eval(Object.keys(subject).map((key) => 'subject.' + key).join()), subject", "shape 2"],
  ],
);

goldenPath(
  "array-origins",
  "var make = () => [], other = () => []",
  ({ shape }) => (shape.elementsKind === ElementsKind.Double ? "doubles" : "tagged"),
  [
    ["make()", "tagged"],
    ["subject.push(0.5), subject", "doubles"],
    ["make()", "doubles"],
    ["other()", "tagged"],
    ["make().push('text'), make()", "tagged"],
    ["subject.push(0.5), subject", "tagged"],
  ],
);

goldenPath(
  "code-cache",
  "var make = (body) => Function(body)",
  ({ data }, numberOf) => `bytecode ${numberOf(data.template)}, feedback ${numberOf(data)}`,
  [
    ["make('return 1')", "bytecode 1, feedback 2"],
    ["make('return 1')", "bytecode 3, feedback 4"],
    ["make('return 1')", "bytecode 3, feedback 4"],
    ["make('return 2')", "bytecode 5, feedback 6"],
    ["make('return 1')", "bytecode 3, feedback 4"],
  ],
);

test("each of the runtime's paths has a golden", () => {
  assert.deepEqual([...covered].sort(), RUNTIME_PATHS.toSorted());
});
