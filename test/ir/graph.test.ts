import assert from "node:assert/strict";
import { test } from "node:test";
import { OPS } from "../../src/ir/ops.ts";
import { GraphPrinter, parseGraph, printGraph } from "../../src/ir/text.ts";
import { verifyGraph } from "../../src/ir/verifier.ts";

const LOOP = `b0:
  v0: value = Parameter [0]
  s0 = FrameState v0, "a \\"b\\"", -0, NaN, -Infinity, 1e+21, 5n, hole, undefined
  v1: number = CheckType [number] v0 exit(s0)
  Goto -> b1
b1 <- b0, b2 entry(s0):
  v2: number = Phi v1, v3
  Switch [((1, -2))] v2 -> b2, b3
b2:
  v3: number = Add v2, 1
  s1 = Virtual [@build] v3
  s2 = FrameState s1, s0
  CheckValue v0, @thing exit(s2)
  Goto -> b1
b3:
  Return v2`;

test("a graph prints as it was parsed", () => {
  const parsed = parseGraph(LOOP);
  verifyGraph(parsed.graph);
  assert.equal(printGraph(parsed.graph, parsed), LOOP);
});

test("numbers are dense, whatever the graph's own, and stay while labels are shared", () => {
  const { graph } = parseGraph(
    "b7:\nv9: int32 = Parameter [0]\nv4: number = Negate v9\nv6: number = Negate v9\nReturn v6",
  );
  const labels = new Map();
  const printer = new GraphPrinter(graph, { labels });
  assert.equal(printer.node(graph.entry.nodes[2]), "v2: number = Negate v0");
  graph.entry.nodes.splice(1, 1);
  assert.match(printGraph(graph, { labels }), /Return v2$/);
  assert.match(printGraph(graph), /Return v1$/);
});

test("the parser names the line and the fault", () => {
  assert.throws(() => parseGraph("b0:\nFly 1"), /Line 2: Unknown op Fly/);
  assert.throws(() => parseGraph("b0:\nv0: float = Negate 1"), /Line 2: Unknown type float/);
  assert.throws(() => parseGraph("b0:\nv0 = Negate 1\nv0 = Negate 2"), /Line 3: v0 is defined twice/);
  assert.throws(() => parseGraph("b0:\nBranch v1 -> b0, b4"), /Never defined: v1, b4/);
});

for (const [from, to, problem] of [
  ["  Return v2", "  v4: number = Negate v2", /no terminator/],
  ["  Return v2", "  Return v2\n  Return v2", /terminator must come last/],
  ["  Return v2", "  Return v3", /Return v3: it is not dominated by v3/],
  ["  Return v2", "  Return s0", /only a frame state may use s0/],
  ["  Return v2", "  Exit exit(s2)", /its state is not dominated by v3/],
  ["  Return v2", "  v4: value = Parameter [1]\n  Return v2", /parameter belongs in the entry/],
  ["  Return v2", "  v4: raw = Caught\n  Return v2", /first after a Catch/],
  ["Phi v1, v3", "Phi v1", /one input for each predecessor/],
  ["Phi v1, v3", "Phi v3, v3", /Phi v3, v3: it is not dominated by v3/],
  ["v2: number", "v2: int32", /its type leaves out an input's/],
  ["Add v2, 1", "Add v0, 1", /input 0 is value, not number\|undefined\|null\|boolean/],
  ["Add v2, 1", "Add v2", /too few inputs/],
  ["Add v2, 1", "Add v3, 1", /it is not dominated by v3/],
  [" exit(s2)", "", /guard needs a frame state/],
  ["exit(s2)", "exit(s1)", /not a FrameState/],
  ["[@build] v3", "[@build] s1", /holds itself/],
  ["entry(s0)", "entry(s2)", /its state is not dominated by v3/],
  ["((1, -2))", "((1), (2))", /wrong number of successors/],
  ["b1 <- b0, b2", "b1 <- b2, b0", /first predecessor alone/],
  ["b1 <- b0, b2", "b1 <- b0, b3", /a predecessor does not lead to it/],
  ["exit(s0)\n  Goto -> b1", "exit(s0)\n  Branch v0 -> b1, b3", /only a Goto may lead to a join/],
]) {
  test(`the verifier refuses ${JSON.stringify(to)} for ${JSON.stringify(from)}`, () => {
    const parsed = parseGraph(LOOP.replace(from, to));
    assert.throws(() => verifyGraph(parsed.graph, parsed), problem);
  });
}

for (const [name, breakGraph, problem] of [
  ["a missing use", ({ entry }) => entry.nodes[0].uses.splice(0), /missing from the uses of v0/],
  ["a node listed twice", ({ entry }) => entry.nodes.unshift(entry.nodes[0]), /exactly one block/],
  [
    "one list of inputs for two nodes",
    (graph) => {
      const { entry } = graph;
      const inputs = [graph.constant(1), graph.constant(2)];
      for (let count = 0; count < 2; count++) entry.insertBeforeTerminator(graph.node(OPS.Add, inputs));
    },
    /shares its list of inputs/,
  ],
  ["a stale dominator", ({ entry, blocks }) => Object.assign(blocks[3], { dominator: entry }), /flow is out of date/],
]) {
  test(`the verifier refuses ${name}`, () => {
    const { graph } = parseGraph(LOOP);
    breakGraph(graph);
    assert.throws(() => verifyGraph(graph), problem);
  });
}
