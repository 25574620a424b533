import { BytecodeAnalysis } from "../bytecode/analysis.ts";
import type { Census } from "../runtime/census.ts";
import type { Executable } from "../runtime/executable.ts";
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
  discards = 0;
  /** How often its code was discarded for reaching a branch that had never been taken. */
  surprises = 0;
  isRefused = false;
  private readonly executable: Executable;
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

  hasFailedAt(pc: number): boolean {
    return this.failures.size > 0 && (this.failures.get(pc) ?? 0) >= MAX_FAILURES;
  }

  trace(census: Census): void {
    this.knownAnalysis = null;
    census.add(512);
    for (const code of this.codes.values()) code.traceWeakly(census);
  }
}

export const CALL_ENTRY = -1;

export function recordOf(executable: Executable): FunctionRecord {
  executable.compilerState ??= new FunctionRecord(executable);
  return executable.compilerState as FunctionRecord;
}
