// Calls every built-in on its worst inputs, under a time limit.
import { LimitError, type Sandbox, Script } from "../../src/index.ts";
import { createArray } from "../../src/runtime/array-storage.ts";
import { addProperty } from "../../src/runtime/named-properties.ts";
import type { NativeDefinition } from "../../src/runtime/natives.ts";
import type { Realm } from "../../src/runtime/realm.ts";
import type { JSObject } from "../../src/runtime/values.ts";
import { GuestError } from "../../src/sandbox/errors.ts";
import { SANDBOX_INTRINSICS } from "../../src/sandbox/globals.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { collectGarbage } from "./heap.ts";
import { ATTEMPTS, MAX_OVERRUN_MS, Stopwatch } from "./stopwatch.ts";
import { noise, SMALL_RECEIVERS, WORST_INPUTS, type WorstInput } from "./worst-inputs.ts";

/** A call that is quicker than this cannot overrun, even if a whole slice of fuel goes on repeating it. */
const HARMLESS_MS = 0.02;

export interface TimeOptions {
  readonly limit: number;
  readonly inputs: RegExp;
  readonly builtins: RegExp;
}

interface Builtin {
  readonly name: string;
  readonly owner: string;
  readonly native: NativeDefinition;
  readonly isConstructor: boolean;
  create(realm: Realm): JSObject;
}

/** `f` is the built-in, `big` the input, `small` an ordinary receiver, and `nothing` a new, empty function. */
const AS_RECEIVER = ["", "big", `"b"`, "nothing", "2 ** 25", "1, 2 ** 31", `"a", "$&$'"`];
const AS_ARGUMENT = ["big", "big, big", "big, nothing", `"a", big`, "{}, big", "nothing, 0, big"];
const AS_CONSTRUCTOR = ["big", "big, big", `"en", big`].map((rest) => `construct(f, [${rest}])`);
const CALLS = [...applications("big", AS_RECEIVER), ...applications("small", AS_ARGUMENT), ...AS_CONSTRUCTOR];

/** Lists that differ only past the first `arity` arguments make the same call, so only the first of them is kept. */
function applications(receiver: string, lists: readonly string[], arity = Infinity): string[] {
  const seenParts = lists.map((list) => list.split(", ").slice(0, arity).join());
  return lists
    .filter((_, index) => seenParts.indexOf(seenParts[index]) === index)
    .map((list) => `apply(f, ${receiver}, [${list}])`);
}

/** How many arguments its code can read. A default or a rest parameter would hide some from `length`. */
function arityOf({ call }: NativeDefinition): number {
  return call === null || /^[^)]*(=|\.\.\.)/.test(String(call)) ? Infinity : Math.max(0, call.length - 2);
}

const PRELUDE = `
  const { apply, construct, getPrototypeOf, isExtensible } = Reflect;
  // Or nearly every call with an object would measure the same conversion to text.
  Object.defineProperty(Object.prototype, Symbol.toPrimitive, { value: () => 1, writable: true });
  const calls = [${CALLS.map((call) => `(f, nothing) => ${call}`).join(", ")}];
  let big, small, marks, original;
  const marksOf = (value) => Object(value) === value ? [value.length, value.size, value.byteLength, value[1], isExtensible(value), getPrototypeOf(value)] : [];
  const isIntact = () => { try { return marksOf(big).every((mark, index) => mark === marks[index]) } catch { return true } };
  (builtin, call, times) => { for (let i = 0; i < times; i++) try { calls[call](builtins[builtin], () => {}) } catch {} }`;

function listBuiltins(): Builtin[] {
  return [...SANDBOX_INTRINSICS.values()].flatMap(({ name: owner, native, properties }) => {
    const members = properties.flatMap(({ key, native: member }): Builtin[] => {
      if (member === null) return [];
      return [
        {
          name: `${owner}.${String(key)}`,
          owner,
          native: member,
          isConstructor: false,
          create: (realm) => realm.nativeFunction(member),
        },
      ];
    });
    if (native === null) return members;
    return [
      {
        name: owner,
        owner,
        native,
        isConstructor: native.construct !== null,
        create: (realm) => realm.intrinsic(owner),
      },
      ...members,
    ];
  });
}

const UNTIMED = { limits: { timeoutMs: Infinity, cpuMs: Infinity }, result: false };
const IS_INTACT = new Script("isIntact()");

class Bench {
  private readonly watch = new Stopwatch();
  private readonly input: WorstInput;
  private readonly box: Sandbox;
  private readonly call: (builtin: number, call: number, times: number) => void;
  private smallSetUp = "";

