// The stress tier. Every function is compiled at its first call, with general operations. If it keeps running it is
// compiled again from its feedback, with exits forced here and there.
import { FunctionKind } from "../bytecode/function-code.ts";
import type { FrameEntry } from "../runtime/agent.ts";
import type { Entry, Executable } from "../runtime/executable.ts";
import type { BuildOptions } from "./build/compilation.ts";
import type { CompiledCode } from "./compiled-code.ts";
import type { CompilerStatistics } from "./compiler.ts";
import { type FunctionRecord, recordOf } from "./function-record.ts";

const CALLS_BEFORE_SPECULATING = 4;
/** After this many discards a function gets no more forced exits, so that long programs settle. */
const MAX_DISTURBED_DISCARDS = 5;
const FORCED_EXIT_RARITY = 24;
/** One compilation in so many is split as if its function were huge. */
const SPLIT_RARITY = 6;
const SPLIT_SCALE = 0.015;
/** Scripts and `eval`ed code run once. Past this many, compiling each would only make a loop of `eval`s very slow. */
const MAX_EAGER_TOP_LEVELS = 1000;

export class StressPolicy {
  private state: number;
  private topLevels = 0;
  private readonly statistics: CompilerStatistics;
  private readonly called = new WeakSet<Executable>();
  private readonly completed = new WeakSet<Executable>();
  /** By function: the calls still to be interpreted, to gather feedback. */
  private readonly rests = new WeakMap<Executable, { discards: number; calls: number }>();

  constructor(seed: number, statistics: CompilerStatistics) {
    this.state = seed | 0;
    this.statistics = statistics;
  }

  /** Whether this call is to be interpreted. */
  postpones(executable: Executable): boolean {
    const isNewTopLevel = executable.template.kind === FunctionKind.TopLevel && !this.called.has(executable);
    if (isNewTopLevel && ++this.topLevels > MAX_EAGER_TOP_LEVELS) return true;
    this.noteCall(executable);
    const { discards } = recordOf(executable);
    if (discards === 0) return false;
    let rest = this.rests.get(executable);
    if (rest?.discards !== discards) {
      rest = { discards, calls: 2 ** Math.min(discards, 20) };
      this.rests.set(executable, rest);
    }
    return rest.calls-- > 0;
  }

  heatFor(executable: Executable, { discards }: FunctionRecord): number {
    this.noteCall(executable);
    return discards === 0 ? 0 : 50 * 2 ** Math.min(discards, 20);
  }

  adjust(options: BuildOptions, executable: Executable): BuildOptions {
    const { discards } = recordOf(executable);
    if (discards === 0) return { ...options, speculates: false, prunes: false, inlines: false };
    const forcedExitDelay = (): number => (this.random(FORCED_EXIT_RARITY) === 0 ? 2 + this.random(30) : 0);
    return {
      ...options,
      prunes: options.prunes && this.random(2) === 0,
      forcedExitDelay: discards < MAX_DISTURBED_DISCARDS ? forcedExitDelay : null,
    };
  }

  splitScale(): number {
    return this.random(SPLIT_RARITY) === 0 ? SPLIT_SCALE : 1;
  }

  watchEntry(code: CompiledCode, entry: Entry): Entry {
    return recordOf(code.executable).discards > 0 && this.completed.has(code.executable)
      ? entry
      : this.watched(code, entry);
  }

  watchFrameEntry(code: CompiledCode, entry: FrameEntry): FrameEntry {
    return this.watched(code, entry);
  }

  private watched<Values extends unknown[], Result>(
    code: CompiledCode,
    run: (...values: Values) => Result,
  ): (...values: Values) => Result {
    const { executable } = code;
    const isFirst = recordOf(executable).discards === 0;
    let calls = 0;
    return (...values) => {
      const { exitCount } = code;
      try {
        return run(...values);
      } finally {
        if (code.exitCount === exitCount && !this.completed.has(executable)) {
          this.completed.add(executable);
          this.statistics.completedFunctions++;
        }
        if (isFirst && ++calls === CALLS_BEFORE_SPECULATING) code.invalidate();
      }
    };
  }

  private noteCall(executable: Executable): void {
    if (this.called.has(executable)) return;
    this.called.add(executable);
    this.statistics.calledFunctions++;
  }

  private random(bound: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) | 0;
    return (this.state >>> 8) % bound;
  }
}
