import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { currentSignal, run, Sandbox } from "../../src/index.ts";
import { sleep, testInEveryTier } from "./harness.ts";

const hostTimerCount = () => process.getActiveResourcesInfo().filter((kind) => /Timeout|Immediate/.test(kind)).length;
const never = () => new Promise(() => {});

testInEveryTier("an endless loop of host calls runs out of time", async (create) => {
  for (const ping of [() => 1, async () => 1, () => sleep(1)]) {
    const box = create({ globals: { ping } });
    await assert.rejects(box.run("for (;;) await ping()", { limits: { timeoutMs: 25 } }), {
      name: "LimitError",
      limit: "time",
    });
  }
});

testInEveryTier("a promise that can never settle rejects at once", async (create) => {
  const box = create({ limits: { timeoutMs: Infinity }, globals: { ping: async () => 1 } });
  await assert.rejects(box.run("await new Promise(() => {})"), { code: "never-settles", message: /can never settle/ });
  await assert.rejects(box.run("await ping(); await new Promise(() => {})"), { code: "never-settles" });
});

testInEveryTier("two host calls in a row, and a thousand at once", async (create) => {
  const box = create({ globals: { double: (n) => sleep(n % 3, 2 * n) } });
  assert.equal(await box.run("await double(await double(1))"), 4);
  const doubled = await box.run("Promise.all(Array.from({ length: 1000 }, (_, n) => double(n)))");
  assert.deepEqual(
    doubled,
    Array.from({ length: 1000 }, (_, n) => 2 * n),
  );
});

test("a run waits while another entry, or a function that the host holds, could settle it", async () => {
  const box = new Sandbox({ globals: { later: (callback) => void setTimeout(callback, 2, "called") } });
  const waiting = box.run("await new Promise((resolve) => { globalThis.go = resolve })");
  await box.run("setTimeout(() => go('other'), 2)");
  assert.equal(await waiting, "other");
  assert.equal(await box.run("await new Promise((resolve) => later(resolve))"), "called");
  await assert.rejects(box.run("await new Promise(() => {})", { limits: { timeoutMs: 20, cpuMs: 1e4 } }), {
    clock: "wall",
  });
  const hung = new Sandbox({ limits: { timeoutMs: 50, cpuMs: 1e4 } }).evaluate("() => new Promise(() => {})", {
    limits: { timeoutMs: 1e4 },
  });
  await assert.rejects(async () => hung(), { clock: "wall" });
});

test("timers and jobs run in order", async () => {
  const order = await run(`
    const order = [];
    for (const delay of [9, 3, 6, 0, 3, 12, 1]) setTimeout((tag) => order.push(tag), delay, delay);
    clearTimeout(setTimeout(() => order.push("cleared"), 2));
    setTimeout(() => { queueMicrotask(() => order.push("job of timer")) }, 0);
    queueMicrotask(() => order.push("job"));
    order`);
  assert.deepEqual(order, ["job", 0, "job of timer", 1, 3, 3, 6, 9, 12]);
  assert.deepEqual(
    await run("const n = [0]; const id = setInterval(() => ++n[0] < 3 || clearInterval(id), 1); n"),
    [3],
  );
});

test("waiting costs wall time, and no CPU time", async () => {
  const box = new Sandbox({ globals: { never } });
  await assert.rejects(box.run("await never()", { limits: { timeoutMs: 10, cpuMs: 1e4 } }), {
    limit: "time",
    clock: "wall",
  });
  await assert.rejects(box.run("for (;;);", { limits: { cpuMs: 10 } }), { limit: "time", clock: "cpu" });
  const { ok, usage } = await box.tryRun("await new Promise((resolve) => setTimeout(resolve, 30))");
  assert.ok(ok && usage.wallMs >= 30 && usage.cpuMs < usage.wallMs);
});

test("a run rejects with its own uncaught errors, and with no other's", async () => {
  const errors = [];
  const box = new Sandbox({ onError: (error) => errors.push(error.message) });
  await assert.rejects(box.run("Promise.reject(new Error('lost')); 1"), {
    code: "unhandled-rejection",
    message: "lost",
  });
  await assert.rejects(box.run("setTimeout(() => { throw new Error('timer') }); 1"), { message: "timer" });
  const late =
    "const p = Promise.reject(1); await new Promise((r) => setTimeout(r, 1)); await p.catch(() => 'handled')";
  assert.equal(await box.run(late), "handled");
  box.evaluate("setTimeout(() => { throw new Error('earlier') }); Promise.reject(new Error('unheard')); 0");
  assert.equal(await box.run("await new Promise((r) => setTimeout(r, 5)); 'fine'"), "fine");
  assert.deepEqual(errors, ["unheard", "earlier"]);
});

test("a background run resolves early, and its timers go on after an error", async () => {
  const errors = [];
  const box = new Sandbox({ onError: (error) => errors.push(error.message) });
  const source =
    "let n = 0; const id = setInterval(() => { if (++n === 2) clearInterval(id); throw new Error('tick ' + n) }, 1); n";
  assert.equal(await box.run(source, { background: true }), 0);
  while (errors.length < 2) await sleep(1);
  assert.deepEqual(errors, ["tick 1", "tick 2"]);
});

