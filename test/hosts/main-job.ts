// The tests that every host runs, on the built package. They use nothing that a host could lack.

/** `(func (export "add") (param i32 i32) (result i32) ...)` and `(func (export "spin") (loop (br 0)))`. */
const WASM = new Uint8Array([
  ...[0, 97, 115, 109, 1, 0, 0, 0],
  ...[1, 10, 2, 96, 2, 127, 127, 1, 127, 96, 0, 0],
  ...[3, 3, 2, 0, 1],
  ...[7, 14, 2, 3, 97, 100, 100, 0, 0, 4, 115, 112, 105, 110, 0, 1],
  ...[10, 17, 2, 7, 0, 32, 0, 32, 1, 106, 11, 7, 0, 3, 64, 12, 0, 11, 11],
]);

const HOT = `class Point { constructor(x, y) { this.x = x; this.y = y; } dot(other) { return this.x * other.x + this.y * other.y; } }
  let sum = 0;
  for (let i = 0; i < 50000; i++) sum += new Point(i, 1).dot(new Point(1, i < 40000 ? 2 : 0.5));
  sum`;

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

async function useWasm({ createWebAssembly }, backend) {
  try {
    const { instance } = await createWebAssembly({ backend, limits: { fuel: 1e6 } }).instantiate(WASM);
    return [instance.exports.add(40, 2), thrownBy(instance.exports.spin).code];
  } catch (error) {
    return error.name;
  }
}

/** Each is a name, what to do, and what that must give. */
function listChecks({ run, tryRun, Sandbox, Script, GuestError }, wasm, { generatesCode, hasWasm }) {
  const limitOf = async (source, limits) => (await tryRun(source, { limits })).error.code;
  const wasmResult = (works) => (works ? [42, "fuel-limit"] : "CompileError");
  return [
    ["TypeScript with globals", () => run("(order.total as number) * 2", { globals: { order: { total: 21 } } }), 42],
    [
      "async tools, timers and the console",
      async () => {
        const source = "await new Promise((done) => setTimeout(done, 1)); console.log({ n: await twice(2) }); return 1";
        const { value, logs } = await tryRun(source, { globals: { twice: async (n) => 2 * n } });
        return [value, logs[0].text];
      },
      [1, "{ n: 4 }"],
    ],
    ["long chains of jobs", () => run("let n = 0; while (n < 30000) n += await 1; n"), 30000],
    [
      "guest functions and scripts",
      () =>
        new Sandbox().evaluate(new Script("(map) => [...map.values()].toSorted()"))(
          new Map([
            [1, "b"],
            [2, "a"],
          ]),
        ),
      ["a", "b"],
    ],
    [
      "modules",
      async () => (await new Sandbox({ modules: { m: "export const f = (n: number) => n + 1" } }).import("m")).f(1),
      2,
    ],
    [
      "hot code compiles where it may, with the interpreter's answer and fuel",
      async () => {
        const auto = await tryRun(HOT, { limits: { fuel: 1e9, cpuMs: 60_000 } });
        const interpreted = await tryRun(HOT, { limits: { fuel: 1e9, cpuMs: 60_000 }, tier: "interpreter" });
        return [auto.value, interpreted.value, auto.usage.fuel - interpreted.usage.fuel, auto.usage.optimized > 0];
      },
      [1250060000, 1250060000, 0, generatesCode],
    ],
    ["the guest's own eval", () => run("eval('1 + 1') + new Function('a', 'return a')(3)"), 5],
    [
      "regular expressions, Intl and URL",
      () =>
        run(
          `[/(?<y>\\d{4})/u.exec("in 2024").groups.y, (1234.5).toLocaleString("de-DE"), new URL("b", "https://a.test/").href]`,
        ),
      ["2024", "1.234,5", "https://a.test/b"],
    ],
    ["the time limit", () => limitOf("try { for (;;); } finally { for (;;); }", { cpuMs: 30 }), "time-limit"],
    [
      "the time limit in a pattern",
      () => limitOf("/^(a+)+\\1$/.test('a'.repeat(60) + '!')", { cpuMs: 30 }),
      "time-limit",
    ],
    ["the fuel limit", () => limitOf("for (;;);", { fuel: 1e5 }), "fuel-limit"],
    [
      "the memory limit",
      () => limitOf("const all = []; for (;;) all.push({ all })", { memoryBytes: 2 ** 21, cpuMs: 60_000 }),
      "memory-limit",
    ],
    [
      "the stack limit",
      () =>
        run(
          "const f = () => 1 + f(); const g = () => [0].map(g); [f, g].map((h) => { try { h() } catch (e) { return e.name } })",
        ),
      ["RangeError", "RangeError"],
    ],
    [
      "an abort",
      () => {
        const controller = new AbortController();
        const answer = run("for (;;) await 0", { signal: controller.signal, limits: { cpuMs: 60_000 } });
        setTimeout(() => controller.abort("stop"));
        return answer.catch((reason) => reason);
      },
      "stop",
    ],
    [
      "errors have positions",
      () => {
        const error = thrownBy(() => new Sandbox().evaluate("\n  missing"));
        return [error instanceof GuestError, error.guestName, error.line, error.column];
      },
      [true, "ReferenceError", 2, 3],
    ],
    [
      "the host is out of reach",
      () => run("f.constructor('return [typeof process, typeof fetch, typeof window]')()", { globals: { f() {} } }),
      ["undefined", "undefined", "undefined"],
    ],
    ["WebAssembly on the host's engine", () => useWasm(wasm, "host"), wasmResult(hasWasm)],
    ["WebAssembly as JavaScript", () => useWasm(wasm, "js"), wasmResult(generatesCode)],
    ["WebAssembly on either", () => useWasm(wasm, "auto"), wasmResult(hasWasm || generatesCode)],
  ];
}

/** `host` says what the host is expected to allow: `{ generatesCode, hasWasm }`. */
export async function checkMainJob(tappet, wasm, host) {
  const report = { passed: 0, failures: [] };
  for (const [name, action, expected] of listChecks(tappet, wasm, host)) {
    const found = await (async () => action())().then(JSON.stringify, (error) => `a throw of ${error?.stack ?? error}`);
    if (found === JSON.stringify(expected)) report.passed++;
    else report.failures.push(`${name}: expected ${JSON.stringify(expected)}, found ${found}`);
  }
  return report;
}
