// Small programs in today's style, each leaning on one part of the language. Each gives a value that engines must agree on.

function fibonacci(n: number): number {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

class Body {
  x: number;
  y: number;
  vx = 0.25;
  vy = -0.5;
  readonly mass: number;

  constructor(seed: number) {
    this.x = seed + 0.1;
    this.y = seed * seed + 0.2;
    this.mass = 1.5 + seed;
  }
}

function orbits(): number {
  const bodies = [0, 1, 2, 3, 4].map((seed) => new Body(seed));
  for (let step = 0; step < 10_000; step++) {
    for (const body of bodies) {
      for (const other of bodies) {
        const dx = other.x - body.x;
        const dy = other.y - body.y;
        const pull = (0.01 * other.mass) / (1 + dx * dx + dy * dy);
        body.vx += dx * pull;
        body.vy += dy * pull;
      }
      body.x += 0.01 * body.vx;
      body.y += 0.01 * body.vy;
    }
  }
  return bodies[0].x;
}

class Vector {
  readonly x: number;
  readonly y: number;

  constructor(x: number, y: number) {
    this.x = x;
    this.y = y;
  }

  plus({ x, y }: Vector): Vector {
    return new Vector(this.x + x, this.y + y);
  }
}

function temporaries(): number {
  const scaledBy = (factor: number) => (value: number) => factor * value;
  let total = 0;
  for (let index = 0; index < 100_000; index++) {
    const { x, y } = new Vector(index, 1).plus(new Vector(2, index));
    const [low, high] = x < y ? [x, y] : [y, x];
    total += scaledBy(low & 7)(high);
  }
  return total;
}

function pipelines(): number {
  const rows = Array.from({ length: 2000 }, (_, id) => ({ id, price: id % 97 }));
  let total = 0;
  for (let least = 0; least < 30; least++) {
    total += rows
      .filter(({ price }) => price > least)
      .map(({ price }) => 2 * price)
      .reduce((sum, price) => sum + price, 0);
  }
  return total;
}

function tables(): number {
  const words = Array.from({ length: 500 }, (_, index) => `word${index}`);
  const inObject: Record<string, number> = {};
  const inMap = new Map<number, number>();
  for (let index = 0; index < 50_000; index++) {
    const word = words[index % 500];
    inObject[word] = (inObject[word] ?? 0) + 1;
    inMap.set(index % 1000, (inMap.get(index % 1000) ?? 0) + 1);
  }
  return inObject.word7 + inMap.size;
}

function strings(): number {
  let text = "";
  for (let index = 0; index < 20_000; index++) text += `${index}:${String.fromCharCode(97 + (index % 26))}`;
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (hash * 31 + text.charCodeAt(index)) | 0;
  return hash;
}

function generators(): number {
  function* upTo(end: number): Generator<number> {
    for (let value = 0; value < end; value++) yield value;
  }
  let total = 0;
  for (const value of upTo(60_000)) total += value;
  return total;
}

function grids(): number {
  const size = 100;
  const cells = Array.from({ length: size * size }, (_, index) => (index % 13) + 0.5);
  for (let sweep = 0; sweep < 30; sweep++) {
    for (let at = size; at < cells.length - size; at++) {
      cells[at] = (cells[at - 1] + cells[at + 1] + cells[at - size] + cells[at + size]) / 4;
    }
  }
  return cells[5050];
}

type Machine = (memory: Int32Array, steps: number) => number;

/** One function with 400 cases, as compilers to JavaScript write them. */
function createMachine(): Machine {
  const cases = Array.from(
    { length: 400 },
    (_, op) => `case ${op}: a = (a + memory[(b + ${op}) & 255]) | 0; b ^= a >>> ${1 + (op % 13)};
      memory[(a + ${3 * op}) & 255] = b; if (a & 1) c = (c + a) | 0; else c ^= b; break;`,
  );
  const body = `let a = 1, b = 2, c = 3; for (let step = 0; step < steps; step++) switch (step % 400) { ${cases.join("")} }`;
  return new Function("memory", "steps", `${body} return c;`) as Machine;
}

let knownMachine: Machine | null = null;

function machine(): number {
  knownMachine ??= createMachine();
  return knownMachine(new Int32Array(256), 30_000);
}

export const KERNELS: Readonly<Record<string, () => number>> = {
  recursion: () => fibonacci(26),
  orbits,
  temporaries,
  pipelines,
  tables,
  strings,
  generators,
  grids,
  machine,
};
