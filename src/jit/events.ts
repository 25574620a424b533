import type { LineOrigins } from "../emit/origins.ts";
import type { Graph } from "../ir/graph.ts";
import type { ExitReason } from "../ir/op-info.ts";
import type { Executable } from "../runtime/executable.ts";

/** An instruction, and the chain of calls by which it was inlined. */
export interface Origin {
  readonly executable: Executable;
  readonly pc: number;
  readonly caller: Origin | null;
}

/** `id` numbers a compilation. `entryPc` is `null` for code that calls enter, and else a loop header or a resumption. */
export type CompilerEvent =
  /** The graph is the compiler's own: a test can plant a fault by changing it. */
  | { readonly kind: "pass"; readonly id: number; readonly pass: string; readonly graph: Graph; readonly ms: number }
  | { readonly kind: "inlined"; readonly id: number; readonly callee: Executable; readonly origin: Origin }
  | {
      readonly kind: "compiled";
      readonly id: number;
      readonly executable: Executable;
      readonly entryPc: number | null;
      readonly text: string;
      readonly origins: LineOrigins;
      readonly ms: number;
    }
  | { readonly kind: "refused"; readonly executable: Executable; readonly reason: string }
  /** `frames` is how many interpreter frames it rebuilt. */
  | {
      readonly kind: "exit";
      readonly id: number;
      readonly reason: ExitReason;
      readonly origin: Origin;
      readonly frames: number;
    }
  | {
      readonly kind: "discarded";
      readonly id: number;
      readonly executable: Executable;
      readonly reason: "exits" | "watchpoint";
    };

export type EventListener = (event: CompilerEvent) => void;
