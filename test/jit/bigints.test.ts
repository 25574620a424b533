import { test } from "node:test";
import { assertSameAsNode } from "./harness.ts";

/** Around one word, and around the size at which a BigInt becomes a cell. */
const OPERANDS = `[0n, -1n, 7n, 63n, 64n, 2n ** 63n, -(2n ** 63n), 2n ** 256n - 1n, 1n - 2n ** 256n, 2n ** 256n,
  3, { valueOf: () => 5n }]`;

test("an operator that is hot on small BigInts is right for every size and type", () => {
  const binary = ["+", "-", "*", "/", "%", "&", "|", "^", "<", "<=", ">", ">="].map((operator) => `a ${operator} b`);
  for (const expression of [...binary, "a << b % 100n", "a >> b % 100n", "++a", "a--, a"]) {
    assertSameAsNode(`function f(a, b) { return ${expression}; }
      for (let n = 1n; n < 200n; n++) f(n, 3n);
      const operands = ${OPERANDS};
      const show = (a, b) => { try { const c = f(a, b); return [String(c), c === f(a, b)]; } catch (error) { return error.name; } };
      operands.map((a) => operands.map((b) => show(a, b)))`);
  }
});
