import assert from "node:assert/strict";
import { test } from "node:test";
import { BoundedCache } from "../../src/process/bounded-cache.ts";

const contents = (cache) => [..."abcd"].map((key) => cache.get(key) ?? "-").join("");

test("it drops what has been unused for longest, until the rest fits", () => {
  const cache = new BoundedCache(10);
  for (const key of "abc") cache.set(key, key, 3);
  cache.get("a");
  cache.set("d", "d", 4);
  assert.equal(contents(cache), "a-cd");
  cache.set("c", "C", 3);
  assert.equal(contents(cache), "a-Cd");
  cache.set("b", "b", 9);
  assert.equal(contents(cache), "-b--");
});

test("a value that cannot fit removes only its own key", () => {
  const cache = new BoundedCache(10);
  for (const key of "ab") cache.set(key, key, 3);
  cache.set("a", "A", 11);
  assert.equal(contents(cache), "-b--");
});
