import type { Sandbox } from "../sandbox/sandbox.ts";
import type { FileModules } from "./file-modules.ts";

const PRELUDE = `(main, resolve, compile) => {
  const cache = new Map();
  const requireFrom = (referrer) => function require(specifier) {
    const id = resolve(String(specifier), referrer);
    if (!cache.has(id)) {
      const module = { id, exports: {} };
      cache.set(id, module);
      try {
        compile(id).call(module.exports, module.exports, requireFrom(id), module);
      } catch (error) {
        cache.delete(id);
        throw error;
      }
    }
    return cache.get(id).exports;
  };
  globalThis.module = { id: main, exports: {} };
  globalThis.exports = module.exports;
  globalThis.require = Object.assign(requireFrom(main), { main: module });
  cache.set(main, module);
}`;

/** Gives the program `module`, `exports`, and a `require` for the files that it could import. */
export function enableCommonJs(sandbox: Sandbox, modules: FileModules, main: string): void {
  const resolved = new Set<string>();
  const resolve = (specifier: string, referrer: string): string => {
    const id = modules.resolve(specifier, referrer);
    resolved.add(id);
    return id;
  };
  const compile = (id: string): unknown => {
    // The guest may have changed the built-ins that the prelude uses, so its word is not taken.
    if (!resolved.has(id)) throw new Error(`Cannot find module '${id}'`);
    const text = modules.load(id);
    const body = /\.json$/i.test(id)
      ? `module.exports = JSON.parse(${JSON.stringify(text)})`
      : text.replace(/^#!/, "//");
    return sandbox.evaluate(`(function (exports, require, module) {${body}\n})`, { filename: id });
  };
  sandbox.evaluate(PRELUDE, { filename: "<require>" })(main, resolve, compile);
}
