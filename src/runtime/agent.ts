import type { FunctionCode } from "../bytecode/function-code.ts";
import type { Resumption } from "../bytecode/opcodes.ts";
import type { Budget } from "../limits/budget.ts";
import { Meter, type Metered } from "../limits/meter.ts";
import { AccessCache } from "./access-cache.ts";
import { CallStack } from "./call-stack.ts";
import { Census } from "./census.ts";
import type { Entry, Executable } from "./executable.ts";
import type { Frame } from "./frame.ts";
import { GrowingEnd } from "./growing-end.ts";
import { HugeKeys } from "./huge-keys.ts";
import type { IntrinsicTable } from "./intrinsic-table.ts";
import type { Realm } from "./realm.ts";
import { settleFields } from "./settle-fields.ts";
import type { Shape } from "./shape.ts";
import { formatStack } from "./stack-trace.ts";
import type { CopiedStretch } from "./strings.ts";
import { SYMBOLS } from "./symbols.ts";
import type { Closure, JSFunction, JSObject, Value } from "./values.ts";
import { Watchpoint } from "./watchpoint.ts";

/** What the layers below the interpreter need of it. */
export interface Interpreter {
  /** Runs any closure. For a coroutine it makes the frame, and hands it to the driver. */
  readonly entry: Entry;
  /** A faster one, for a plainly interpreted function with at most four parameters that does not read its new target. */
  readonly shortEntry: Entry;
  call(callee: Closure, receiver: Value, values: Value[]): Value;
  /**
   * Runs a coroutine's frame, in any tier, until it suspends, returns or throws. `frame.suspension` then says which of
   * the first two it was. The first run ignores `resumption` and `value`. It counts as re-entry.
   */
  resume(frame: Frame, resumption: Resumption, value: Value): Value;
  /** Prepares the host for a guest that runs longer than a moment. */
  warmUp(agent: Agent): void;
  evaluateIndirectly(realm: Realm, source: string): Value;
  /** CreateDynamicFunction, without the step that takes the prototype from the new target. */
  createDynamicFunction(
    realm: Realm,
    isAsync: boolean,
    isGenerator: boolean,
    parameters: string,
    body: string,
  ): JSFunction;
}

/** Compiled code that takes over a frame, and gives what the frame would have. After an exit it gives `HOLE`: see `offerFrame`. */
export type FrameEntry = (frame: Frame) => Value;

/** The runtime's shortcuts that can be turned off, as a pass can. */
export const RUNTIME_PATHS = [
  "for-in-cache",
  "access-cache",
  "dictionary-sharing",
  "array-origins",
  "code-cache",
] as const;

/** All that the interpreter knows of the compiler. */
export interface Compiler {
  readonly disabledPasses: ReadonlySet<string>;
  /** Whether regular expressions may become host code. */
  readonly translatesPatterns: boolean;
  /** Whether fields of doubles get holders: see double-fields.ts. */
  readonly unboxesDoubles: boolean;
  /** Whether code is generated at first use, however cold. */
  readonly isEager: boolean;
  /** How much fuel a function spends in the interpreter before the compiler hears of it. */
  patienceFor(executable: Executable, code: FunctionCode): number;
  /** A call found `patience` spent. The compiler resets it, and may set `entry`. */
  onHotCall(callee: Closure): void;
  /** A loop header or a coroutine's resumption at `pc` found `patience` spent. */
  onHotFrame(frame: Frame, pc: number): FrameEntry | null;
}

/** It keeps what it needs in fields, where a census finds them. */
export interface Job {
  /** The budget of the code that asked for it, which may not be the one that makes it ready. `null` for that one. */
  readonly payer: Budget | null;
  run(): void;
}

/** What the engine asks of whatever embeds it. */
export interface Host {
  readonly timeZone: string;
  readonly locale: string;
  /** Under it, a `WeakRef` never clears. */
  readonly isDeterministic: boolean;
  /** Milliseconds since 1970. */
  now(): number;
  random(): number;
  enqueueJob(job: Job): void;
  /** Calls `callback` once, as the guest's `setTimeout` would. Gives an id for `clearTimer`. */
  setTimer(callback: JSFunction, delayMs: number): number;
  clearTimer(id: number): void;
  /** HostPromiseRejectionTracker. */
  trackRejection(promise: JSObject, isHandled: boolean): void;
  /** Visits every guest value that the host holds: its realms, its jobs, what its wrappers stand for. */
  trace(census: Census): void;
}

const STACK_LINES = 10;
/** The frames of each age can pin one heap of garbage. */
const MAX_FRAME_AGES = 3;

