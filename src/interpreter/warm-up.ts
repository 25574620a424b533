// The host compiles the hot loop for the paths and host classes that it has seen, and starts over, at about a tenth of
// a second a time, whenever another turns up. So before any guest gets that far, one small program shows it them all.

import { compileScript } from "../bytecode/compile.ts";
import { Budget } from "../limits/budget.ts";
import { resolveLimits } from "../limits/limits.ts";
import type { Meter } from "../limits/meter.ts";
import { Agent, type Compiler } from "../runtime/agent.ts";
import { createHolder } from "../runtime/double-fields.ts";
import { Executable } from "../runtime/executable.ts";
import { Frame } from "../runtime/frame.ts";
import {
  allocatePlain,
  allocateSpecial,
  appendSlot,
  CAPACITIES,
  Capacity,
  readSlot,
  slotFor,
  writeSlot,
} from "../runtime/layouts.ts";
import { PLAIN } from "../runtime/object-class.ts";
import { Realm } from "../runtime/realm.ts";
import { unfix } from "../runtime/settle-fields.ts";
import { Dictionary, ElementsKind, Shape } from "../runtime/shape.ts";
import { loadTypedElement, storeTypedElement } from "../runtime/typed-elements.ts";
import type { Value } from "../runtime/values.ts";
import { runScript } from "./scripts.ts";

/**
 * The host keeps no feedback on the loop for its first hundreds of instructions, so the first line spends those. It
 * compiles the loop after some thousands that show it nothing new, so there are no such runs.
 */
const PROGRAM = `
for (var i = 0; i < 200; i++);
function Maker(v) { this.a = v; }
let late = 0, kept = 0;
var cells = [() => ({ a: 1 }), () => ({ a: 1, b: 1, c: 1, d: 1 }), () => ({ a: 1, b: 1, c: 1, d: 1, e: 1, f: 1, g: 1, h: 1, i: 1 }), () => []];
function numbers(a, b) {
  var r = [a + b, a - b, a * b, a / b, a % b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, +a, !a];
  if (a < b) r = 0; if (a <= b) r = 1; if (a > b) r = 2; if (a >= b) r = 3; if (a == b) r = 4; if (a === b) r = 5; else r = 6;
  return [r, a++, --b];
}
function any(v, w) {
  const inner = () => { { let deep = held; (() => { held = deep; })(); } };
  let held = v;
  if (v === w || v === undefined || v === null || v === 1 || v === "s" || v == null || !v) inner();
  return this;
}
function fields(make, v) { var o = make(); o.x = v; o.x = v; kept = kept = v; o.x; o.toString; o.length; o[0]; o[0] = v; any.call(o, o, v); return o; }
function elements(list, v) { for (var i = 0; i < 2; i++) { list[i] = list[i]; list[2]; list[i / 2]; list.length; list[i] = v; } list[0] = v; }
function halves(list) { for (var i = 0; i < 2; i++) list[i / 2] = 1; }
function texts(s) { for (var i = 0; i < 2; i++) s.length, s.at, s.x, Math.abs(), Math.abs(1, 2, 3, 4), Math.abs(1, 2, 3, 4, 5), s.at(0), isNaN(s); }
function spaced(a, b, c) {}
function* steps(v) { yield v; }
for (var make of cells) for (var v of [1, 1, 0.5, 0.5, "s", "s"]) fields(make, v);
for (var v of [1, 0.5, 4e9, "s"]) { numbers(v, 0.5); numbers(v, 1); }
for (var list of [[1, 2], [0.5, 1.5], [{}, 0.5], new Int8Array(2)]) elements(list, list[1]);
for (var v of [0.5, 1, "s", "s".repeat(3), "s".repeat(300), null, undefined, true, Symbol(), 1n, Maker]) { any.call(v, v, 1); new Maker(v); late++; }
halves([1, 2]);
for (var i = 0; i < 2; i++) spaced(1, 2, 3);
for (var v of ["s", "s".repeat(300), 1]) try { texts(v); } catch {}
for (var target of [() => {}, () => {}, () => {}, () => {}, () => {}, () => {}, () => {}, () => {}]) target();
[...steps(1)];
for (var v of [1, "s"]) try { throw v; } catch {}
Array(40).fill(0).reduce((a, b, c, d) => 0);
for (var i = 0; i < 40; i++) late = -(-(-(-(-(-(-(-i)))))));
function Returner(make) { return make(); }
for (var make of cells) new Returner(make);`;

