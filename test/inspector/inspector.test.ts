import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Sandbox } from "../../src/index.ts";
import { traceLine } from "../../src/inspector/happenings.ts";
import { Recorder } from "../../src/inspector/recorder.ts";
import { markChanges } from "../../src/inspector/viewer/changes.ts";
import { prepareCommand } from "./command.ts";
import { SHAPES } from "./programs.ts";

const FOLDER = ".build/test/inspector/files";
const tappet = await prepareCommand(FOLDER);

async function record(source) {
  const recorder = new Recorder();
  const sandbox = new Sandbox({ compiler: { onEvent: (event) => recorder.onEvent(event) } });
  await sandbox.run(source, { filename: "shapes.ts" });
  return { report: recorder.finish("shapes.ts"), usage: sandbox.usage };
}

function reportIn(file) {
  return JSON.parse(/id="report">(.*?)<\/script>/s.exec(readFileSync(`${FOLDER}/${file}`, "utf8"))[1]);
}

test("each view of an inlined multiplication points at its line, in a clean file or not", async () => {
  for (const source of [SHAPES, `\ufeff${SHAPES.replaceAll("\n", "\r\n")}`]) {
    const { report } = await record(source);
    const { functions, nodes, emitted } = report.compilations.find(({ name }) => name === "total");
    const onLineTwo = (rows) => rows.filter(({ places }) => places.some((place) => report.places[place].line === 2));
    assert.deepEqual(
      functions.map(({ title }) => title.split(",")[0]),
      ["total", "area"],
    );
    assert.deepEqual(
      onLineTwo(functions[1].source).map(({ text }) => text),
      ["  return shape.width * shape.height;"],
    );
    assert.ok(onLineTwo(functions[1].bytecode).some(({ note }) => note === "{width, height}"));
    assert.ok(onLineTwo(nodes).some(({ text }) => /Mul/.test(text)));
    assert.ok(onLineTwo(emitted).some(({ text }) => /\*|imul/.test(text)));
    assert.ok(emitted.every(({ text }) => !text.includes("#")));
  }
});

test("watching changes nothing that the compiler decides, and the timeline misses nothing", async () => {
  const { report, usage } = await record(SHAPES);
  const unwatched = new Sandbox();
  await unwatched.run(SHAPES, { filename: "shapes.ts" });
  const total = (kind) => report.timeline.reduce((sum, entry) => sum + (entry.kind === kind ? entry.count : 0), 0);
  const { fuel, optimized, deopts } = unwatched.usage;
  assert.deepEqual([usage.fuel, total("compiled"), total("deoptimized")], [fuel, optimized, deopts]);
});

test("a function with no name goes by what it is assigned to", async () => {
  const { report } = await record("const o = {}; o.step = (n) => n + 1; for (let n = 0; n < 1e5; ) n = o.step(n);");
  assert.ok(report.timeline.some(({ name }) => name === "o.step"));
});

test("a pass's changes are marked, with what it removed left in place", () => {
  const nodes = [
    ["kept", 0],
    ["dropped", 1],
    ["old", 2],
    ["new", 2],
    ["made", 3],
    ["moved", 4],
  ].map(([text, node]) => ({ text, node }));
  const passes = [
    {
      blocks: [
        { name: "b0", rows: [0, 1, 2] },
        { name: "b1", rows: [5] },
      ],
    },
    { blocks: [{ name: "b0", rows: [0, 3, 4, 5] }] },
  ];
  const shown = (index) =>
    markChanges({ nodes, passes }, index).map(({ isRemoved, rows }) => [
      isRemoved,
      ...rows.map(({ row, change }) => `${row.text} ${change}`),
    ]);
  assert.deepEqual(shown(1), [
    [false, "kept same", "dropped removed", "new changed", "made added", "moved changed"],
    [true],
  ]);
  assert.deepEqual(shown(0), [
    [false, "kept same", "dropped same", "old same"],
    [false, "moved same"],
  ]);
});

test("--trace prints where, what and why, one event a line", () => {
  const { stdout, stderr } = tappet("run", "shapes.ts", "--trace");
  assert.equal(stdout, "42\n");
  assert.match(stderr, /^inlined +#\d+ +area at shapes\.ts:7:\d+: called here by total$/m);
  assert.match(stderr, /^compiled +#\d+ +total at shapes\.ts:5:1: its calls were hot/m);
  assert.match(stderr, /^deoptimized #\d+ +area at shapes\.ts:2:\d+: wrong-shape/m);
  const line = traceLine({ kind: "compiled", id: 1, name: "a\n\x1b[2J", location: "b", reason: "c" });
  assert.equal(line, "compiled    #1   a\\u{a}\\u{1b}[2J at b: c");
});

test("inspect lists a WebAssembly function's instructions, and links them to its code", () => {
  const { status, stderr } = tappet("inspect", "triangle.wasm", "--trace");
  assert.equal(status, 0);
  assert.match(stderr, /^compiled +#0 +triangle at function 0/m);
  const [start, triangle] = reportIn("triangle.tappet.html").compilations;
  assert.equal(
    start.functions[0].source.map(({ text }) => text).join("; "),
    "i32.const 0; f64.const 1.5; f64.store offset=16; i32.const 0; i64.const -5; i64.store; " +
      "i32.const 0; i32.const 0; i32.const 100; call 0; memory.fill 0; end",
  );
  const [add] = triangle.functions[0].source.find(({ text }) => text === "  i32.add").places;
  assert.match(triangle.emitted.find(({ places }) => places.includes(add)).text, /\+/);
});

test("inspect reports on a run that reaches a limit, and keeps its status", () => {
  writeFileSync(`${FOLDER}/spin.js`, "for (let i = 0; ; i++);");
  assert.equal(tappet("inspect", "spin.js", "--fuel", "1e6", "-o", "out.html").status, 3);
  assert.equal(reportIn("out.html").compilations[0].name, "(top level)");
  assert.equal(tappet("inspect", "missing.js").status, 2);
  assert.ok(!existsSync(`${FOLDER}/missing.tappet.html`));
  assert.match(tappet("inspect", "shapes.ts", "-o", "no/such/folder.html").stderr, /^error: cannot write no\/such/);
});
