// A small program that makes an object of each class that hot code of the engine knows: see process/samples.ts.

import { Label } from "../bytecode/generator/assembler.ts";
import { sampled, takeSamples } from "../process/samples.ts";
import type { Census } from "../runtime/census.ts";
import { Descriptor } from "../runtime/descriptor.ts";
import { ISOLATE, Sandbox } from "./sandbox.ts";

/** `look` samples all that is alive, so it is called inside the built-ins that have temporaries. */
const PROGRAM = `
const kept = [new Map([[{}, 1]]), new Set([1]).values(), new WeakMap(), new Date(), new Uint8Array(1), new Error(),
  [].values(), { 0: 1, get a() {} }, (function* () {})(), (function (a) { return arguments })(1),
  (async () => { await new Promise(() => {}) })(), new Promise(() => {}).then(),
  "a"[Symbol.iterator](), "a".matchAll(/a/g), [].values().drop(1), new DataView(new ArrayBuffer(1))];
function f(list) {
  let sum = 0;
  const pair = { a: 1 };
  for (let i = 0; i < list.length; i++) { pair.a = list[i]; sum += pair.a + "a".indexOf(i); }
  return sum;
}
for (let i = 0, step = 1; i < 20; i++) f([i, (() => step++)()]);
try { [0].map(() => { throw 0; }); } catch {}
for (const key in { a: 1 }) for (const item of { [Symbol.iterator]: () => ({ next: () => ({}) }) }) {
  const inJSON = () => JSON.stringify([{ toJSON: () => JSON.parse("1", () => look({})) }]);
  [{ toString: () => "a".replace(/(?<tour>[a-c])+/, inJSON) }, 1].join();
  break;
}`;

/** Takes 20 to 40 ms. */
export function takeTour(generatesCode: boolean): readonly unknown[] {
  return takeSamples(() => {
    const tier = generatesCode ? "auto" : "interpreter";
    const limits = { timeoutMs: Infinity };
    const box = sampled(new Sandbox({ tier, limits, compiler: { patience: 0.01 } }));
    const { realm } = box[ISOLATE];
    box.set("look", () => {
      realm.root({ trace: (census: Census) => sampled(census) });
      realm.agent.measureLiveBytes(Infinity, Infinity, sampled);
      return {};
    });
    sampled(new Descriptor());
    sampled(new Label());
    box.evaluate(PROGRAM);
  });
}
