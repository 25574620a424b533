/** Guest code for the trials. Each of its helpers makes a value through which a built-in runs guest code. */
export const PRELUDE = `
"use strict";
const LONG = "ab".repeat(200);
let a, b, buffer, hooks = 0, trigger = 0, meddle = null, lacksMethod = false;

function hook() {
  if (++hooks > 2000) throw new EvalError("A trial ran away");
  if (hooks === trigger) attempt(meddle);
}
const lazy = (value) => ({ valueOf() { hook(); return value; }, toString() { hook(); return String(value); } });
const gives = (value) => function () { hook(); return value; };
const echo = (value) => { hook(); return value; };
const getter = (object, key, value) => Object.defineProperty(object, key, { get: gives(value), enumerable: true, configurable: true });
const own = (object, key, value) => Object.defineProperty(object, key, { value, writable: true, configurable: true });
const maker = (make) => function (...values) { hook(); return make(...values); };
const species = (object, make) => own(object, "constructor", { [Symbol.species]: maker(make) });
const range = (length, make = (n) => n) => Array.from({ length }, (_, n) => make(n));
const slowTarget = (Type) => getter(function () {}.bind(), "prototype", Type.prototype);
const trapped = (target) => new Proxy(target, new Proxy({}, { get: hook }));
const setLike = (values) => ({ size: lazy(values.length), has: (value) => echo(values.includes(value)), keys: () => stepping(values) });
function* stepping(values) { for (const value of values) yield echo(value); }

function call(receiver, name, ...values) {
  const method = receiver[name];
  if (typeof method !== "function") lacksMethod = true;
  return Reflect.apply(method, receiver, values);
}

function attempt(run) {
  try { return run(); } catch (error) { return error.name; }
}

function show(value, depth) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "function";
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  if (depth === 0) return "object";
  if (value instanceof ArrayBuffer) return attempt(() => "bytes " + new Uint8Array(value));
  if (value instanceof Map || value instanceof Set) return "table " + show([...value], depth);
  if (typeof value.next === "function") return "steps " + attempt(() => show(range(4, () => value.next().value), depth));
  const parts = Reflect.ownKeys(value).map((key) => {
    const held = Reflect.getOwnPropertyDescriptor(value, key);
    return String(key) + ":" + ("value" in held ? show(held.value, depth - 1) : "accessor");
  });
  return "{" + parts.join(" ") + "}";
}

/** What the call gave and what it left, or null where the engine lacks the method. */
function trial(prepare, run, atHook, change) {
  a = b = undefined;
  lacksMethod = false;
  buffer = new ArrayBuffer(32, { maxByteLength: 64 });
  new Uint8Array(buffer).set(range(32));
  prepare();
  hooks = 0;
  trigger = atHook;
  meddle = change;
  const result = attempt(run);
  hooks = trigger = 0;
  const text = [result, a, b, buffer].map((value) => attempt(() => show(value, 3))).join("\\n");
  return lacksMethod ? null : text;
}`;
