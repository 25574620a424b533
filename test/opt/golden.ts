import assert from "node:assert/strict";
import { test } from "node:test";
import { ConstantTable } from "../../src/emit/constants.ts";
import { emitBody } from "../../src/emit/emitter.ts";
import { OPS } from "../../src/ir/ops.ts";
import { parseGraph, printGraph } from "../../src/ir/text.ts";
import { verifyGraph } from "../../src/ir/verifier.ts";
import { allocatePlain, appendSlot, Capacity } from "../../src/runtime/layouts.ts";
import { PLAIN } from "../../src/runtime/object-class.ts";
import { Flags } from "../../src/runtime/property.ts";
import { ElementsKind, Shape } from "../../src/runtime/shape.ts";

const meter = { allocated: 0, allocate() {} };
const empty = new Shape(PLAIN, null, Capacity.Small, ElementsKind.None);
const withX = empty.withProperty(meter, "x", Flags.Default, false);
const withXY = withX.withProperty(meter, "y", Flags.Default, false);
const withDouble = empty.withProperty(meter, "d", Flags.Default, true);
withDouble.lastProperty.allowHolders(meter);

/** What `@name` means in the goldens. */
export const BINDINGS = {
  empty,
  withX,
  withXY,
  withDouble,
  d: withDouble.lastProperty,
  special: new Shape(PLAIN, null, Capacity.Special, ElementsKind.Tagged),
  x: withX.lastProperty,
  y: withXY.lastProperty,
  code: {},
  layout: {},
  /** Shows an object to the caller as it is now, and then changes it. */
  touch: (object) => {
    const { s0, s1, shape } = object;
    object.s0 = 99;
    return `${s0} ${s1} ${shape.count}`;
  },
};

/** An object with no property, `x`, or `x` and `y`. */
export function object(...values) {
  const made = allocatePlain([empty, withX, withXY][values.length]);
  for (const [slot, value] of values.entries()) appendSlot(made, slot, value);
  return made;
}

/** An object whose field `d` may get a holder. Only its value can be compared. */
export function doubleObject(value) {
  const made = allocatePlain(withDouble);
  return Object.defineProperty(made, "s0", { value, enumerable: false });
}

/** A value of a frame state, as an exit would rebuild it. */
function rebuild({ root }, known) {
  if (root.isConstant) return root.data;
  if (!known.has(root)) {
    const values = root.inputs.map((input) => rebuild(input, known));
    known.set(root, root.op === OPS.Virtual ? root.data(values) : values);
  }
  return known.get(root);
}

class Exited {
  constructor(state) {
    this.state = state;
  }
}

function compile(graph) {
  const constants = new ConstantTable();
  const exits = [];
  const takeExit = (index, ...values) => {
    const { state, leaves } = exits[index];
    return new Exited(rebuild(state, new Map(leaves.map((leaf, at) => [leaf, values[at]]))));
  };
  const parameters = graph.entry.nodes.filter(({ op }) => op === OPS.Parameter).map(({ data }) => data);
  const parameterCount = Math.max(-1, ...parameters) + 1;
  const { opening, text } = emitBody(graph, {
    constants,
    parameterCount,
    epilogue: "",
    frames: null,
    splitting: null,
    registerExit: ({ state }, _reason, leaves) => exits.push({ state, leaves }) - 1,
    takeExit: (exit, leaves) => `${constants.constant(takeExit)}(${[exit, ...leaves].join(", ")})`,
  });
  const names = Array.from({ length: parameterCount }, (_, index) => `v${index}`);
  return constants.instantiate(`function (${names.join(", ")}) {\n${opening}${text}}`);
}

function side(ir, droppedMark) {
  const lines = ir.split("\n").map((line) => line.trim());
  const kept = lines.filter((line) => line !== "" && !line.startsWith(droppedMark));
  return kept.map((line) => line.replace(/^[-+]\s*/, "")).join("\n");
}

function parse(text) {
  const parsed = parseGraph(text, { bindings: BINDINGS });
  verifyGraph(parsed.graph, parsed);
  return parsed;
}

/**
 * `ir` marks with `-` and `+` the lines that the passes remove and add. The graph is also run before and after, on the
 * lists of arguments that `runWith` makes: results, exits and what becomes of the arguments must agree. On those that
 * `exitsSoonerWith` makes, the new graph must exit at the state that comes with them.
 */
export function goldenIr(name, { passes, ir, runWith, exitsSoonerWith = () => [] }) {
  test(`${passes.map((pass) => pass.name).join(", ")}: ${name}`, () => {
    const before = side(ir, "+");
    const { graph, labels } = parse(before);
    for (const pass of passes) {
      const earlier = printGraph(graph, { labels });
      if (pass(graph) === false) assert.equal(printGraph(graph, { labels }), earlier, "it reported no change");
      verifyGraph(graph, { labels });
    }
    for (const [key, value] of Object.entries(BINDINGS)) labels.set(value, `@${key}`);
    assert.equal(side(printGraph(graph, { labels }), "+"), side(ir, "-"));

    const [original, optimized] = [compile(parse(before).graph), compile(graph)];
    const outcomes = (run) => runWith().map((values) => ({ result: run(...values), values }));
    assert.ok(runWith().length > 0);
    assert.deepEqual(outcomes(optimized), outcomes(original));
    for (const { values, state } of exitsSoonerWith()) assert.deepEqual(optimized(...values), new Exited(state));
  });
}