  constructor(input: WorstInput, builtins: readonly Builtin[], limit: number) {
    this.input = input;
    // A virtual clock, so that timers neither wait nor outlive the call for long.
    this.box = this.watch.createSandbox({ limits: { cpuMs: limit, timeoutMs: Infinity }, deterministic: true });
    this.box.set("noise", noise);
    const { realm } = this.box[ISOLATE];
    addProperty(
      realm,
      realm.globalObject,
      "builtins",
      createArray(
        realm,
        builtins.map(({ create }) => create(realm)),
      ),
    );
    this.call = this.box.evaluate(PRELUDE, { limits: UNTIMED.limits });
    this.rebuild();
  }

  setOwner(owner: string): void {
    const name = owner.replace(/\.prototype$/, "");
    const source = name === owner ? name : (SMALL_RECEIVERS[name] ?? `new ${name}()`);
    this.smallSetUp = `try { small = ${source} } catch { small = {} }`;
    this.box.evaluate(this.smallSetUp, UNTIMED);
  }

  /** The longest stretch of one call or, if that never reads the clock, of as many as one slice of fuel allows. */
  measure(builtin: number, call: number): number {
    const { watch } = this;
    let times = 1;
    for (; ; times *= 8) {
      watch.start();
      this.withinLimits(() => this.call(builtin, call, times));
      watch.lap();
      if (watch.laps > 2 || watch.longestMs < HARMLESS_MS * times || watch.longestMs > MAX_OVERRUN_MS) break;
    }
    const { longestMs } = watch;
    // With no time limit, so that a census which the call left unfinished does not stand in for the next call.
    if (this.withinLimits(() => this.box.evaluate(IS_INTACT, { limits: UNTIMED.limits })) === false) this.rebuild();
    return longestMs;
  }

  dispose(): void {
    this.box.dispose();
  }

  private withinLimits<Result>(action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      if (error instanceof LimitError || error instanceof GuestError) return undefined;
      throw error;
    }
  }

  private rebuild(): void {
    const { source, isList } = this.input;
    const made = isList ? `(original ??= ${source}).slice()` : source;
    this.box.evaluate(
      `big = marks = null; ${this.smallSetUp}; big = ${made}; try { marks = marksOf(big) } catch {}`,
      UNTIMED,
    );
  }
}

export function measureTime({ limit, inputs, builtins: wanted }: TimeOptions): boolean {
  const builtins = listBuiltins().filter(({ name }) => wanted.test(name));
  let caseCount = 0;
  let overrunCount = 0;
  console.log(`${builtins.length} built-ins under a limit of ${limit} ms. The longest stretch without a clock check:`);
  for (const input of WORST_INPUTS.filter(({ name }) => inputs.test(name))) {
    const startUsage = process.cpuUsage();
    let bench = new Bench(input, builtins, limit);
    let worst = { ms: 0, name: "" };
    for (const [index, { name, owner, native, isConstructor }] of builtins.entries()) {
      bench.setOwner(owner);
      const calls = [
        ...(input.receiverOf.test(owner) ? applications("big", AS_RECEIVER, arityOf(native)) : []),
        ...applications("small", AS_ARGUMENT, arityOf(native)),
        ...(isConstructor ? AS_CONSTRUCTOR : []),
      ];
      for (const call of calls) {
        let ms = Infinity;
        for (let attempt = 0; attempt < ATTEMPTS && ms > MAX_OVERRUN_MS; attempt++) {
          if (attempt > 0) {
            // The first call may have changed its input, or left something cached.
            bench.dispose();
            bench = new Bench(input, builtins, limit);
            bench.setOwner(owner);
            // Or the collection that building the input has brought on would fall in each attempt.
            collectGarbage();
          }
          ms = Math.min(ms, bench.measure(index, CALLS.indexOf(call)));
        }
        caseCount++;
        if (ms > worst.ms) worst = { ms, name };
        if (ms <= MAX_OVERRUN_MS) continue;
        overrunCount++;
        console.log(`  OVER ${ms.toFixed(0).padStart(5)} ms  ${input.name}: f = ${name}; ${call}`);
        break;
      }
    }
    bench.dispose();
    const { user, system } = process.cpuUsage(startUsage);
    const cost = `measured in ${((user + system) / 1e6).toFixed(0)} s`;
    console.log(`${input.name.padEnd(18)} ${worst.ms.toFixed(0).padStart(5)} ms  ${worst.name.padEnd(48)} ${cost}`);
  }
  console.log(`${overrunCount} of ${caseCount} calls could run more than ${MAX_OVERRUN_MS} ms over`);
  return overrunCount === 0;
}
