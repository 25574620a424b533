import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import { Sandbox } from "../../src/index.ts";
import { BASE_PATIENCE } from "../../src/jit/thresholds.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";

/** Compiles a small function after about ten calls. */
export const IMPATIENT = { patience: 100 / BASE_PATIENCE };
export const TIERS = ["interpreter", "auto", "stress"];

/** A sandbox that keeps its compiler's events. `take` gives those of one kind since it was last asked for them. */
export function watched({ compiler = {}, limits = {}, onPass = () => {}, ...options } = {}) {
  const events = new Map();
  const onEvent = (event) => {
    if (event.kind === "pass") return onPass(event);
    const name = (event.executable ?? event.callee ?? event.origin.executable).template.name;
    if (!events.has(event.kind)) events.set(event.kind, []);
    events.get(event.kind).push({ ...event, name });
  };
  const take = (kind) => events.get(kind)?.splice(0) ?? [];
  const box = new Sandbox({
    ...options,
    limits: { timeoutMs: 60_000, ...limits },
    compiler: { patience: 1, ...compiler, onEvent },
  });
  return { box, take, names: (kind) => take(kind).map(({ name }) => name) };
}

/** A global's value as the engine holds it, not a copy. */
export const globalOf = (box, name) => box[ISOLATE].realm.globalObject.shape.find(name).value;

/** The source's value is Node's in every tier, for the same fuel, and both compiling tiers compiled its `f`. */
export function assertSameAsNode(source) {
  const expected = runInNewContext(`JSON.stringify(eval(${JSON.stringify(source)}))`);
  assert.notEqual(expected, undefined);
  const fuels = TIERS.map((tier) => {
    const { box, names } = watched({ tier, compiler: IMPATIENT });
    assert.equal(JSON.stringify(box.evaluate(source)), expected, tier);
    assert.equal(names("compiled").includes("f"), tier !== "interpreter", tier);
    return box.usage.fuel;
  });
  assert.deepEqual(fuels, [fuels[0], fuels[0], fuels[0]]);
}
