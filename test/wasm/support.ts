import { describe } from "node:test";
import { assemble } from "../../conformance/wasm/assemble.ts";
import { createWebAssembly, LimitError } from "../../src/wasm.ts";

export { assemble };

export function onBothBackends(name, define) {
  for (const backend of ["host", "js"]) describe(`${name} (${backend})`, () => define(backend));
}

/** Instantiates a module's text in a fresh namespace. `imports` may be a function of the namespace. */
export async function load(text, { imports, ...options } = {}) {
  const wasm = createWebAssembly({ ...options, limits: { timeoutMs: 120_000, ...options.limits } });
  const given = typeof imports === "function" ? imports(wasm) : imports;
  const { instance, module } = await wasm.instantiate(await assemble(`(module ${text})`), given);
  return { wasm, module, instance, ...instance.exports };
}

export function isLimit(limit) {
  return (error) => error instanceof LimitError && error.limit === limit;
}

export function seededRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const word = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return (mixed ^ (mixed >>> 15)) >>> 0;
  };
  const below = (bound) => word() % bound;
  return { word, below, pick: (items) => items[below(items.length)] };
}
