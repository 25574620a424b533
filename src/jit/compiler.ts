import type { Compiler } from "../runtime/agent.ts";

export type Tier = "auto" | "interpreter" | "stress";

export interface CompilerOptions {
  readonly tier: Tier;
  readonly seed?: number;
}

export interface CompilerStatistics {
  optimized: number;
  deopts: number;
  calledFunctions: number;
  completedFunctions: number;
}

const ENDLESS_PATIENCE = 2 ** 29;

export function createCompiler({ tier }: CompilerOptions): Compiler & { readonly statistics: CompilerStatistics } {
  return {
    statistics: { optimized: 0, deopts: 0, calledFunctions: 0, completedFunctions: 0 },
    generatesCode: tier !== "interpreter",
    patienceFor: () => ENDLESS_PATIENCE,
    onHotCall(callee) {
      callee.data.patience = ENDLESS_PATIENCE;
    },
    onHotFrame(frame) {
      frame.executable.patience = ENDLESS_PATIENCE;
      return null;
    },
  };
}
