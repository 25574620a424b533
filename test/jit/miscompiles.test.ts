// Programs that a plausible compiler gets wrong. Each makes `f` hot with `usual`, and then calls it with `odd`.
import { test } from "node:test";
import { assertSameAsNode } from "./harness.ts";

function check(name, definitions, usual, odd) {
  test(name, () =>
    assertSameAsNode(`${definitions}
      function attempt(...values) { try { return String(Reflect.apply(f, null, values)) } catch (error) { return error.name } }
      var results = [];
      for (var round = 0; round < 100; round++) results.push(attempt(${usual}));
      for (var round = 0; round < 100; round++) results.push(attempt(${odd}));
      results`),
  );
}

check(
  "an exit does not run again the store of a new object in a global",
  "var last = { n: 0 }; function f(x) { const before = last; last = { n: before.n + 1 }; return x * 2 + before.n }",
  "1",
  "'1'",
);

check("arithmetic on a variable in its dead zone throws", "function f(x) { if (x) return -t + 1; let t = 2; return t }", "round % 2", "1");

check(
  "nothing is folded behind a check that must fail",
  `const add = (a, b) => a.n + b, size = (a) => a.n.length;
   for (let n = 0; n < 99; n++) add({ n }, size({ n: "abc" }));
   function f(x) { try { return x ? add({ n: 1n }, 1) : size({ n: null }) } catch (error) { return error.name } }`,
  "round % 2",
  "0",
);
