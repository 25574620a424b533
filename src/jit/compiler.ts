// Compiles what has become hot, and throws away what keeps failing. thresholds.ts says how soon.

import type { FunctionCode } from "../bytecode/function-code.ts";
import type { Graph } from "../ir/graph.ts";
import { optimize } from "../opt/pipeline.ts";
import { isHostStackOverflow, rethrowOverflow } from "../process/host-stack.ts";
import { once } from "../process/once.ts";
import { type Compiler, type FrameEntry, RUNTIME_PATHS } from "../runtime/agent.ts";
import type { Entry, Executable } from "../runtime/executable.ts";
import type { Frame } from "../runtime/frame.ts";
import type { Closure } from "../runtime/values.ts";
import { assemble } from "./assemble.ts";
import { Bailout, type BuildOptions, Compilation } from "./build/compilation.ts";
import { buildFrameEntry, buildFunction } from "./build/entries.ts";
import { type CodeOwner, CompiledCode } from "./compiled-code.ts";
import type { Exit } from "./deoptimizer.ts";
import type { EventListener } from "./events.ts";
import { CALL_ENTRY, recordOf } from "./function-record.ts";
import { exercisePolls } from "./polls.ts";
import { StressPolicy } from "./stress.ts";
import { ENDLESS_PATIENCE, Thresholds } from "./thresholds.ts";

export type Tier = "auto" | "interpreter" | "stress";

export interface CompilerOptions {
  readonly tier: Tier;
  /** For the stress tier. */
  readonly seed?: number;
  /**
   * Scales how long `auto` waits before it compiles code, and before it discards it. Below 1, short tests get hot. If it
   * is given, no wait depends on what other sandboxes have run.
   */
  readonly patience?: number;
  readonly onEvent?: EventListener;
  /** The names of passes, and of `OPTIONAL_PARTS`. */
  readonly disabledPasses?: Iterable<string>;
  /** Whether to check the graph after each pass. The stress tier does unless told not to. */
  readonly verify?: boolean;
}

export interface CompilerStatistics {
  /** Compilations. */
  optimized: number;
  /** Exits taken. */
  deopts: number;
  /** Only the stress tier counts these: the functions called, and those that a call ran wholly in compiled code. */
  calledFunctions: number;
  completedFunctions: number;
}

export const BUILDER_PARTS = [
  "inlining",
  "array-callbacks",
  "table-callbacks",
  "guest-iterators",
  "intrinsics",
  "shape-families",
  "lasting-families",
  "computed-names",
  "enumerated-keys",
  "object-copies",
  "array-spreads",
  "constant-properties",
  "variable-watches",
  "branch-pruning",
] as const;

/** What can be turned off as a pass can, though it is none. */
export const OPTIONAL_PARTS = [
  ...BUILDER_PARTS,
  "splitting",
  "shared-code",
  "regexp-translation",
  ...RUNTIME_PATHS,
] as const;

/** Some milliseconds. The first turn is short, so that the host has seen one end before it optimizes the code. */
const TURN_POLLS = 500;
/** How much a loop runs between two offers of its frame. */
const LOOP_QUANTUM = 1000;
const RESUMPTION_HEAT = 50;
/** Past this, what has run of it would hardly fit in one graph. */
const MAX_WORDS = 200_000;
/** A slow machine's time for all that follows building, and how far that may run past the deadline. */
const MS_PER_SIZE_UNIT = 0.02;
const LEEWAY_MS = 20;

/** Most programs never get hot, so nothing else here may name the compiler's parts. */
const PARTS = once(() => {
  exercisePolls();
  return { Compilation, buildFunction, buildFrameEntry, optimize, assemble };
});

function canGenerateCode(): boolean {
  try {
    new Function("");
    return true;
  } catch (thrown) {
    rethrowOverflow(thrown);
    return false;
  }
}

let compilerCount = 0;

export class TieringCompiler implements Compiler, CodeOwner {
  readonly id = ++compilerCount;
  readonly statistics: CompilerStatistics = { optimized: 0, deopts: 0, calledFunctions: 0, completedFunctions: 0 };
  private readonly tier: Tier;
  private readonly thresholds: Thresholds;
  private readonly listener: EventListener | null;
  readonly disabledPasses: ReadonlySet<string>;
  private readonly verify: boolean;
  private readonly stress: StressPolicy | null;
  private isAllowed: boolean | null = null;
  private compilations = 0;

  constructor({ tier, seed, patience, onEvent, disabledPasses, verify }: CompilerOptions) {
    this.verify = verify ?? tier === "stress";
    this.tier = tier;
    this.thresholds = new Thresholds(patience ?? 1, patience === undefined);
    this.listener = onEvent ?? null;
    this.disabledPasses = new Set(disabledPasses);
    this.stress = tier === "stress" ? new StressPolicy(seed ?? 1, this.statistics) : null;
  }

