/** By title. */
export const EXAMPLES: Readonly<Record<string, string>> = {
  "Hot code": `// Run this, and then open Compiler to see the calls inlined and the checks removed.
class Vector {
  constructor(readonly x: number, readonly y: number) {}

  plus(other: Vector): Vector {
    return new Vector(this.x + other.x, this.y + other.y);
  }
}

function walk(steps: number): Vector {
  let position = new Vector(0, 0);
  for (let step = 0; step < steps; step++) {
    position = position.plus(new Vector(step % 3, 1));
  }
  return position;
}

console.log("A short walk ends at", walk(10));
walk(3_000_000);
`,
  Deoptimization: `// The compiler guesses from what it has seen. The timeline shows where it was wrong.
function area(shape) {
  return shape.width * shape.height;
}

function total(shapes) {
  let sum = 0;
  for (const shape of shapes) sum += area(shape);
  return sum;
}

const shapes = Array.from({ length: 100 }, (_, i) => ({ width: i, height: 2 }));
for (let round = 0; round < 2000; round++) total(shapes);

shapes.push({ name: "odd one out", width: 1, height: 1 });
for (let round = 0; round < 2000; round++) total(shapes);
total(shapes);
`,
  "Promises and timers": `const after = (ms: number, value: string) => new Promise((resolve) => setTimeout(resolve, ms, value));

for (const word of ["one", "two", "three"]) console.log(await after(200, word));
return await Promise.race([after(50, "hare"), after(100, "tortoise")]);
`,
  "An endless loop": `// The time limit ends it, or the fuel limit, or Stop. Neither catch nor finally runs.
console.log("Spinning");
try {
  while (true) {}
} finally {
  console.log("Never printed");
}
`,
  "A memory hog": `// Only live data counts: without the push, this would run until its time was up.
const kept = [];
for (let page = 0; ; page++) kept.push(new Array(10_000).fill(page));
`,
  "A way out?": `// A well-known escape from other sandboxes. Here it finds only the guest's own globals.
const outside = console.log.constructor("return globalThis")();
console.log("The guest's own:", outside === globalThis);
["fetch", "document", "postMessage", "importScripts"].filter((name) => name in outside);
`,
};
