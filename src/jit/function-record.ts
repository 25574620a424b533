import { BytecodeAnalysis, returnsNothing } from "../bytecode/analysis.ts";
import type { Census } from "../runtime/census.ts";
import type { Executable } from "../runtime/executable.ts";
import type { Closure } from "../runtime/values.ts";
import type { CompiledCode } from "./compiled-code.ts";

/** After this many discarded compilations that failed at one instruction, it gets the general operation. */
const MAX_FAILURES = 3;

/** What the compiler remembers of one function. */
export class FunctionRecord {
  /** Its valid code, by the offset at which frames enter it, or `CALL_ENTRY`. */
  readonly codes = new Map<number, CompiledCode>();
  /** How much has run at each loop header or resumption that has no code. */
  readonly heat = new Map<number, number>();
  /** By offset. */
  readonly failures = new Map<number, number>();
  /** What it inlines in place of the engine's own steps, by offset and name. Each has feedback of its own. */
  readonly twins = new Map<string, Closure>();
  discards = 0;
  /** How often its code was discarded for reaching a branch that had never been taken. */
  surprises = 0;
  shapeMisses = 0;
  /** How often its patience has run out since it was last compiled, and a digest of its feedback at the last of those. */
  rounds = 0;
  feedbackDigest = -1;
  /** What its loops have run since its patience ran out. */
  overtime = 0;
  isRefused = false;
  private readonly executable: Executable;
  private knownToReturnNothing: boolean | null = null;
  private knownAnalysis: BytecodeAnalysis | null = null;

  constructor(executable: Executable) {
    this.executable = executable;
    executable.frameCode = this.codes;
  }

  get analysis(): BytecodeAnalysis {
    const { executable } = this;
    this.knownAnalysis ??= new BytecodeAnalysis(executable.prepare(), (units) => executable.realm.meter.tick(units));
    return this.knownAnalysis;
  }

  /** Whether every `return` in it is of `undefined`. */
  get returnsNothing(): boolean {
    this.knownToReturnNothing ??= returnsNothing(this.executable.prepare());
    return this.knownToReturnNothing;
  }

  /** Whether its feedback has changed since this was last asked. */
  hasLearned(): boolean {
    const { hints, sites } = this.executable;
    const earlier = this.feedbackDigest;
    let digest = 0;
    for (let pc = 0; pc < hints.length; pc++) digest += hints[pc];
    for (const { seen, shapes, targets } of sites) digest += seen + (shapes?.length ?? 0) + (targets?.length ?? 0);
    this.feedbackDigest = digest;
    return digest !== earlier;
  }

  hasFailedAt(pc: number): boolean {
    return this.failures.size > 0 && (this.failures.get(pc) ?? 0) >= MAX_FAILURES;
  }

  trace(census: Census): void {
    this.knownAnalysis = null;
    census.add(512);
    for (const twin of this.twins.values()) census.visit(twin);
    for (const code of this.codes.values()) code.traceWeakly(census);
  }
}

export const CALL_ENTRY = -1;

export function recordOf(executable: Executable): FunctionRecord {
  executable.compilerState ??= new FunctionRecord(executable);
  return executable.compilerState as FunctionRecord;
}
