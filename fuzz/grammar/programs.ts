// The frame of a program, and the things that it can declare.
import { forms, type Rules, words } from "./rule.ts";

const PARAMETERS = "(x, y, o, a, s, i)";
const RUN = "(main@, X@, Y@, O@, P@, A@, S@)";

/** Three rounds of calls, with changes between them. */
function program(keywords: string, context: string, driver: string): string {
  const changes = "try { <change> <change> } catch (error) { caught(error); }";
  const run = `${driver}${RUN};`;
  return `${keywords} main@${PARAMETERS} {\n<body:${context}>\n}\n${run}\n${changes}\n${run}\n${changes}\n${run}`;
}

/** Each gives some rules another meaning within a phrase. */
export const CONTEXTS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  function: { ownArgument: "argument" },
  generator: { pause: "yield" },
  async: { pause: "await", asyncLoop: "forAwait" },
  asyncGenerator: { pause: "awaitOrYield", asyncLoop: "forAwait" },
  helper: { call: "leafCall", ownArgument: "argument" },
  loop: { jump: "loopJump" },
  closure: { jump: "jump", pause: "pause", asyncLoop: "asyncLoop" },
  field: { pause: "pause", ownArgument: "ownArgument", call: "pause" },
  sloppy: { sloppy: "with" },
};

export const PROGRAMS: Rules = {
  program: {
    simple: [
      ...new Array<string>(12).fill(program("function", "function", "run")),
      program("function*", "generator", "runGenerator"),
      program("function*", "generator", "runGenerator"),
      program("async function", "async", "runAsync"),
      program("async function*", "asyncGenerator", "runAsyncGenerator"),
    ],
  },
  body: {
    simple: ["", "let u = x, v = 0, j = 1;\n<statement>\nreturn [u, v];"],
    nested: [
      "let u = x, v = 0, j = 1;\n<statement>\n<statement>\nreturn [u, v];",
      "var u = 1, v = y, j = i & 1;\n<statement>\nreturn [<value>, u, v];",
      "let u = 0, v = 0.5, j = 0;\n<loop>\nreturn [u, v, x];",
    ],
  },
  newText: { simple: ['"abc"', '"abc"', '""', '"p"', '"7"', '"\\u{1f600}é"', "LONG", '(LONG.slice(1) + "c")', "5"] },
  newName: { simple: ['"p"', '"q"', '"z"', "SYMBOL", "0", '"1"', "LONG", '"length"'] },
  newObject: {
    simple: forms(`
      ({ p: 1, q: 2, m: leaf@ })
      3* ({ p: 1, q: 2.5, r: "r", m(x) { return this.p + x; } })
      ({ q: 3, p: 4, m: leaf@ })
      3* new Point@(1, 2)
      2* new Base@(3, 0.5)
      3* new Derived@(5, 6)
      2* new Secret@(7, 8)
      2* Object.create(parent@)
      ({ __proto__: parent@, p: 6 })
      ({ __proto__: null, p: 1, q: 2, m: leaf@ })
      ({ r: 1, get p() { return this.r; }, set p(x) { this.r = x; }, q: 2, m: leaf@ })
      dictionary({ p: 1, q: 2, m: leaf@ })
      Object.assign([1, 2], { p: 1, q: 2, m: leaf@ })
      watched({ p: 1, q: 2, m: leaf@ })`),
  },
  newArray: {
    simple: forms(`
      4* [1, 2, 3, 4]
      3* [0.5, 1.5, 2.5, -0]
      [1, , 3, , 5]
      [0.5, , 2.5, NaN]
      [1, "b", null, 4.5]
      []
      new Array(4)
      Object.freeze([4, 3, 2, 1])
      new (class extends Array { constructor(...items) { super(...items); } })(1, 2, 3)`),
  },
  arrayOrLike: {
    simple: [
      ...new Array<string>(12).fill("<newArray>"),
      "<newTyped>",
      '"abcd"',
      "({ 0: 1, 1: 2, length: 2 })",
      "watched([1, 2, 3])",
    ],
  },
  elementType: words("Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Int32 Uint32 Float32 Float64 Float64"),
  newTyped: {
    simple: ["new Int32Array(4)", ...new Array<string>(5).fill("new <elementType>Array([1, -2, 300, 0.5])")],
  },
  newFunction: {
    simple: forms(`
      ((x) => x)
      3* ((x, y) => x <operator> <small>)
      (function (x) { log(typeof this); return x; })
      (function () { "use strict"; return typeof this; })
      (() => <odd>)
      (() => { throw new RangeError("replaced"); })
      (() => G@++)
      adder@(2)
      Math.abs
      variadic@
      Base@
      undefined`),
  },
  variadicBody: {
    simple: forms(`
      return arguments.length;
      2* let sum = 0; for (let n = 0; n < arguments.length; n++) sum += arguments[n]; return sum;
      return arguments[0] + arguments[1];
      var all = arguments; return all[all.length - 1] + all[G@];
      const all = arguments; (G@ > 2 ? { apply(_, list) { list[0] = 5; } } : Math.abs).apply(null, all); return x + all[0];
      return arguments[arguments[2] ?? 0];
      return arguments[G@];
      2* return Math.max(...arguments);
      (G@ > 2 ? { apply(_, all) { all[1] = 5; } } : Math.abs).apply(null, arguments); return [x, ...arguments].at(-1);
      arguments[0] = 5; return x;
      x = 6; return arguments[0];
      2* return Array.prototype.slice.call(arguments, 1)[0];
      const take = G@ > 2 ? [].shift : [].slice; take.call(arguments); return x;
      (G@ > 2 ? { apply(_, all) { all[0] = 5; } } : Math.abs).apply(null, arguments); return x;
      return (() => arguments[1])();`),
  },
  binding: {
    simple: forms(`
      3* leaf@.bind(null, <integer>)
      leaf@.call.bind(leaf@, null, <integer>)
      Math.max.bind(null, <integer>)
      Math.imul.call.bind(Math.imul, null, <small>)
      [].includes.call.bind([].includes, [1, 2, 0.5])`),
  },
  pointEnd: {
    simple: [
      "",
      "",
      "",
      "G@++;",
      "this.r = x <operator> y;",
      "if (x > 9) return K@;",
      "return y;",
      "this.z = !new.target;",
    ],
  },
};

