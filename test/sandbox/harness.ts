import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { ScopeSlot } from "../../src/bytecode/function-code.ts";
import { Sandbox } from "../../src/index.ts";
import { indexedStoreOf } from "../../src/runtime/indexed-store.ts";
import { readProperty } from "../../src/runtime/named-properties.ts";
import { AccessorPair, Flags } from "../../src/runtime/property.ts";
import { ElementsKind, Shape } from "../../src/runtime/shape.ts";
import { HOLE, Kind } from "../../src/runtime/values.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";

export const TIERS = ["interpreter", "auto", "stress"];
/** Long enough for a busy machine. */
export const PATIENT_MS = 120_000;
export const MIB = 2 ** 20;

export const sleep = (ms, value?) => new Promise((resolve) => setTimeout(resolve, ms, value));

/** The host's heap after a full collection. */
export function heapUsed() {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return process.memoryUsage().heapUsed;
}

const HOST_SYMBOLS = new Set(Object.getOwnPropertyNames(Symbol).map((name) => Symbol[name]));

/** Walks what the guest can reach, and fails on anything that is not a primitive or one of the engine's cells. */
export function assertOnlyGuestValues(box) {
  const { realm, loop } = box[ISOLATE];
  const seen = new Set();
  const reach = (value, where) => {
    assert.notEqual(typeof value, "function", `${where} is a host function`);
    if (typeof value === "symbol") {
      assert.ok(value !== HOLE && !HOST_SYMBOLS.has(value) && Symbol.keyFor(value) === undefined, `${where} is ours`);
    } else if (typeof value === "object" && value !== null) {
      assert.ok(Object.hasOwn(value, "shape") && value.shape instanceof Shape, `${where} is a host object`);
      seen.add(value);
    }
  };
  const reachAll = (values, where) => {
    for (const value of values) if (value !== HOLE) reach(value, where);
  };
  seen.add(realm.globalObject).add(realm.lexicals);
  for (const cell of seen) {
    const { shape } = cell;
    reach(shape.prototype, "a prototype");
    for (const property of shape.properties()) {
      if (property.flags & (Flags.Lazy | Flags.Hidden)) continue;
      const stored = readProperty(cell, property);
      if (stored === HOLE && cell === realm.lexicals) continue;
      for (const value of stored instanceof AccessorPair ? [stored.getter, stored.setter] : [stored]) {
        reach(value, `the property ${String(property.key)}`);
      }
    }
    reachAll(indexedStoreOf(cell)?.dense ?? [], "an indexed property");
    if (shape.elementsKind === ElementsKind.Tagged) reachAll(cell.elements, "an element");
    if (["Map", "Set"].includes(shape.objectClass.name)) reachAll([...cell.data.keys, ...cell.data.values], "an entry");
    if (shape.objectClass.name === "Promise") reach(cell.data.result, "a promise's result");
    for (let scope = shape.kind === Kind.Closure && cell.elements; scope; scope = scope[ScopeSlot.Parent]) {
      // A scope also holds the engine's records of imports, which no guest can name.
      const variables = scope
        .slice(ScopeSlot.FirstVariable)
        .filter((held) => held?.constructor?.name !== "ImportBinding");
      reachAll(variables, "a variable");
    }
  }
  // The census also finds what only internal slots, jobs and timers hold.
  assert.equal(loop.running, null);
  realm.agent.measureLiveBytes(Infinity, Infinity, (held) => {
    assert.ok(
      !(held instanceof Promise || held instanceof Error || held === globalThis),
      "the heap holds a host object",
    );
  });
}

/** `body` gets a maker of sandboxes for the tier. Each one that is still alive afterward has its heap checked. */
export function testInEveryTier(name, body) {
  for (const tier of TIERS) {
    test(`${name} (${tier})`, async () => {
      const boxes = [];
      await body((options = {}) => {
        boxes.push(new Sandbox({ ...options, tier, limits: { timeoutMs: PATIENT_MS, ...options.limits } }));
        return boxes.at(-1);
      }, tier);
      for (const box of boxes) {
        assertOnlyGuestValues(box);
        assert.equal(box.evaluate("1 + 1", { limits: { fuel: Infinity, timeoutMs: Infinity } }), 2);
        box.dispose();
      }
    });
  }
}

export function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  assert.fail("Nothing was thrown");
}
