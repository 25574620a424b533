// The host compiles the hot loop for the paths and host classes that it has seen, and starts over, at about a tenth of
// a second a time, whenever another turns up. So before any guest gets that far, one small program shows it them all.
import { compileScript } from "../bytecode/compile.ts";
import { Budget } from "../limits/budget.ts";
import { resolveLimits } from "../limits/limits.ts";
import { Agent, type Compiler } from "../runtime/agent.ts";
import { Realm } from "../runtime/realm.ts";
import { runScript } from "./scripts.ts";

const PROGRAM = `
function Small(v) { this.a = v; this.b = v; this.c = v; this.d = v; this.e = v; }
var wide = [8, 20, 26].map(function (count) {
  var fields = [], body = "";
  for (var i = 0; i < count; i++) { fields.push("p" + i + ": 0"); body += "o.p" + i + " = o.p" + i + "; n.p" + i + " = v;"; }
  return Function("v", "var o = {" + fields + "}, n = {}; " + body + " return o");
});
var views = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array];
var lists = [[1, 2], [0.5, 1.5], [{}, "s"], Array(300).fill(0)].concat(views.map(function (View) { return new View(2); }));
var values = [1, 0.5, 4e9, "s", "s".repeat(300), null, undefined, true, Symbol(), 1n, Small, [], (function () { return arguments; })(), { a: 1 }, wide[0](1), wide[1](1)];
let late = 0;
function numbers(a, b) {
  var r = [a + b, a - b, a * b, a / b, a % b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, +a, -a, ~a, !a];
  if (a < b) r = 0; if (a <= b) r = 1; if (a > b) r = 2; if (a >= b) r = 3; if (a == b) r = 4; if (a === b) r = 5; else r = 6;
  return [r, a++, --b];
}
function any(v, w) {
  let held = v;
  const inner = () => { { let deep = held; (() => { held = deep; return this; })(); } };
  if (v === w || v == null || !v) inner();
  for (var i = 0; i < 2; i++) if (v != null) { v.toString; v.length; v.a; v[0]; if (typeof v === "object") v[9] = v.a = 0; }
  return this;
}
function elements(list, v) { for (var i = 0; i < 2; i++) { list[i] = list[i]; list[2]; list.length; } lists[2][0] = v; }
function fill(make, v) { for (var i = 0; i < 3; i++) { var o = make(v); o.x = v; o.x = v; o.y = v; o.y; o.x; o[0]; } }
function* steps(v) { yield v; }
var makers = wide.concat(() => [], () => ({ k: 1 }), () => ({}), (v) => new Small(v));
for (var turn = 0; turn < 2; turn++) {
  for (var i = 0; i < values.length; i++) {
    var v = values[i];
    any.call(v, v, values[turn]); any(v, 0.5); new Small(v).e; wide[i % 3](v); elements(lists[i % lists.length], v);
    fill(makers[i % makers.length], v); [...steps(v)]; late++;
    if (i < 4) numbers(v, values[turn]);
  }
}`;

const NEVER = 2 ** 29;

const NO_COMPILER: Compiler = {
  generatesCode: false,
  isEager: false,
  patienceFor: () => NEVER,
  onHotCall: () => {},
  onHotFrame: () => null,
};

/** It concerns the host's compiler, and so the whole process. */
let isWarm = false;

/** Takes some tens of milliseconds, once. It runs in a realm of its own, and uses nothing of `agent` but its definitions. */
export function warmUp({ intrinsics, interpreter, host }: Agent): void {
  if (isWarm) return;
  isWarm = true;
  const realm = new Realm(new Agent(intrinsics, interpreter, NO_COMPILER, host));
  realm.meter.enter(new Budget(resolveLimits({ timeoutMs: Infinity, memoryBytes: Infinity })));
  runScript(realm, compileScript(PROGRAM));
}