/**
 * Makes the host start on the loop now, in the background, while a large guest is still being parsed. The host inlines
 * what it has seen most, so this is mostly reads and writes of slots.
 */
const SPIN = "for (var i = 0, o = new Maker(0); i < 280; i++) o.a = -(-(o.a - o.a));";

const NEVER = 2 ** 29;

const NO_COMPILER: Compiler = {
  disabledPasses: new Set(),
  translatesPatterns: false,
  unboxesDoubles: true,
  isEager: false,
  patienceFor: () => NEVER,
  onHotCall: () => {},
  onHotFrame: () => null,
};

// biome-ignore format: rows read better than a column
const VIEWS = [
  [ElementsKind.Int8, Int8Array], [ElementsKind.Uint8, Uint8Array], [ElementsKind.Uint8Clamped, Uint8ClampedArray],
  [ElementsKind.Int16, Int16Array], [ElementsKind.Uint16, Uint16Array], [ElementsKind.Int32, Int32Array],
  [ElementsKind.Uint32, Uint32Array], [ElementsKind.Float32, Float32Array], [ElementsKind.Float64, Float64Array],
] as const;

/** The functions that the host inlines into the loop. It keeps feedback on one only after several calls. */
function exerciseAccessors(meter: Meter): void {
  for (let round = 0; round < 3; round++) {
    for (const capacity of CAPACITIES) {
      const shape = new Shape(PLAIN, null, capacity, ElementsKind.None);
      const cell = capacity === Capacity.Special ? allocateSpecial(shape, null, null) : allocatePlain(shape);
      for (let position = 0; position < capacity + 6; position++) {
        const slot = slotFor(position, capacity);
        appendSlot(cell, slot, (round === 1 ? createHolder(meter, 0.5) : round) as Value);
        writeSlot(cell, slot, readSlot(cell, slot));
      }
    }
    for (const [kind, View] of VIEWS) {
      const array = allocateSpecial(
        new Shape(PLAIN, null, Capacity.Special, kind),
        new View(1) as unknown as Value[],
        null,
      );
      for (const index of [0, 1]) {
        storeTypedElement(array, kind, index, index / 2);
        loadTypedElement(array, kind, index);
      }
    }
  }
}

/** It concerns the host's compiler, and so the whole process. */
let isWarm = false;

/** Takes some tens of milliseconds, once. It runs in a realm of its own, and uses nothing of `agent` but its definitions. */
export function warmUp({ intrinsics, interpreter, host }: Agent): void {
  if (isWarm) return;
  isWarm = true;
  const realm = new Realm(new Agent(intrinsics, interpreter, NO_COMPILER, host));
  realm.meter.enter(new Budget(resolveLimits({ timeoutMs: Infinity, memoryBytes: Infinity })));
  const script = compileScript(PROGRAM);
  const executable = unfix(new Executable(realm, script.template), "isConstructor", "definition", "isCoroutine");
  for (const sample of [realm, realm.stack, realm.meter, realm.agent.accessCache, new Frame(executable, [])])
    unfix(sample);
  unfix(new Dictionary(realm));
  realm.stack.allocateSlots();
  exerciseAccessors(realm.meter);
  runScript(realm, script);
  // The host may be compiling the loop already, from what it had seen. Changing a field that it took for constant stops that.
  Object.assign(new Frame(executable, []), { executable: new Executable(realm, script.template) });
  runScript(realm, compileScript(SPIN));
}