  /** Asked only once something is hot: where it is banned, trying may be reported. */
  private get generatesCode(): boolean {
    this.isAllowed ??= this.tier !== "interpreter" && canGenerateCode();
    return this.isAllowed;
  }

  get translatesPatterns(): boolean {
    return !this.disabledPasses.has("regexp-translation") && this.generatesCode;
  }

  get unboxesDoubles(): boolean {
    return this.tier !== "interpreter" && !this.disabledPasses.has("double-fields");
  }

  get isEager(): boolean {
    return this.stress !== null;
  }

  patienceFor(executable: Executable, code: FunctionCode): number {
    if (this.tier !== "auto") return this.tier === "stress" ? -1 : ENDLESS_PATIENCE;
    this.thresholds.noteFirstCall(executable);
    return this.thresholds.firstRound(code);
  }

  onHotCall(callee: Closure): void {
    const executable = callee.data;
    if (this.stress?.postpones(executable)) return;
    executable.patience = this.retryPatience(executable);
    if (this.tier === "auto" && !this.thresholds.endsWait(executable)) return;
    this.compile(executable, CALL_ENTRY, (unit) => PARTS().buildFunction(unit, callee));
  }

  onHotFrame(frame: Frame, pc: number): FrameEntry | null {
    const { executable } = frame;
    const { stack } = executable.realm;
    const record = recordOf(executable);
    const isEager = this.stress !== null || (executable.isCoroutine && record.codes.size > 0);
    const quantum = this.thresholds.scaled(LOOP_QUANTUM);
    const work = quantum - executable.loopPatience;
    executable.loopPatience =
      this.tier === "interpreter" || record.isRefused ? ENDLESS_PATIENCE : isEager ? 0 : quantum;
    if (executable.patience < 0 && !executable.isCompiled)
      record.overtime = Math.min(ENDLESS_PATIENCE, record.overtime + work);
    let code = record.codes.get(pc) ?? null;
    // Code that has exits is why the frame is here, so it is that code which may need replacing.
    const exited = isEager ? undefined : (code ?? record.codes.get(CALL_ENTRY));
    if (exited !== undefined && exited.exitCount > 0) {
      this.chargeExits(exited, work);
      if (exited !== code || !code.isValid) return null;
    }
    if (code === null) {
      const heat = (record.heat.get(pc) ?? 0) + (isEager ? RESUMPTION_HEAT : work);
      record.heat.set(pc, heat);
      const needed = this.stress?.heatFor(executable, record) ?? this.thresholds.frameEntryWork(executable);
      if (heat < needed) return null;
      record.heat.delete(pc);
      code = this.compile(executable, pc, (unit) => PARTS().buildFrameEntry(unit, frame));
    }
    if (code === null) return null;
    code.enteredAtPoll = executable.realm.meter.polls;
    if (stack.top + code.frameSize > stack.limit) stack.updateLimit();
    return stack.top + code.frameSize > stack.limit ? null : code.frameEntry;
  }

  onExit(code: CompiledCode, exit: Exit, frames: number): void {
    if (exit.reason === "forced" && this.stress === null) {
      code.turnPolls = this.thresholds.scaled(TURN_POLLS);
      code.executable.loopPatience = -1;
      return;
    }
    this.statistics.deopts++;
    this.listener?.({ kind: "exit", id: code.id, reason: exit.reason, origin: exit.origin, frames });
    exit.isTaken = true;
    code.exitCount++;
    this.chargeExits(code, this.thresholds.exitWork(code));
  }

  /** Discards the code once its exits have used its allowance. */
  private chargeExits(code: CompiledCode, work: number): void {
    const record = recordOf(code.executable);
    code.exitWork += work;
    if (!code.isValid || (code.exitWork <= this.thresholds.exitAllowance(code) && this.stress === null)) return;
    const failed = new Map<Executable, Set<number>>();
    const surprised = new Set<Executable>();
    for (const { isTaken, reason, origin } of code.exits) {
      if (!isTaken || reason === "forced") continue;
      if (reason === "unreached") surprised.add(origin.executable);
      else failed.set(origin.executable, (failed.get(origin.executable) ?? new Set<number>()).add(origin.pc));
    }
    for (const [executable, offsets] of failed) {
      const { failures } = recordOf(executable);
      for (const pc of offsets) failures.set(pc, (failures.get(pc) ?? 0) + 1);
    }
    if (code.exits.some(({ isTaken, reason }) => isTaken && reason === "wrong-shape")) record.shapeMisses++;
    if (surprised.has(code.executable)) record.surprises++;
    code.invalidate();
  }

  onInvalidated(code: CompiledCode): void {
    const { executable, entryPc, id } = code;
    const record = recordOf(executable);
    record.discards++;
    if (record.codes.get(entryPc) !== code) return;
    record.codes.delete(entryPc);
    this.listener?.({ kind: "discarded", id, executable, reason: code.exitCount > 0 ? "exits" : "watchpoint" });
    if (entryPc !== CALL_ENTRY) return;
    executable.setCompiledEntry(null);
    executable.patience = this.stress === null ? this.retryPatience(executable) >> 1 : -1;
  }

