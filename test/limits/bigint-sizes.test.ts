import assert from "node:assert/strict";
import { test } from "node:test";
import { bigIntWords, makeBigInt } from "../../src/runtime/bigints.ts";

const UNMETERED = { meter: { allocate() {} } };

test("a large BigInt is counted at its size, whatever size was guessed", () => {
  for (const bits of [257, 319, 320, 321, 1023, 1024, 1025, 2048, 6400]) {
    const power = 1n << BigInt(bits);
    for (const magnitude of [power - 1n, power, power + 1n, power + power / 3n]) {
      const words = Math.ceil(magnitude.toString(2).length / 64);
      for (let guess = -2; guess < words + 20; guess++) {
        for (const value of [magnitude, -magnitude]) {
          assert.equal(bigIntWords(makeBigInt(UNMETERED, value, guess)), words, `${value}, guessed at ${guess}`);
        }
      }
    }
  }
});
