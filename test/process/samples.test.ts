import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../../src/index.ts";
import { takeSamples } from "../../src/process/samples.ts";
import { takeTour } from "../../src/sandbox/tour.ts";

const HOT = "let sum = 0; for (let n = 0; n < 1e5; n++) sum += n; JSON.stringify([sum, /a+/.test('a')])";

const samples = () => takeSamples(() => {});
/** The bundler numbers classes that share a name. */
const classNames = (objects) => new Set(objects.map((each) => each?.constructor?.name.replace(/^_|\d+$/g, "")));

function assertSampled(objects, names) {
  const found = classNames(objects);
  assert.deepEqual(
    names.split(" ").filter((name) => !found.has(name)),
    [],
  );
}

test("samples are taken once, by the first sandbox that is made after a long run, and of no guest", () => {
  new Sandbox().evaluate("1 + 1");
  const first = new Sandbox();
  first.evaluate(HOT);
  assert.equal(samples().length, 0);
  const second = new Sandbox();
  const { length } = samples();
  assert.ok(length > 0);
  second.evaluate(HOT);
  new Sandbox().evaluate(HOT);
  assert.equal(samples().length, length);
});

test("the tour meets the classes of the parsers, the runtime and the compiler", () => {
  const made = takeTour(true);
  assertSampled(made, "Scope Analyzer Builder Label RegExpValidator Serializer Census Descriptor Executable");
  assertSampled(
    made,
    "Enumerator IteratorRecord StringBuilder Cursor OrderedTable PromiseData GeneratorData ErrorData",
  );
  assertSampled(made, "ArrayIteratorState TableIteration TypedArrayData ParameterMap");
  assertSampled(made, "StringIteration MatchIteration HelperData DataViewData");
  assertSampled(
    made.flatMap((each) => each?.positions ?? []),
    "Position",
  );
  assertSampled(
    made,
    "Walker Path OpenLoop AbstractInterpreter BoundsOptimizer Snapshot StructureWriter FunctionRecord",
  );
});

test("the tour generates no code for a host that wants none", () => {
  const { length } = samples();
  const found = classNames(takeTour(false).slice(length));
  assert.deepEqual([found.has("Executable"), found.has("StructureWriter")], [true, false]);
});