  private retryPatience(executable: Executable): number {
    if (recordOf(executable).isRefused) return ENDLESS_PATIENCE;
    return this.stress === null ? this.thresholds.round(executable) : -1;
  }

  private refuse(executable: Executable, reason: string): null {
    recordOf(executable).isRefused = true;
    executable.patience = ENDLESS_PATIENCE;
    if (this.tier !== "interpreter") this.listener?.({ kind: "refused", executable, reason });
    return null;
  }

  private compile(executable: Executable, entryPc: number, build: (unit: Compilation) => void): CompiledCode | null {
    const record = recordOf(executable);
    if (record.isRefused) return null;
    try {
      if (!this.generatesCode) return this.refuse(executable, "code generation is not allowed");
      if (executable.words.length > MAX_WORDS) return this.refuse(executable, "it is too large");
      return this.tryCompile(executable, entryPc, build);
    } catch (thrown) {
      if (thrown instanceof Bailout) return this.refuse(executable, thrown.reason);
      if (!isHostStackOverflow(thrown)) throw thrown;
      record.discards++;
      return null;
    }
  }

  private tryCompile(executable: Executable, entryPc: number, build: (unit: Compilation) => void): CompiledCode | null {
    const { meter, agent } = executable.realm;
    const { listener, disabledPasses, stress } = this;
    const started = performance.now();
    const code = new CompiledCode(++this.compilations, this, executable, entryPc);
    const isFuelExact = !agent.noFuelLimit.isValid;
    const isOn = (part: (typeof OPTIONAL_PARTS)[number]): boolean => !disabledPasses.has(part);
    const usual: BuildOptions = {
      speculates: true,
      prunes: isOn("branch-pruning"),
      inlines: isOn("inlining"),
      inlinesArrayLoops: isOn("array-callbacks"),
      inlinesTableLoops: isOn("table-callbacks"),
      inlinesIterators: isOn("guest-iterators"),
      hasIntrinsics: isOn("intrinsics"),
      checksFamilies: isOn("shape-families"),
      watchesFamilies: isOn("lasting-families"),
      choosesNames: isOn("computed-names"),
      followsEnumerators: isOn("enumerated-keys"),
      unrollsCopies: isOn("object-copies"),
      lowersSpreads: isOn("array-spreads"),
      foldsProperties: isOn("constant-properties"),
      watchesVariables: isOn("variable-watches"),
      shapeMisses: recordOf(executable).shapeMisses,
      takesTurns: stress === null && !executable.isCoroutine,
      isFuelExact,
      forcedExitDelay: null,
      listener,
    };
    const unit = new (PARTS().Compilation)(code, stress?.adjust(usual, executable) ?? usual);
    if (!isFuelExact) unit.watch(agent.noFuelLimit);
    build(unit);
    // A single pass, and the host's parser, cannot be interrupted.
    if (unit.size * MS_PER_SIZE_UNIT > meter.timeLeftMs() + LEEWAY_MS) return null;
    const observe =
      listener === null
        ? null
        : (pass: string, graph: Graph, ms: number): void => listener({ kind: "pass", id: code.id, pass, graph, ms });
    PARTS().optimize(unit.graph, { disabledPasses, tick: (units) => meter.tick(units), observe, verify: this.verify });
    const { text, origins, instantiate } = PARTS().assemble(unit.graph, code, {
      isFuelExact,
      findsOrigins: listener !== null,
      isShared: isOn("shared-code") && agent.shortLife.isValid,
      splitScale: isOn("splitting") ? (stress?.splitScale() ?? 1) : null,
    });
    meter.tick(text.length);
    if (instantiate === null) return this.refuse(executable, "its code is too large");
    // Building can weaken a fact that it had already relied on.
    if (!code.isValid) return null;

    meter.allocateLate(code.bytes);
    if (entryPc === CALL_ENTRY)
      executable.setCompiledEntry(stress?.watchEntry(code, instantiate<Entry>()) ?? instantiate<Entry>());
    else code.frameEntry = stress?.watchFrameEntry(code, instantiate<FrameEntry>()) ?? instantiate<FrameEntry>();
    recordOf(executable).codes.set(entryPc, code);
    if (code.isShared && this.thresholds.heedsOthers) agent.shortLife.watch(code);
    this.statistics.optimized++;
    this.thresholds.noteCompiled(code);
    listener?.({
      kind: "compiled",
      id: code.id,
      executable,
      entryPc: entryPc === CALL_ENTRY ? null : entryPc,
      text,
      origins,
      ms: performance.now() - started,
    });
    return code;
  }
}

export function createCompiler(options: CompilerOptions): TieringCompiler {
  return new TieringCompiler(options);
}