/** A program has those that it names, in this order. The code that runs at once names only earlier ones. */
export const DECLARATIONS: Readonly<Record<string, string>> = {
  G: "var G@ = <small>;",
  L: "let L@ = <integer>;",
  N: 'var N@ = "p";',
  leaf: "function leaf@(x, y) { return x <operator> y; }",
  adder: "function adder@(x) { return (y) => x + y; }",
  ADDERS: "const ADDERS@ = [adder@(1), adder@(0.5)];",
  next: "const next@ = ((n) => () => (n += <integer>))(0);",
  cell: "const cell@ = (() => { let held; const set = (x) => { held = x; }; set(<small>); return { get: () => held, set }; })();",
  body: "const body@ = { p: 0.5, q: 1.5 };\nbody@.p = body@.q = 2.5;",
  variadic: "function variadic@(x) { <variadicBody> }",
  rest: "function rest@(x, ...others) { return others; }",
  forward: "function forward@() { return F@.apply(this, arguments); }",
  bound: "const bound@ = <binding>;",
  recurse: "function recurse@(n, x) { return n > 0 ? recurse@(n - 1, x) <operator> n : x; }",
  thrower: 'function thrower@(i, x) { if (i % 5 === 4) throw new RangeError("thrown"); return x; }',
  meddle: "function meddle@(i) { if (i === <when>) { <change> } return 1; }",
  tag: "function tag@(strings, x) { return strings.raw[0] + x; }",
  soon: "async function soon@(x) { return x + await 1; }",
  count: 'function* count@(x) { try { yield x; yield 2; yield 3; } finally { log("counted"); } }',
  lazy: "function* lazy@(x, y = 2) { yield x; yield (() => y)(); }",
  steps:
    'const steps@ = { [Symbol.iterator]() { let n = 0; return { next: () => ({ done: n > 2, value: n++ }), return() { log("left"); return {}; } }; } };',
  Walk: `class Walk@ { constructor(x) { this.start(x); } start(x) { this.p = x; this.q = 0; } [Symbol.iterator]() { return this; }
    next() { if (++this.q > 3) return { done: true }; return ++walked@ % 23 ? { value: this.p <operator> this.q, done: false } : <result>; } }`,
  walked: "let walked@ = 0;",
  noisy:
    'const noisy@ = { n: 1, valueOf() { log("valueOf"); churn(); return (G@ = this.n++); }, toString: () => "q" };',
  bundle: "const bundle@ = { get p() { return G@; }, get q() { return <small>; }, set q(x) { G@ = x; }, r: 3 };",
  left: "const left@ = { p: 0.5 };",
  right: "const right@ = <small> & 1 ? left@ : { p: 1.5 };",
  parent: "const parent@ = { p: 8, q: 9, m(x) { return this.q <operator> x; } };",
  Point:
    "function Point@(x, y) { this.p = x; this.q = y; <pointEnd> }\nPoint@.prototype.m = function (x) { return (this.p <operator>= x); };",
  Base: "class Base@ { constructor(x, y) { this.p = x; this.q = y; } m(x) { return this.p <operator> x; } get r() { return this.q; } set r(x) { this.q = x; } static create(x) { return new this(x, 1); } }",
  Derived:
    "class Derived@ extends Base@ { z = 1; constructor(x, y) { super(y, x); <pointEnd> } m(x) { return super.m(x) <operator> super.r; } }",
  Secret:
    "class Secret@ { #p = 0; constructor(x, y) { this.#p = x; this.q = y; } get p() { return this.#p; } set p(x) { this.#p = x; } #twice(x) { return x * 2; } m(x) { return this.#twice(this.#p++) + x; } static has(o) { return #p in o; } }",
  MIXINS:
    "const MIXINS@ = [0, 1, 2].map((n) => class { constructor(x, y) { this.p = x; this.q = y + n; <pointEnd> } m(x) { return x + n; } });",
  ZOO: "const ZOO@ = Array.from({ length: 7 }, (_, n) => ({ [`k${n}`]: n, p: n, q: 0.5, m: leaf@ }));",
  F: "var F@ = (x, y) => x <operator> y;",
  K: "const K@ = <newObject>;",
  M: "const M@ = new Map([[1, 2], [0, 3]]);",
  T: "var T@ = <newTyped>;",
  kin: "const kin@ = [0, 1, 2, 3, 4, 5, 6, 7].map((n) => Object.assign(n & 1 ? { p: n, q: 1 } : new Point@(n, 1), { ['k' + n]: n }));",
  U: "const U@ = new <elementType>Array(new ArrayBuffer(32, { maxByteLength: 64 }));",
  V: "const V@ = new DataView(new Uint8Array([1, 2, 3, 4, 5, 6, 7, 8, 9]).buffer);",
  B: "const B@ = <newArray>;",
  X: "var X@ = <small>;",
  Y: "var Y@ = <integer>;",
  S: "var S@ = <newText>;",
  A: "var A@ = <arrayOrLike>;",
  O: "var O@ = <newObject>;",
  P: "var P@ = O@;",
  helper: `function helper@${PARAMETERS} {\nlet u = y, v = 1, j = 0;\n<statement:helper>\nreturn <number:helper>;\n}`,
};
