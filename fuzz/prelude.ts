/**
 * Guest code that every engine runs once before a batch of programs. It keeps two logs: one that must match Node's,
 * and one of messages and stack traces, which must match among the tiers. A program may patch the built-ins, so this
 * uses no array, and no method that it has not saved.
 */
export const PRELUDE = `
const LONG = "abc".repeat(200), HUGE = 7n ** 400n, SYMBOL = Symbol("s");
const ARRAY_ITERATOR = Object.getPrototypeOf([].values());
const { log, caught, trace, churn, patch, dictionary, watched, finish, run, runGenerator, runAsync, runAsyncGenerator } = (() => {
  const { getOwnPropertyDescriptor, defineProperty, deleteProperty, ownKeys } = Reflect;
  const CALLS = 7;
  let shared = "", ours = "", call = 0, churns = 0, undo = null;

  function show(value, depth) {
    if (typeof value === "number") return value === 0 && 1 / value < 0 ? "-0" : "" + value;
    if (typeof value === "string") return "'" + (value.length > 40 ? value.length + value.slice(-40) : value);
    if (typeof value === "bigint") return value % 1000000007n + "n";
    if (typeof value === "function") return "function";
    if (typeof value !== "object" || value === null) return String(value);
    if (depth === 0 || value === globalThis) return "object";
    const keys = ownKeys(value);
    let text = "{";
    for (let n = 0; n < keys.length && n < 10; n++) {
      const held = getOwnPropertyDescriptor(value, keys[n]);
      text += String(keys[n]) + ":" + ("value" in held ? show(held.value, depth - 1) : "accessor") + " ";
    }
    return text + "}";
  }
  function log(value) {
    shared += show(value, 1) + "\\n";
  }
  function report(result) {
    if (typeof result !== "object" || result === null || !Array.isArray(result)) return log(result);
    for (let n = 0; n < result.length && n < 4; n++) shared += show(result[n], 1) + ", ";
    shared += "\\n";
  }
  function caught(error) {
    if (!(error instanceof Error)) return log(error), error;
    ours += error.stack + "\\n";
    shared += error.name + "\\n";
    return error.name;
  }
  const driver = (consume) => (main, x, y, o, other, a, s) => {
    for (let n = 0; n < CALLS; n++) {
      const i = call++;
      try {
        consume(main.call(i & 2 ? o : other, x, y, i & 1 ? other : o, a, s, i), i);
      } catch (error) {
        caught(error);
      }
    }
    log(o);
    log(a);
  };
  const resume = (generator, i, step) =>
    i > 8 && step === 1 && i % 5 < 2 ? (i % 5 ? generator.throw(i) : generator.return(i)) : generator.next(i > 15 ? "7" : step);

  return {
    log,
    caught,
    trace() {
      ours += new Error().stack + "\\n";
    },
    churn() {
      if (CHURNS && call % 3 === 2 && churns++ < 6) new ArrayBuffer(3 << 19);
    },
    patch(holder, key, value) {
      undo = { holder, key, before: getOwnPropertyDescriptor(holder, key), earlier: undo };
      defineProperty(holder, key, { value, writable: true, configurable: true });
    },
    dictionary(object) {
      object.gone = object.kept = 1;
      delete object.gone;
      return object;
    },
    watched: (target) => new Proxy(target, { get: (target, key) => (typeof key === "string" && key !== "toString" && log(key), target[key]) }),
    finish() {
      for (; undo !== null; undo = undo.earlier) {
        if (undo.before === undefined) deleteProperty(undo.holder, undo.key);
        else defineProperty(undo.holder, undo.key, undo.before);
      }
      Array.prototype.length = 0;
      const logs = shared + "\\0" + ours;
      shared = ours = "";
      call = churns = 0;
      return logs;
    },
    run: driver(report),
    runAsync: driver((promise) => promise.then(report, caught)),
    runGenerator: driver((generator, i) => {
      for (let step = 0, done = false; !done && step < 8; step++) {
        const result = resume(generator, i, step);
        report(result.value);
        done = result.done;
      }
    }),
    runAsyncGenerator: driver((generator, i) => {
      for (let step = 0; step < 3; step++) resume(generator, i, step).then((result) => report(result.value), caught);
    }),
  };
})();
`;
