// The passes on real graphs: each program gets hot, then breaks what its compiled code relied on.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../../src/index.ts";
import { printGraph } from "../../src/ir/text.ts";

const VECTOR = `class Vector {
  constructor(x, y) { this.x = x ? x : 0; this.y = y; }
  plus(other) { return new Vector(this.x + other.x, this.y + other.y); }
}`;

/** `warm` is a list of arguments. `gone` must not be in the code of `hot`, and is there without `pass`. */
const PROGRAMS = [
  {
    name: "temporary objects, rebuilt at an exit",
    pass: "escape-analysis",
    gone: /NewObject/,
    source: `${VECTOR}
      const log = { count: 0 };
      function hot(n, extra) {
        const sum = new Vector(n, 1).plus(new Vector(2, n));
        const pair = [sum, sum];
        log.count++;
        return extra.k + pair[0].x + (extra.k ? "" + (pair[0] === pair[1]) + (sum instanceof Vector) + sum.y : 0);
      }`,
    warm: "i, { k: 0 }",
    probe: "hot(5, { j: 1, k: 1 })",
  },
  {
    name: "a constructor's stores, with an exit among them",
    pass: "sink-allocations",
    gone: /AddSlot/,
    source: `const log = { count: 0 };
      function Pair(a, b) { this.a = a; log.count++; this.b = b.k; }
      function hot(a, b) { return new Pair(a, b); }`,
    warm: "i, { k: 0 }",
    probe: "JSON.stringify([hot(5, { j: 1, k: 1 }), log])",
  },
  {
    name: "a variable that an inlined closure changes",
    pass: "escape-analysis",
    gone: /NewScope|NewClosure/,
    source: `function hot(list) {
        let total = 0;
        const add = (value) => { total += value; };
        for (let at = 0; at < list.length; at++) add(list[at]);
        return total;
      }`,
    warm: "[i, 1]",
    probe: 'hot([1, 2, "x", 3])',
  },
  {
    name: "a loop that runs past its array",
    pass: "bounds-checks",
    gone: /CheckBounds/,
    source: "function hot(list, n) { let sum = 0; for (let at = 0; at < n; at++) sum += list[at] | 0; return sum; }",
    warm: "[i, 1, 2], 3",
    probe: "[hot([1, 2, 3], 5), hot([], 0), hot([4], 0.5), hot(null, 0)].join()",
  },
];

function run({ source, warm, probe }, tier, disabledPasses = []) {
  const graphs = new Map();
  const found = { graph: "", exits: 0, result: null };
  const onEvent = (event) => {
    if (event.kind === "pass") graphs.set(event.id, event.graph);
    if (event.kind === "compiled" && event.executable.template.name === "hot" && event.entryPc === null)
      found.graph ||= printGraph(graphs.get(event.id));
  };
  const sandbox = new Sandbox({ tier, compiler: { onEvent, disabledPasses, verify: true } });
  // A call through a built-in is not inlined, so `hot` gets code of its own.
  sandbox.evaluate(`${source}; for (let i = 0; i < 20000; i++) Reflect.apply(hot, null, [${warm}]); 0`);
  const { deopts } = sandbox.usage;
  found.result = sandbox.evaluate(probe);
  found.exits = sandbox.usage.deopts - deopts;
  return found;
}

for (const program of PROGRAMS) {
  test(`${program.pass}: ${program.name}`, () => {
    const { graph, exits, result } = run(program, "auto");
    assert.match(graph, /Return/);
    assert.doesNotMatch(graph, program.gone);
    assert.match(run(program, "auto", [program.pass]).graph, program.gone);
    assert.ok(exits > 0);
    assert.equal(result, run(program, "interpreter").result);
  });
}

test("hoisting stops where its guard keeps failing", () => {
  const sandbox = new Sandbox({ compiler: { verify: true } });
  sandbox.evaluate(`
    function hot(point, n) { let sum = 0; for (let at = 0; ; at++) { if (at >= n) return sum; sum += point.x; } }
    const drive = () => Array.from({ length: 20000 }, (_, i) => Reflect.apply(hot, null, i % 2 ? [null, 0] : [{ x: 1 }, 4])).length;
    drive();`);
  const { deopts } = sandbox.usage;
  assert.ok(deopts > 0);
  sandbox.evaluate("drive()");
  assert.equal(sandbox.usage.deopts, deopts);
});