test("an entry that has ended leaves no timer, listener or late result", async () => {
  const before = hostTimerCount();
  const { signal } = new AbortController();
  const box = new Sandbox({ globals: { slow: () => sleep(2) } });
  await box.run("await slow(); globalThis.ran = []", { signal });
  const doomed =
    "setTimeout(() => ran.push('timer'), 1e5); slow().then(() => ran.push('late')); queueMicrotask(() => ran.push('job')); for (;;);";
  await assert.rejects(box.run(doomed, { limits: { fuel: 1e4 }, signal }), { limit: "fuel" });
  box.evaluate("setInterval(() => {}, 1e5); new Promise(() => {})");
  box.evaluate("for (let id = 0; id < 9; id++) clearInterval(id)");
  await sleep(5);
  assert.deepEqual([box.get("ran"), hostTimerCount(), getEventListeners(signal, "abort").length], [[], before, 0]);
});

test("a callback spends its entry's budget, and a spent limit stays spent", async () => {
  const swallow = (callback) => {
    try {
      callback();
    } catch {}
  };
  const box = new Sandbox({ limits: { fuel: 1e5 }, globals: { swallow, soon: (callback) => sleep(0).then(callback) } });
  const work = "() => { for (let i = 0; i < 1000; i++); }";
  assert.throws(() => box.evaluate(`for (;;) swallow(${work})`), { limit: "fuel" });
  await assert.rejects(box.run(`for (;;) await soon(${work})`), { limit: "fuel" });
  assert.throws(
    () => box.evaluate("try { swallow(() => { for (;;); }); globalThis.on = 1 } finally { globalThis.on = 2 }"),
    { limit: "fuel" },
  );
  assert.equal(box.get("on"), undefined);
  const rule = box.evaluate(work);
  for (let call = 0; call < 200; call++) rule();
});

test("code that continues after another entry's promise spends its own budget", async () => {
  const box = new Sandbox();
  const first = box.run("await new Promise((resolve) => { globalThis.go = resolve }); for (;;);", {
    limits: { fuel: 1e4 },
  });
  assert.equal(box.evaluate("go(); 'unharmed'"), "unharmed");
  await assert.rejects(first, { limit: "fuel" });
});

test("a host function may use its own sandbox", async () => {
  const box = new Sandbox({
    globals: { nested: (source) => box.evaluate(source), nestedRun: (source) => box.run(source) },
  });
  assert.deepEqual(
    box.evaluate(
      "var order = []; queueMicrotask(() => order.push('job')); nested('order.push(1)'); order.push(2); order",
    ),
    [1, 2, "job"],
  );
  assert.equal(await box.run("await nestedRun('await 0; 6 * 7')"), 42);
  assert.equal(
    box.evaluate(
      "(function again() { return nested('(f) => f()')(again) }); var deep = () => nested('deep()'); try { deep() } catch (e) { e.name }",
    ),
    "RangeError",
  );
});

test("a signal ends an entry with its reason, and reaches host functions", async () => {
  const reason = new Error("stop");
  const isReason = (error) => error === reason;
  await assert.rejects(run("1", { signal: AbortSignal.abort(reason) }), isReason);
  for (const source of ["for (;;) await 0", "for (;;) await ping()", "await wait()", "abort(); for (;;);"]) {
    const controller = new AbortController();
    const signals = [];
    const abort = () => controller.abort(reason);
    const globals = { abort, ping: async () => {}, wait: never, watch: () => void signals.push(currentSignal()) };
    setTimeout(abort, 1);
    await assert.rejects(
      run(`watch(); ${source}`, { globals, signal: controller.signal, limits: { timeoutMs: Infinity } }),
      isReason,
    );
    assert.equal(signals[0].reason, reason);
  }
  const seen = [];
  await run("watch()", { globals: { watch: () => void seen.push(currentSignal()) } });
  assert.equal(seen[0].aborted, false);
  assert.throws(currentSignal, { code: "no-entry" });
});

test("onPoll can stop a guest that never yields", () => {
  let polls = 0;
  const onPoll = () => assert.ok(++polls < 3, "enough");
  assert.throws(() => new Sandbox({ onPoll }).evaluate("for (;;) try { for (;;); } catch {}"), /enough/);
});

test("dispose rejects what is pending, and wrappers then throw", async () => {
  const box = new Sandbox({ globals: { never, quit: () => box.dispose() } });
  const wrapper = box.evaluate("() => 1");
  const unsettled = box.evaluate("new Promise(() => {})");
  const waiting = box.run("await never()");
  assert.throws(() => box.evaluate("try { quit() } catch {} for (;;);"), { code: "disposed" });
  box.dispose();
  for (const promise of [waiting, unsettled, box.run("1")]) await assert.rejects(promise, { code: "disposed" });
  assert.throws(wrapper, { code: "disposed" });
});
