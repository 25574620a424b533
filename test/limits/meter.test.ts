import assert from "node:assert/strict";
import { test } from "node:test";
import { Budget } from "../../src/limits/budget.ts";
import { checkLimits, resolveLimits } from "../../src/limits/limits.ts";
import { Meter } from "../../src/limits/meter.ts";

function meterUnder(limits, liveBytes = () => 0) {
  const meter = new Meter({ measureLiveBytes: liveBytes, describeStack: () => "at f" });
  meter.enter(new Budget(resolveLimits(limits)));
  return meter;
}

test("fuel runs out at the first unit past the limit, and stays spent", () => {
  const meter = meterUnder({ fuel: 100_000 });
  for (let i = 0; i < 100_000; i++) meter.charge(1);
  assert.equal(meter.fuelUsed, 100_000);
  assert.throws(() => meter.charge(1), { name: "LimitError", limit: "fuel", guestStack: "at f" });
  assert.throws(() => meter.charge(1), { limit: "fuel" });
});

test("ticks watch the clock and cost no fuel", () => {
  const meter = meterUnder({ cpuMs: 1 });
  assert.throws(
    () => {
      for (;;) meter.tick(100);
    },
    { limit: "time", clock: "cpu" },
  );
  assert.equal(meter.fuelUsed, 0);
});

test("a step that would end long past the deadline does not start", () => {
  const meter = meterUnder({ timeoutMs: 60_000 });
  meter.expectMs(1_000);
  assert.throws(() => meter.expectMs(120_000), { limit: "time" });
});

test("an entry that grows a long list keeps the time to move it, and the next entry does not", () => {
  const meter = meterUnder({ timeoutMs: 60_000 });
  meter.expectGrowth(1e6);
  meter.checkClock();
  meter.expectGrowth(1e10);
  assert.throws(() => meter.checkClock(), { limit: "time" });
  meter.enter(new Budget(resolveLimits({ timeoutMs: 60_000 })));
  meter.checkClock();
});

test("with no memory limit, censuses go on, and are spaced by the live size", () => {
  const censusesWith = (live) => {
    let count = 0;
    const meter = meterUnder({ memoryBytes: Infinity, timeoutMs: Infinity }, () => {
      count++;
      return live;
    });
    meter.reserve(2 ** 26);
    count = 0;
    for (let i = 0; i < 4200; i++) meter.reserve(2 ** 20);
    return count;
  };
  assert.equal(censusesWith(0), Math.floor((64 + 4200) / 128));
  assert.equal(censusesWith(2 ** 30), Math.floor((64 + 4200) / 1024));
});

test("a deadline that passes during a census says so", () => {
  const meter = meterUnder({ timeoutMs: 60_000 }, () => meter.expectMs(120_000));
  assert.throws(() => meter.census(), { limit: "time", message: /while its memory was being measured/ });
});

test("garbage does not count, and what is live does", () => {
  let live = 0;
  const meter = meterUnder({ memoryBytes: 1 << 20 }, () => live);
  for (let i = 0; i < 100; i++) meter.reserve(1 << 19);
  live = 3 << 18;
  assert.throws(() => meter.reserve(3 << 18), { limit: "memory" });
});

test("cpuMs follows timeoutMs unless it is given", () => {
  assert.equal(resolveLimits({}).cpuMs, 5000);
  assert.equal(resolveLimits({ timeoutMs: 20_000 }).cpuMs, 20_000);
  assert.equal(resolveLimits({ cpuMs: 7 }, { timeoutMs: 20_000 }).cpuMs, 7);
});

test("a bad limit is named", () => {
  assert.throws(() => checkLimits({ timeout: 1 }), /limits\.timeout\b/);
  assert.throws(() => checkLimits({ fuel: -1 }), /limits\.fuel/);
  assert.throws(() => checkLimits({ cpuMs: "1s" }), /limits\.cpuMs/);
});

test("a report walks the heap only in the time that its entry has left", () => {
  const meter = meterUnder({}, () => {
    meter.expectMs(30_000);
    return 1e6;
  });
  meter.leave(meter.budget);
  meter.allocate(1e6);
  assert.ok(meter.samplePeak(new Budget(resolveLimits({ timeoutMs: 1_000 }))) < 1e6);
  assert.ok(meter.samplePeak(new Budget(resolveLimits({ timeoutMs: 600_000, cpuMs: 1_000 }))) < 1e6);
  assert.equal(meter.samplePeak(new Budget(resolveLimits({ timeoutMs: 600_000 }))), 1e6);
});
