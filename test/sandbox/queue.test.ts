import assert from "node:assert/strict";
import { test } from "node:test";
import { Queue } from "../../src/sandbox/loop/queue.ts";

test("a queue keeps its order through short and long bursts, and holds nothing that it has handed over", () => {
  const queue = new Queue();
  const expected = [];
  let serial = 0;
  for (let round = 0; round < 200; round++) {
    for (let count = (round * 7) % 40; count > 0; count--) {
      expected.push(++serial);
      queue.push({ serial });
    }
    for (let count = Math.min((round * 11) % 45, expected.length); count > 0; count--)
      assert.equal(queue.shift().serial, expected.shift());
    assert.equal(queue.size, expected.length);
    const held = [...queue.outgoing, ...queue.incoming].filter((item) => item !== null);
    assert.deepEqual(
      held.map((item) => item.serial),
      expected,
    );
  }
});
