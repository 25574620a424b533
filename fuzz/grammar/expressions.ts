// Every function has `x`, `y`, `u` and `v` (numbers), `o` (an object), `a` (an array), `s` (a string), `i` (which
// call this is) and `j` (a loop's counter). That is how they start: a program later puts other things in them.
import { forms, type Rules, words } from "./rule.ts";

export const EXPRESSIONS: Rules = {
  small: words("0 1 1 2 2 3 4 7"),
  integer: words("0 1 2 3 5 31 32 255 (-1) (-7) 65536 1073741824 2147483647 (-2147483648)"),
  fraction: words("0.5 1.5 (-2.25) (-0) 1e21 4294967295 2147483648 NaN Infinity (-Infinity) 5e-324"),
  key: words("p p p q q r z"),
  when: words("3 9 10 11 12 13 15 17"),
  local: words("u u u v v x y"),
  operator: words("+ + + - - * * / % ** & | ^ << >> >>>"),
  comparison: words("< <= > >= == != === !=="),
  logical: words("&& || ??"),
  typeName: words("undefined object boolean number string symbol bigint function"),
  dateGetter: words("getTime getFullYear getUTCMonth getDate getDay getUTCHours getMilliseconds"),
  unaryMath: words(`abs acos asin atan cbrt ceil clz32 cos exp floor fround log log10 log2 round sign sin sqrt tan tanh
    trunc abs floor round`),
  binaryMath: words("imul pow atan2 min max min max hypot"),
  maker: words("Point@ Point@ Base@ Derived@ Derived@ Secret@"),

  number: {
    simple: forms(`
      1
      3* x
      2* y
      3* u
      2* v
      2* i
      2* j
      2* <integer>
      <small>
      <fraction>
      2* G@
      L@
      cell@.get()
      2* o.<key>
      K@.<key>
      bundle@.<key>
      a[<small>]
      a.length
      s.length`),
    nested: forms(`
      12* (<number> <operator> <number>)
      2* (<number> + <number> | 0)
      (<number> - <number> | 0)
      ((<number> | 0) + (<number> | 0) | 0)
      ((<number> | 0) - (<number> >> 1) | 0)
      (<number> * <number> >>> 0)
      ((<number> & 255) * (<number> & 7))
      ((<number> | 0) + (<number> >> 1))
      (<number> >>> <small>)
      (-<number>)
      (+<value>)
      (~<number>)
      (1 / <number>)
      2* (<place>++)
      (--<place>)
      2* (<place> = <number>)
      2* (<place> <operator>= <number>)
      2* (<test> ? <number> : <number>)
      (<number> <logical> <number>)
      3* Math.<unaryMath>(<number>)
      2* Math.<binaryMath>(<number>, <number>)
      Math.max(<number>, <number>, <number>)
      Math.min(...<array>)
      new Date(<number> * 1e9).<dateGetter>()
      5* <object>.<key>
      <object>?.<key>
      <object>[<name>]
      2* <holder>[i & 1 ? "p" : "q"]
      6* <array>[<index>]
      3* <typed>[<index>]
      <typed>.length
      <array>.length
      <text>.length
      2* <text>.charCodeAt(<index>)
      <text>.indexOf(<text>)
      2* <array>.push(<number>)
      2* <array>.pop()
      <array>.indexOf(<number>)
      <array>.reduce((u, x) => <number:closure>, 0)
      <array>.reduce((u, x, j) => <number:closure>)
      <array>.reduceRight((u, x, j) => <number:closure>)
      <array>.reduceRight((u, x) => <number:closure>, <number>)
      9* <call>
      4* <pause>
      2* <ownArgument>
      Number(<big>)
      parseInt(<text>)
      parseInt(<number>)
      parseInt(+<number>, 10)
      <array>.at(<index>)
      a.at(-1)
      (M@.get(<number>) ?? 0)
      M@.size
      <array>.findIndex((x, j) => <test:closure>)
      <array>.findLastIndex((x, j) => <test:closure>)
      (<array>.findLast((x) => <test:closure>) ?? 0)
      <array>.findIndex(function (x) { return x > this.p; }, <object>)
      (<array>.find((x) => <test:closure>) ?? 0)
      V@.getFloat32(j, i & 1)
      (V@.setUint16(<index>, <number>, x), V@.getUint32(j))
      V@.getInt16(<index>)`),
  },

  index: {
    simple: forms(`
      0
      2* <small>
      3* j
      (i & 3)
      (i % 3)
      (i >> 2)
      ((i >> 4) / 2)
      x`),
    nested: forms(`
      (j + 1)
      (j - 1)
      (a.length - 1)
      a.length
      ((x | 0) + (y | 0))
      ((x | 0) - (i & 1))
      2* ((x | 0) * (i & 1))
      ((x | 0) * (y | 0))
      ((i & 1) * 2 + j)
      (<number> & 3)
      (<number> % 4)
      <number>`),
  },

  place: {
    simple: forms(`
      u
      5* <local>
      2* G@
      L@
      3* o.<key>
      K@.<key>
      a[<small>]`),
    nested: forms(`
      3* <local>
      2* <object>.<key>
      <object>[<name>]
      3* <array>[<index>]
      2* <typed>[<index>]`),
  },

  name: { simple: ['"p"', '"q"', "N@", "N@", '(i & 1 ? "p" : "q")', "s", "Y@", "i"] },

  test: {
    simple: ["true", "(i & 1)", "(i > <when>)", "(i === <when>)", "(i < <when>)", "(x < y)", "u", "(j === 1)"],
    nested: forms(`
      6* (<number> <comparison> <number>)
      2* (<value> <comparison> <value>)
      2* (<text> <comparison> <text>)
      (<object> <comparison> <object>)
      (<big> <comparison> <big>)
      (<value> == null)
      (<value> === undefined)
      (<value> !== null)
      2* (typeof <value> === "<typeName>")
      2* (!<test>)
      (!<value>)
      2* (<test> <logical> <test>)
      2* (<value> instanceof <maker>)
      (<object> instanceof Object)
      (<name> in <object>)
      (<index> in <array>)
      Array.isArray(<value>)
      Object.is(<number>, -0)
      Secret@.has(<object>)
      /^a|c$/.test(<text>)
      M@.has(<value>)
      Number.isInteger(<value>)
      isNaN(<number>)
      Boolean(<value>)
      U@.add(<number>).has(<value>)
      <array>.some((x, j) => <test:closure>)
      <array>.every((x) => <test:closure>)
      <array>.includes(<value>)
      Object.hasOwn(<object>, <name>)
      ((<number>).toFixed === (<value> ?? 0).toFixed)
      ({}).hasOwnProperty.call(<object>, <name>)
      (delete <object>.<key>)`),
  },

  text: {
    simple: ['"a"', "s", "s", "s", '""', '"abc"', '"12"', "LONG", "N@"],
    nested: forms(`
      3* (<text> + <text>)
      2* (<text> + <number>)
      (<value> + <text>)
      2* \`\${<value>}-\${<number>}\`
      (typeof <value>)
      2* <text>[<index>]
      2* <text>.charAt(<index>)
      ((grown) => grown.charAt(grown.length - <index:closure>) + grown[grown.length - 1])(LONG + <text>)
      2* String.fromCharCode(<number>)
      String.fromCodePoint(<index>)
      String(s.codePointAt(<index>))
      String(<value>)
      <text>.slice(<index>)
      <text>.toUpperCase()
      <text>.replace(/[ab]/g, (s) => <value:closure>)
      <array>.join()
      JSON.stringify(<array>)
      tag@\`a\${<number>}b\`
      (<test> ? <text> : <text>)`),
  },

  big: {
    simple: ["1n", "BigInt(i)", "(-5n)", "HUGE", "(2n ** 64n)"],
    nested: [
      "(<big> + <big>)",
      "(<big> * <big>)",
      "(<big> & <big>)",
      "(<big> - <big>)",
      "(<big> % <big>)",
      "(<big> << BigInt(i))",
      "(<big> < <big> ? <big> : 2n ** 255n)",
      "(-<big>)",
      "(<test> ? <big> : <big>)",
    ],
  },

  object: {
    simple: ["o", "o", "o", "o", "o", "K@", "K@", "O@", "(this === globalThis ? o : (this ?? o))", "(i & 1 ? o : K@)"],
    nested: forms(`
      4* o
      3* ({ p: <number>, q: <number> })
      ({ q: <value>, p: <number>, r: <text> })
      ({ p: <number>, a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7, h: 8, k: 9, l: 0, n: 1, t: 2, q: <number> })
      2* ({ ...<object>, q: <number> })
      ({ p: <number>, [<name>]: <value>, r: <number> })
      ({ p: <number>, ...<object>, ...(<test> && { q: <value>, r: <number> }) })
      ({ [<name>]: <number>, get q() { return <number:closure>; } })
      ({ __proto__: <object>, q: <number> })
      5* new <maker>(<number>, <number>)
      new <maker>(...<array>)
      new (i & 1 ? <maker> : <maker>)(<number>, y)
      new MIXINS@[i % 3](<number>, y)
      new [Point@, Base@, Derived@, Secret@, MIXINS@[0], Object][i % 6](x, <number>)
      Reflect.construct(<maker>, [x, y], <maker>)
      Object.create(<object>)
      Object.create(parent@)
      ZOO@[i % 7]
      (<test> ? <object> : <object>)`),
  },

  array: {
    simple: ["a", "a", "a", "a", "B@", "(i & 1 ? a : B@)"],
    nested: forms(`
      6* a
      3* [<number>, <number>, <number>]
      [<value>, , <number>]
      [0.5, <number>]
      []
      [...<iterable>, <number>]
      [<value>, ...<array>, <value>, ...<array>]
      Array.from(<iterable>)
      <array>.map((x, j) => <number:closure>)
      <array>.filter((x) => <test:closure>)
      <array>.slice(<small>)
      Object.keys(<object>)
      rest@(<number>, <value>, <number>)
      (<test> ? <array> : <array>)
      [3, 1, 4, 1, 5, 9, 2, <small>]`),
  },

  typed: { simple: ["T@", "T@", "T@", "U@", "(i & 1 ? T@ : U@)"] },

  result: {
    simple: [
      "{}",
      "{ done: 1 }",
      "{ value: 0.5 }",
      "0",
      '{ get value() { log("value"); churn(); return G@; } }',
      "thrower@(4)",
    ],
  },

  iterable: {
    simple: ["a", "a", "B@", "s", "T@", "count@(x)", "steps@", "new Walk@(x)", "M@.keys()", "M@.values()", "M@"],
    nested: [
      "<array>",
      "<array>",
      "<array>",
      "<array>.values()",
      "<array>.keys()",
      "new Set(<array>)",
      "new Map([<array>, <array>]).values()",
      "new Float32Array(<array>)",
      "count@(<number>)",
      "lazy@(<value>)",
      "lazy@(...<array>)",
      "new Walk@(<value>)",
    ],
  },

  value: {
    simple: ["0", "x", "y", "u", "v", "o", "s", "a", "null", "undefined", "true", "G@", "o.<key>", "<odd>"],
    nested: forms(`
      4* <number>
      2* <text>
      2* <test>
      2* <object>
      <array>
      <big>
      (<test> ? <value> : <value>)
      (<value> <logical> <value>)
      (<value> <operator> <value>)
      (<place> <logical>= <value>)
      (<number>, <value>)
      (void <value>)
      (typeof missing)
      (() => u)`),
  },

  /** What code that has seen only small integers does not expect. */
  odd: {
    simple: forms(`
      0.5
      5* <fraction>
      4* <integer>
      2* undefined
      null
      true
      false
      "3"
      "p"
      ""
      LONG
      7n
      HUGE
      SYMBOL
      2* noisy@
      [2]
      ({ p: 1 })`),
  },

  call: {
    simple: ["leaf@(x, y)", "<leafCall>"],
    nested: forms(`
      6* helper@(<number>, <number>, <object>, a, s, i)
      helper@.call(<object>, x, <number>, o, <array>, s, i)
      helper@(<number>, y, o, a, <text>, i, 1)
      helper@(...[x, <number>, o, a, s, i])
      8* <leafCall>`),
  },

  leafCall: {
    simple: ["leaf@(x, y)", "o.m(x)", "next@()", "F@(x, y)"],
    nested: forms(`
      4* leaf@(<number>, <number>)
      leaf@(<number>)
      3* F@(<number>, <number>)
      4* o.m(<number>)
      <object>.m?.(<number>)
      new <maker>(x, <number>).m(<number>)
      F@.call(<value>, <number>, y)
      F@.apply(o, <array>)
      F@(...<array>)
      ((...all) => F@(<number:closure>, ...all))(x, <value>)
      ((...all) => { all[0] = y; return variadic@(...all, ...[, 1]); })(x)
      bound@(<number>)
      (i & 1 ? leaf@ : F@)(<number>, y)
      2* variadic@(<number>, <number>)
      variadic@(<number>, <value>, <index>)
      variadic@()
      2* forward@(<number>, <number>)
      2* next@()
      2* cell@.get()
      new (i & 1 ? Point@ : Base@)(x, <number>).q
      ((...all) => F@.apply(o, all))(x, <number>)
      adder@(<number>)(<number>)
      ADDERS@[i & 1](<number>)
      2* ((x) => <number:closure>)(<number>)
      (function (x = <number:closure>, { p: y } = o) { return <number:closure>; })()
      recurse@(i & 3, <number>)
      2* meddle@(i)
      thrower@(i, <number>)
      Derived@.create(<number>).p
      eval("u + x")
      eval("let t = x; (y) => (t += y)")(<number>)
      Function("o", "x", "return o.<key> + x")(o, <number>)`),
  },

  pause: { simple: ["y"], nested: ["<number>"] },
  yield: { simple: ["(yield u)"], nested: ["(yield <number>)", "(yield <value>)", "(yield* <iterable>, u)"] },
  await: {
    simple: ["(await u)"],
    nested: [
      "(await <number>)",
      "(await <value>)",
      "(await soon@(<number>))",
      "(await (i > <when> ? Promise.reject(x) : y))",
    ],
  },
  // It delegates only to a generator: Node follows an older edition where the iterator has no `throw`.
  awaitOrYield: {
    simple: ["(await u)", "(yield u)"],
    nested: ["<await>", "<await>", "<await>", "(yield <number>)", "(yield <value>)", "(yield* count@(<number>), u)"],
  },

  ownArgument: { simple: ["x"] },
  argument: { simple: ["arguments[0]", "arguments.length", "arguments[j]", "arguments[i & 1]", "arguments[<index>]"] },
};
