import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../../src/index.ts";

const PATTERNS = [
  "^(?:do|done|if|else|😀x)$",
  "^(?:do|done||if|else)$",
  "^(?:do|done|if|else|a|b)$",
  "^(do|done|if|else)$",
];
const INPUTS = ["", "a", "do", "DO", "don", "done", "done\n", "if\ndo", "xdo", "😀x", "else".repeat(100)];

function probe(source, flags, inputs) {
  const pattern = new RegExp(source, flags);
  return inputs.flatMap((input) =>
    [0, 1].map((lastIndex) => {
      pattern.lastIndex = lastIndex;
      const match = pattern.exec(input);
      return [
        match && [match.index, ...match],
        pattern.lastIndex,
        RegExp.lastMatch === match?.[0],
        input.replace(pattern, "[$&]"),
      ];
    }),
  );
}

test("a list of words matches as any pattern does, under every flag", () => {
  const inGuest = new Sandbox().evaluate(`(${probe})`);
  for (const source of PATTERNS)
    for (const flags of ["", "g", "y", "i", "m", "gu", "v"])
      assert.deepEqual(inGuest(source, flags, INPUTS), probe(source, flags, INPUTS), `/${source}/${flags}`);
});