/** One thread of guest execution: a stack, a meter, and the realms that share them. */
export class Agent implements Metered {
  readonly meter: Meter = new Meter(this);
  readonly stack = new CallStack();
  readonly intrinsics: IntrinsicTable;
  readonly interpreter: Interpreter;
  readonly compiler: Compiler;
  readonly host: Host;
  /** The root shapes of objects with no prototype. */
  orphanRoots: Shape[] = [];
  /**
   * While it holds, no prototype of a dense array, a string or an arguments object has an indexed property. So a hole reads
   * as `undefined`, and filling one calls no setter. Other prototypes may have them.
   */
  readonly noIndexedPrototypes = new Watchpoint();
  /** While it holds, compiled code may merge charges, since no limit can strike between them. */
  readonly noFuelLimit = new Watchpoint();
  /**
   * The host keeps a running frame's dead variables alive, where no census counts them. While this holds that can be
   * only a few heaps' worth, and compiled code saves itself the time of clearing them.
   */
  readonly littlePinnedGarbage = new Watchpoint();
  /** While it holds, the agent uses other agents' host code, which is ready sooner but slower at its best. */
  readonly shortLife = new Watchpoint();
  /** `Symbol.for`. */
  readonly symbolRegistry = new Map<string, symbol>();
  readonly accessCache: AccessCache;
  readonly cachesEnumeration: boolean;
  readonly sharesDictionaries: boolean;
  readonly learnsElementsKinds: boolean;
  readonly cachesCode: boolean;
  /** The latest. A census drops these two. */
  copiedStretch: CopiedStretch | null = null;
  readonly growingEnd = new GrowingEnd();
  realmCount = 0;
  /** Of elements, in any object. It wraps. */
  private deletions = 0;
  private censusCount = 0;
  /** Those that the last census found, and those added since. */
  private hugeKeys: HugeKeys | null = null;

  constructor(intrinsics: IntrinsicTable, interpreter: Interpreter, compiler: Compiler, host: Host) {
    this.intrinsics = intrinsics;
    this.interpreter = interpreter;
    this.compiler = compiler;
    this.host = host;
    const isOn = (path: (typeof RUNTIME_PATHS)[number]): boolean => !compiler.disabledPasses.has(path);
    this.accessCache = new AccessCache(isOn("access-cache"));
    this.cachesEnumeration = isOn("for-in-cache");
    this.sharesDictionaries = isOn("dictionary-sharing");
    this.learnsElementsKinds = isOn("array-origins");
    this.cachesCode = isOn("code-cache");
  }

  /** Counts the deletion of an element, and picks so few that each can afford to read a list of this length. */
  samplesDeletion(length: number): boolean {
    this.deletions = (this.deletions + 1) & 0xfffffff;
    // The interval is about a fiftieth of the length. It is odd, so that two lists that take turns both get picked.
    return this.deletions % ((0x3ffffff >> Math.clz32(length)) | 1) === 0;
  }

  /** `observe` is told of everything reached, for tests of isolation. */
  measureLiveBytes(ceiling: number, room: number, observe: ((held: unknown) => void) | null = null): number {
    this.accessCache.clear();
    this.copiedStretch = null;
    this.growingEnd.clear();
    const census = new Census(this.meter, ++this.censusCount, observe);
    census.afterward(() => {
      this.hugeKeys = census.hugeKeys;
      this.meter.isWary = this.hugeKeys?.areCrowded ?? false;
    });
    return census.run(this, ceiling, room);
  }

  noteHugeKey(key: string): void {
    this.hugeKeys ??= new HugeKeys();
    this.hugeKeys.add(key);
    this.meter.isWary = this.hugeKeys.areCrowded;
  }

  onLongRun(): void {
    this.interpreter.warmUp(this);
  }

  onLongLife(): void {
    if (this.shortLife.isValid) this.shortLife.invalidate();
  }

  onChurn(): void {
    this.stack.renewRoots();
  }

  onFuelLimit(): void {
    if (this.noFuelLimit.isValid) this.noFuelLimit.invalidate();
  }

  onHeapFull(): void {
    if (this.littlePinnedGarbage.isValid && this.stack.countAges() >= MAX_FRAME_AGES)
      this.littlePinnedGarbage.invalidate();
  }

  describeStack(): string {
    return formatStack(this.stack.positions(STACK_LINES));
  }

  trace(census: Census): void {
    this.stack.trace(census);
    this.host.trace(census);
    census.visit(this.symbolRegistry);
    census.visit(SYMBOLS);
    census.watchpoint(this.noIndexedPrototypes);
    census.watchpoint(this.noFuelLimit);
    census.watchpoint(this.littlePinnedGarbage);
    census.watchpoint(this.shortLife);
    census.afterward(() => {
      this.orphanRoots = this.orphanRoots.filter((root) => census.isLive(root));
    });
  }
}

settleFields();
